package kernel

// productGo sets dst to the matrix product a·b, where a has 4·quads rows of depth
// values and b has depth rows of width values. Rows lie a stride apart.
//
//vectorize:unroll 2
func productGo(dst, a, b []float32, dstStride, aStride, bStride, quads, depth, width int) {
	for q := range quads {
		for i := range width {
			s0, s1, s2, s3 := float32(0), float32(0), float32(0), float32(0)
			for k := range depth {
				v := b[k*bStride+i]
				s0 += float32(v * a[4*q*aStride+k])
				s1 += float32(v * a[(4*q+1)*aStride+k])
				s2 += float32(v * a[(4*q+2)*aStride+k])
				s3 += float32(v * a[(4*q+3)*aStride+k])
			}
			dst[4*q*dstStride+i] = s0
			dst[(4*q+1)*dstStride+i] = s1
			dst[(4*q+2)*dstStride+i] = s2
			dst[(4*q+3)*dstStride+i] = s3
		}
	}
}

// diagonalsGo is [Product] for a matrix b that is stored by its diagonals,
// so that each column of dst weighs the values of a from that column on.
//
//vectorize:unroll 2
func diagonalsGo(dst, a, b []float32, dstStride, aStride, bStride, quads, depth, width int) {
	for q := range quads {
		for i := range width {
			s0, s1, s2, s3 := float32(0), float32(0), float32(0), float32(0)
			for k := range depth {
				v := b[k*bStride+i]
				s0 += float32(v * a[4*q*aStride+k+i])
				s1 += float32(v * a[(4*q+1)*aStride+k+i])
				s2 += float32(v * a[(4*q+2)*aStride+k+i])
				s3 += float32(v * a[(4*q+3)*aStride+k+i])
			}
			dst[4*q*dstStride+i] = s0
			dst[(4*q+1)*dstStride+i] = s1
			dst[(4*q+2)*dstStride+i] = s2
			dst[(4*q+3)*dstStride+i] = s3
		}
	}
}

// combineGo sets dst to the weighted sum of rows of src that lie a stride apart.
// It is [Product] for one row, and gives the same bits.
//
//vectorize:unroll 4
func combineGo(dst, weights, src []float32, stride int) {
	for i := range dst {
		sum := float32(0)
		for k := range weights {
			sum += float32(src[k*stride+i] * weights[k])
		}
		dst[i] = sum
	}
}

// combineLevelsGo is [Combine] for rows of 16-bit levels.
//
//vectorize:unroll 4
func combineLevelsGo(dst, weights []float32, src []uint16, stride int) {
	for i := range dst {
		sum := float32(0)
		for k := range weights {
			sum += float32(float32(src[k*stride+i]) * weights[k])
		}
		dst[i] = sum
	}
}

// extremesGo sets lo and hi to the least and greatest value in each column of
// rows of src that lie a stride apart, and of one more row.
//
//vectorize:unroll 4
func extremesGo(lo, hi, src, more []float32, rows, stride int) {
	for i := range lo {
		least, greatest := more[i], more[i]
		for k := range rows {
			v := src[k*stride+i]
			least = lesser(least, v)
			greatest = greater(greatest, v)
		}
		lo[i], hi[i] = least, greatest
	}
}

// momentsGo sums, in each column of rows of src that lie a stride apart,
// the values less an origin, and the squares of those.
//
//vectorize:unroll 2
func momentsGo(sums, squares, src []float32, rows, stride int, origin float32) {
	for i := range sums {
		sum, square := float32(0), float32(0)
		for k := range rows {
			v := src[k*stride+i] - origin
			sum += v
			square += float32(v * v)
		}
		sums[i], squares[i] = sum, square
	}
}
