package kernel

import "math"

// addGo sets dst to a + b, within ±Limit.
//
//vectorize:unroll 4
func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = finite(a[i] + b[i])
	}
}

// subGo sets dst to a − b, within ±Limit.
//
//vectorize:unroll 4
func subGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = finite(a[i] - b[i])
	}
}

// mulGo sets dst to a·b, within ±Limit.
//
//vectorize:unroll 4
func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = finite(a[i] * b[i])
	}
}

// divGo sets dst to a/b, within ±Limit, and to a where |b| < Tiny.
//
//vectorize:unroll 4
func divGo(dst, a, b []float32) {
	for i := range dst {
		divisor := b[i]
		dst[i] = finite(a[i] / pick(abs(divisor) < Tiny, 1, divisor))
	}
}

// absAddGo sets dst to |a + b|, at most Limit.
//
//vectorize:unroll 4
func absAddGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = lesser(abs(a[i]+b[i]), Limit)
	}
}

// absSubGo sets dst to |a − b|, at most Limit.
//
//vectorize:unroll 4
func absSubGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = lesser(abs(a[i]-b[i]), Limit)
	}
}

// minGo sets dst to the lesser of a and b.
//
//vectorize:unroll 4
func minGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = lesser(a[i], b[i])
	}
}

// maxGo sets dst to the greater of a and b.
//
//vectorize:unroll 4
func maxGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = greater(a[i], b[i])
	}
}

// aboveGo sets dst to 1 where a > b, and to 0 elsewhere.
//
//vectorize:unroll 4
func aboveGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = pick(a[i] > b[i], 1, 0)
	}
}

// thresholdGo is [Above] for one b.
//
//vectorize:unroll 4
func thresholdGo(dst, a []float32, b float32) {
	for i := range dst {
		dst[i] = pick(a[i] > b, 1, 0)
	}
}

// absGo sets dst to |a|.
//
//vectorize:unroll 4
func absGo(dst, a []float32) {
	for i := range dst {
		dst[i] = abs(a[i])
	}
}

// squareGo sets dst to a², at most Limit.
//
//vectorize:unroll 4
func squareGo(dst, a []float32) {
	for i := range dst {
		dst[i] = square(a[i])
	}
}

// sqrtGo sets dst to √|a|.
//
//vectorize:unroll 4
func sqrtGo(dst, a []float32) {
	for i := range dst {
		dst[i] = sqrt(abs(a[i]))
	}
}

// halfGo sets dst to a/2.
//
//vectorize:unroll 4
func halfGo(dst, a []float32) {
	for i := range dst {
		dst[i] = a[i] * 0.5
	}
}

// complementGo sets dst to 1 − a.
//
//vectorize:unroll 4
func complementGo(dst, a []float32) {
	for i := range dst {
		dst[i] = 1 - a[i]
	}
}

// log2Go sets dst to log₂|a|, and to 0 where |a| < Tiny.
//
//vectorize:unroll 3
func log2Go(dst, a []float32) {
	for i := range dst {
		magnitude := abs(a[i])
		dst[i] = log2(pick(magnitude < Tiny, 1, magnitude))
	}
}

// expGo sets dst to e^a, with a kept within ±27.
//
//vectorize:unroll 3
func expGo(dst, a []float32) {
	for i := range dst {
		dst[i] = exp(clamp(a[i], -27, 27))
	}
}

// fillGo sets all of dst to value.
//
//vectorize:unroll 4
func fillGo(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

// rescaleGo sets dst to (a − lo)/span.
//
//vectorize:unroll 4
func rescaleGo(dst, a []float32, lo, span float32) {
	for i := range dst {
		dst[i] = (a[i] - lo) / span
	}
}

// addScaledGo sets dst to a + weight·b.
//
//vectorize:unroll 4
func addScaledGo(dst, a, b []float32, weight float32) {
	for i := range dst {
		dst[i] = a[i] + float32(b[i]*weight)
	}
}

// logisticGo sets dst to p = 1/(1 + e^−z), and surprise to −ln p.
//
//vectorize:unroll 2
func logisticGo(dst, surprise, z []float32) {
	for i := range dst {
		against := 0 - z[i]
		bounded := clamp(against, -27, 27)
		inverse := 1 + exp(bounded)
		dst[i] = 1 / inverse
		surprise[i] = float32(log2(inverse)*math.Ln2) + greater(against-bounded, 0)
	}
}

// stepsBelowGo counts how many of 0, 1/steps, 2/steps, … lie below each a in 0..1.
//
//vectorize:unroll 2
func stepsBelowGo(dst []uint16, a []float32, steps float32, width, rows, dstStride int) {
	for y := range rows {
		for i := range width {
			v := a[y*width+i]
			closest := float32(int32(float32(v*steps) + 0.5))
			dst[y*dstStride+i] = uint16(closest + pick(v > closest/steps, 1, 0))
		}
	}
}

// binGo sets dst to the number of the bin that each a falls in, of those from 0 to last.
// The first begins at origin, and scale of them go to a unit. Values beyond the ends fall in the outer bins.
//
//vectorize:unroll 2
func binGo(dst []uint16, a []float32, origin, scale, last float32) {
	for i := range dst {
		dst[i] = uint16(clamp((a[i]-origin)*scale, 0, last))
	}
}
