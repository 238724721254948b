package kernel

import "math"

// A filter's kernels read the rows of src that start at the given offsets. They share
// one signature, so that a filter calls any of them with nothing in between.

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

// blur5Go is [Weigh] for five symmetric weights.
//
//vectorize:unroll 4
func blur5Go(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		inner, outer := src[offsets[1]+i]+src[offsets[3]+i], src[offsets[0]+i]+src[offsets[4]+i]
		dst[i] = float32(src[offsets[2]+i]*weights[2]) + float32(inner*weights[3]) + float32(outer*weights[4])
	}
}

// slope5Go is [Weigh] for five antisymmetric weights.
// Differences come first, so that a constant gives exactly 0.
//
//vectorize:unroll 4
func slope5Go(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		inner, outer := src[offsets[3]+i]-src[offsets[1]+i], src[offsets[4]+i]-src[offsets[0]+i]
		dst[i] = float32(inner*weights[3]) + float32(outer*weights[4])
	}
}

// reduceDownGo weighs six rows by 1 5 10 10 5 1. [ReduceAcross] divides for both.
//
//vectorize:unroll 4
func reduceDownGo(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		outer := src[offsets[0]+i] + src[offsets[5]+i]
		outer += float32((src[offsets[1]+i] + src[offsets[4]+i]) * 5)
		dst[i] = outer + float32((src[offsets[2]+i]+src[offsets[3]+i])*10)
	}
}

// reduceAcrossGo sets dst[i] to (1 5 10 10 5 1)/1024 · src[2i..2i+5].
//
//vectorize:unroll 2
func reduceAcrossGo(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		outer := src[2*i] + src[2*i+5]
		outer += float32((src[2*i+1] + src[2*i+4]) * 5)
		dst[i] = (outer + float32((src[2*i+2]+src[2*i+3])*10)) * (1.0 / 1024)
	}
}

// greatestGo sets dst to the greatest of the rows of src that start at the given offsets.
//
//vectorize:unroll 5
func greatestGo(dst, src []float32, offsets []int, weights []float32) {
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
func leastGo(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		least := float32(math.MaxFloat32)
		for k := range offsets {
			least = lesser(least, src[offsets[k]+i])
		}
		dst[i] = least
	}
}
