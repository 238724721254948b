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

// weigh2Go is [Weigh] for two weights.
//
//vectorize:unroll 4
func weigh2Go(dst, src []float32, offsets []int, weights []float32) {
	w0, w1 := weights[0], weights[1]
	for i := range dst {
		dst[i] = float32(src[offsets[0]+i]*w0) + float32(src[offsets[1]+i]*w1)
	}
}

// blur5Go is [Weigh] for five symmetric weights.
//
//vectorize:unroll 4
func blur5Go(dst, src []float32, offsets []int, weights []float32) {
	w0, w1, w2 := weights[2], weights[3], weights[4]
	for i := range dst {
		sum := float32((src[offsets[0]+i] + src[offsets[4]+i]) * w2)
		sum += float32((src[offsets[1]+i] + src[offsets[3]+i]) * w1)
		dst[i] = sum + float32(src[offsets[2]+i]*w0)
	}
}

// blur7Go is [Weigh] for seven symmetric weights.
//
//vectorize:unroll 3
func blur7Go(dst, src []float32, offsets []int, weights []float32) {
	w0, w1, w2, w3 := weights[3], weights[4], weights[5], weights[6]
	for i := range dst {
		sum := float32((src[offsets[0]+i] + src[offsets[6]+i]) * w3)
		sum += float32((src[offsets[1]+i] + src[offsets[5]+i]) * w2)
		sum += float32((src[offsets[2]+i] + src[offsets[4]+i]) * w1)
		dst[i] = sum + float32(src[offsets[3]+i]*w0)
	}
}

// blur11Go is [Weigh] for eleven symmetric weights.
//
//vectorize:unroll 3
func blur11Go(dst, src []float32, offsets []int, weights []float32) {
	w0, w1, w2, w3, w4, w5 := weights[5], weights[6], weights[7], weights[8], weights[9], weights[10]
	for i := range dst {
		sum := float32((src[offsets[0]+i] + src[offsets[10]+i]) * w5)
		sum += float32((src[offsets[1]+i] + src[offsets[9]+i]) * w4)
		sum += float32((src[offsets[2]+i] + src[offsets[8]+i]) * w3)
		sum += float32((src[offsets[3]+i] + src[offsets[7]+i]) * w2)
		sum += float32((src[offsets[4]+i] + src[offsets[6]+i]) * w1)
		dst[i] = sum + float32(src[offsets[5]+i]*w0)
	}
}

// slope5Go is [Weigh] for five antisymmetric weights.
// Differences come first, so that a constant gives exactly 0.
//
//vectorize:unroll 4
func slope5Go(dst, src []float32, offsets []int, weights []float32) {
	w1, w2 := weights[3], weights[4]
	for i := range dst {
		inner, outer := src[offsets[3]+i]-src[offsets[1]+i], src[offsets[4]+i]-src[offsets[0]+i]
		dst[i] = float32(inner*w1) + float32(outer*w2)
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

// greatest5Go is [Greatest] of five rows.
//
//vectorize:unroll 4
func greatest5Go(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		four := greater(greater(src[offsets[0]+i], src[offsets[1]+i]), greater(src[offsets[2]+i], src[offsets[3]+i]))
		dst[i] = greater(four, src[offsets[4]+i])
	}
}

// least5Go is [Least] of five rows.
//
//vectorize:unroll 4
func least5Go(dst, src []float32, offsets []int, weights []float32) {
	for i := range dst {
		four := lesser(lesser(src[offsets[0]+i], src[offsets[1]+i]), lesser(src[offsets[2]+i], src[offsets[3]+i]))
		dst[i] = lesser(four, src[offsets[4]+i])
	}
}
