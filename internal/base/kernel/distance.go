package kernel

import "math"

// deepenGo sets dst to one more than above, and at most far, where a is over ½. Elsewhere it sets 0.
//
//vectorize:unroll 3
func deepenGo(dst, a, above []float32, far float32) {
	for i := range dst {
		dst[i] = pick(a[i] > 0.5, lesser(above[i]+1, far), 0)
	}
}

// shallowGo lowers dst to one more than below.
//
//vectorize:unroll 4
func shallowGo(dst, below []float32) {
	for i := range dst {
		dst[i] = lesser(dst[i], below[i]+1)
	}
}

// nearestGo sets dst[i] to scale times the root of the least squares[i+k] + across[k], and at most limit.
//
//vectorize:unroll 4
func nearestGo(dst, squares, across []float32, scale, limit float32) {
	for i := range dst {
		least := float32(math.MaxFloat32)
		for k := range across {
			least = lesser(least, squares[k+i]+across[k])
		}
		dst[i] = lesser(sqrt(least)*scale, limit)
	}
}
