package kernel

import "math"

// blur5Go weighs five rows by k2 k1 k0 k1 k2.
//
//vectorize:unroll 4
func blur5Go(dst, a, b, c, d, e []float32, k0, k1, k2 float32) {
	for i := range dst {
		dst[i] = float32(c[i]*k0) + float32((b[i]+d[i])*k1) + float32((a[i]+e[i])*k2)
	}
}

// slope5Go weighs the two rows on each side of a centre by −k2 −k1 k1 k2.
// Differences come first, so that a constant gives exactly 0.
//
//vectorize:unroll 4
func slope5Go(dst, a, b, d, e []float32, k1, k2 float32) {
	for i := range dst {
		dst[i] = float32((d[i]-b[i])*k1) + float32((e[i]-a[i])*k2)
	}
}

// weighGo sets dst to the weighted sum of the rows of src that start at the given offsets.
//
//vectorize:unroll 5
func weighGo(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		sum := float32(0)
		for k := range weights {
			sum += float32(src[offsets[k]+i] * weights[k])
		}
		dst[i] = sum
	}
}

// reduceDownGo weighs six rows by 1 5 10 10 5 1. [ReduceAcross] divides for both.
//
//vectorize:unroll 4
func reduceDownGo(dst, a, b, c, d, e, f []float32) {
	for i := range dst {
		dst[i] = a[i] + f[i] + float32((b[i]+e[i])*5) + float32((c[i]+d[i])*10)
	}
}

// reduceAcrossGo sets dst[i] to (1 5 10 10 5 1)/1024 · src[2i..2i+5].
//
//vectorize:unroll 2
func reduceAcrossGo(dst, src []float32) {
	for i := range dst {
		outer := src[2*i] + src[2*i+5]
		middle := src[2*i+1] + src[2*i+4]
		inner := src[2*i+2] + src[2*i+3]
		dst[i] = (outer + float32(middle*5) + float32(inner*10)) * (1.0 / 1024)
	}
}

// greatestGo sets dst to the greatest of the rows of src that start at the given offsets.
//
//vectorize:unroll 5
func greatestGo(dst, src []float32, offsets []int) {
	for i := range dst {
		greatest := float32(-math.MaxFloat32)
		for k := range offsets {
			greatest = greater(greatest, src[offsets[k]+i])
		}
		dst[i] = greatest
	}
}

// leastGo sets dst to the least of the rows of src that start at the given offsets.
//
//vectorize:unroll 5
func leastGo(dst, src []float32, offsets []int) {
	for i := range dst {
		least := float32(math.MaxFloat32)
		for k := range offsets {
			least = lesser(least, src[offsets[k]+i])
		}
		dst[i] = least
	}
}
