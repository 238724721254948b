package kernel

// The inverse DCT of JPEG, by the factorisation of Loeffler, Ligtenberg and Moschytz, in fixed point. It rounds
// wherever Go's JPEG decoder does, so that a file has the same pixels whichever of the two reads it.
//
// The lanes of a vector are blocks: value (x, y) of block i lies at (8y + x)·Blocks + i.

// Blocks is how many blocks of 8 × 8 are transformed at once.
const Blocks = 32

// BlockRow is the distance from one row of the blocks to the next.
const BlockRow = 8 * Blocks

// Cosines and sines of kπ/16, times 2¹² or the power of two that the name ends in. Those of 6π/16 are over √2.
const (
	cos1, sin1         = 4017, 799
	cos3, sin3         = 3406, 2276
	cos6, sin6         = 1108, 2676
	cos6By18, sin6By18 = 70936, 171254
	cos4By8, cos4By14  = 181, 11585
)

// inverseAcrossGo transforms so many rows of the first blocks, in place. It gives 20 bits after the point.
//
//vectorize:unroll 1
func inverseAcrossGo(v []int32, rows, blocks int) {
	for y := range rows {
		for i := range blocks {
			f1, f7 := v[y*BlockRow+1*Blocks+i]<<7, v[y*BlockRow+7*Blocks+i]<<7
			f3, f5 := v[y*BlockRow+3*Blocks+i]*cos4By8, v[y*BlockRow+5*Blocks+i]*cos4By8
			a, b := (f1+f7+f3)>>2, (f1-f7+f5)>>2
			odd0, odd3 := a*cos3+b*sin3, b*cos3-a*sin3
			a, b = (f1-f7-f5)>>2, (f1+f7-f3)>>2
			odd1, odd2 := a*cos1+b*sin1, b*cos1-a*sin1

			f0, f4 := v[y*BlockRow+i]<<17, v[y*BlockRow+4*Blocks+i]<<17
			f2, f6 := v[y*BlockRow+2*Blocks+i], v[y*BlockRow+6*Blocks+i]
			a, b = f0+f4, f2*sin6By18+f6*cos6By18
			v[y*BlockRow+i], v[y*BlockRow+7*Blocks+i] = a+b+odd0, a+b-odd0
			v[y*BlockRow+3*Blocks+i], v[y*BlockRow+4*Blocks+i] = a-b+odd3, a-b-odd3
			a, b = f0-f4, f2*cos6By18-f6*sin6By18
			v[y*BlockRow+1*Blocks+i], v[y*BlockRow+6*Blocks+i] = a+b+odd1, a+b-odd1
			v[y*BlockRow+2*Blocks+i], v[y*BlockRow+5*Blocks+i] = a-b+odd2, a-b-odd2
		}
	}
}

// inverseDownGo follows [InverseAcross] down so many columns, in place. It gives 18 bits after the point.
//
//vectorize:unroll 1
func inverseDownGo(v []int32, columns int) {
	for i := range columns {
		f1, f7 := v[1*BlockRow+i], v[7*BlockRow+i]
		f3, f5 := (v[3*BlockRow+i]>>13)*cos4By14, (v[5*BlockRow+i]>>13)*cos4By14
		a, b := (f1+f7+f3)>>14, (f1-f7+f5)>>14
		odd0, odd3 := a*cos3+b*sin3, b*cos3-a*sin3
		a, b = (f1-f7-f5)>>14, (f1+f7-f3)>>14
		odd1, odd2 := a*cos1+b*sin1, b*cos1-a*sin1

		f0, f4 := v[i]+1<<19, v[4*BlockRow+i] // the half that rounds each result
		f2, f6 := v[2*BlockRow+i]>>13, v[6*BlockRow+i]>>13
		a, b = (f0+f4)>>2, f2*sin6+f6*cos6
		v[i], v[7*BlockRow+i] = a+b+odd0, a+b-odd0
		v[3*BlockRow+i], v[4*BlockRow+i] = a-b+odd3, a-b-odd3
		a, b = (f0-f4)>>2, f2*cos6-f6*sin6
		v[1*BlockRow+i], v[6*BlockRow+i] = a+b+odd1, a+b-odd1
		v[2*BlockRow+i], v[5*BlockRow+i] = a-b+odd2, a-b-odd2
	}
}

// packSamplesGo turns the results of [InverseDown] into bytes. Each word of dst holds half a row of a block,
// with its leftmost sample lowest.
//
//vectorize:unroll 1
func packSamplesGo(dst []uint32, v []int32, halves, blocks int) {
	for h := range halves {
		for i := range blocks {
			left := toByte(v[h*4*Blocks+i]) + toByte(v[h*4*Blocks+Blocks+i])<<8
			right := toByte(v[h*4*Blocks+2*Blocks+i]) + toByte(v[h*4*Blocks+3*Blocks+i])<<8
			dst[h*Blocks+i] = left + right<<16
		}
	}
}

func toByte(v int32) uint32 { return uint32(clamp(float32(v>>18+128), 0, 255)) }
