package kernel

// Under the weights 1 5 10 10 5 1, a pair of rows comes last in one
// sum, in the middle of the next, and first in the one after that.

func closing(sum, a, b, five float32) float32 { return float32(a*five) + b + sum }
func middle(sum, a, b, ten float32) float32   { return float32((a+b)*ten) + sum }
func opening(a, b, five float32) float32      { return a + float32(b*five) }

// reduceDownGo weighs columns by 1 5 10 10 5 1, and keeps every second row. It reads each row
// once: a pair of them finishes one row of dst, and leaves the sums of the next two in
// near and far. Pairs lie a stride apart. [ReduceAcross] divides for both.
//
//vectorize:unroll 2
func reduceDownGo(dst, even, odd, near, far []float32, pairs, dstStride, stride int) {
	five, ten := float32(5), float32(10)
	for k := range pairs {
		for i := range near {
			a, b := even[k*stride+i], odd[k*stride+i]
			finished := closing(near[i], a, b, five)
			next := middle(far[i], a, b, ten)
			last := opening(a, b, five)
			dst[k*dstStride+i] = finished
			near[i] = next
			far[i] = last
		}
	}
}

// reduceDownTwiceGo makes a row of dst from each four of src. It is [ReduceDown] of two
// pairs, and then of its two results, which keep their sums in near2 and far2.
//
//vectorize:unroll 2
func reduceDownTwiceGo(dst, src, near, far, near2, far2 []float32, quads, dstStride, stride int) {
	five, ten := float32(5), float32(10)
	for k := range quads {
		for i := range near {
			a, b := src[4*k*stride+i], src[(4*k+1)*stride+i]
			even := closing(near[i], a, b, five)
			next := middle(far[i], a, b, ten)
			last := opening(a, b, five)
			a, b = src[(4*k+2)*stride+i], src[(4*k+3)*stride+i]
			odd := closing(next, a, b, five)
			near[i] = middle(last, a, b, ten)
			far[i] = opening(a, b, five)
			dst[k*dstStride+i] = closing(near2[i], even, odd, five)
			near2[i] = middle(far2[i], even, odd, ten)
			far2[i] = opening(even, odd, five)
		}
	}
}

// reduceAcrossGo sets sample i of each row of dst to (1 5 10 10 5 1)/1024 · samples 2i..2i+5 of src's.
//
//vectorize:unroll 2
func reduceAcrossGo(dst, src []float32, width, rows, dstStride, stride int) {
	five, ten, scale := float32(5), float32(10), float32(1.0/1024)
	for y := range rows {
		for i := range width {
			sum := src[y*stride+2*i] + src[y*stride+2*i+5]
			sum += float32((src[y*stride+2*i+1] + src[y*stride+2*i+4]) * five)
			sum += float32((src[y*stride+2*i+2] + src[y*stride+2*i+3]) * ten)
			dst[y*dstStride+i] = sum * scale
		}
	}
}

// contrastGo sets row k of dst to the distance of centre's from the row
// that lies shares[k] of the way from a to b. Rows are as long as a.
//
//vectorize:unroll 3
func contrastGo(dst, centre, a, b, shares []float32, stride int) {
	for i := range a {
		from := a[i]
		way := b[i] - from
		for k := range shares {
			dst[k*stride+i] = abs(centre[k*stride+i] - (from + float32(way*shares[k])))
		}
	}
}

// fadeGo sets the rows of dst, which lie a stride apart, to weights·(a − lo)/span.
//
//vectorize:unroll 4
func fadeGo(dst, a, weights []float32, lo, span float32, width, rows, dstStride int) {
	for y := range rows {
		for i := range width {
			dst[y*dstStride+i] = (a[y*width+i] - lo) / span * weights[y*width+i]
		}
	}
}

// competeGo sets dst to max(0, a + gain·near − 2.25·far − toll).
//
//vectorize:unroll 4
func competeGo(dst, a, gain, near, far []float32, toll float32) {
	for i := range dst {
		dst[i] = greater(a[i]+float32(near[i]*gain[i])-float32(far[i]*2.25)-toll, 0)
	}
}
