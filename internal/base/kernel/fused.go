package kernel

// Each of these kernels gives the bits of several pointwise ones, and keeps what lies between them in registers.

// ramp omits the bounds on its difference and its product.
// They change nothing if the slope takes Limit beyond 0..1.
func ramp(a, from, slope float32) float32 { return clamp((a-from)*slope, 0, 1) }

func square(a float32) float32 { return lesser(a*a, Limit) }

// norm is √(a² + b²).
func norm(a, b float32) float32 { return sqrt(lesser(square(a)+square(b), Limit)) }

// rampGo sets dst to (a − from)·slope, within 0..1. The slope's magnitude must be at least [LeastSlope].
//
//vectorize:unroll 4
func rampGo(dst, a []float32, from, slope float32) {
	for i := range dst {
		dst[i] = ramp(a[i], from, slope)
	}
}

// addRampGo sets dst to sum + weight·[Ramp] of a, within ±Limit.
//
//vectorize:unroll 3
func addRampGo(dst, sum, a []float32, weight, from, slope float32) {
	for i := range dst {
		dst[i] = finite(sum[i] + float32(ramp(a[i], from, slope)*weight))
	}
}

// addRampsGo is [AddRamp] for the product of two ramps.
//
//vectorize:unroll 2
func addRampsGo(dst, sum, a, b []float32, weight, fromA, slopeA, fromB, slopeB float32) {
	for i := range dst {
		weighted := float32(ramp(a[i], fromA, slopeA) * weight)
		dst[i] = finite(sum[i] + float32(weighted*ramp(b[i], fromB, slopeB)))
	}
}

// chanceGo sets dst to 1/(1 + e^−a), with a kept within ±27.
//
//vectorize:unroll 2
func chanceGo(dst, a []float32) {
	for i := range dst {
		dst[i] = 1 / (1 + exp(clamp(0-a[i], -27, 27)))
	}
}

// normGo sets dst to scale·√(a² + b²), with every step within ±Limit.
//
//vectorize:unroll 3
func normGo(dst, a, b []float32, scale float32) {
	for i := range dst {
		dst[i] = finite(norm(a[i], b[i]) * scale)
	}
}

// eigenvalueGo sets dst to max(0, scale·λ), with every step within ±Limit. λ is the greater eigenvalue
// of the matrix (xx xy; xy yy) if side is 1, and the lesser if it is −1.
//
//vectorize:unroll 2
func eigenvalueGo(dst, xx, yy, xy []float32, side, scale float32) {
	for i := range dst {
		a, b := xx[i], yy[i]
		mean := float32(finite(a+b) * 0.5)
		root := norm(finite(a-b)*0.5, xy[i])
		dst[i] = greater(finite((mean+float32(root*side))*scale), 0)
	}
}
