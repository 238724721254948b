package imagefile

import "image"

// A matrix turns YCbCr into RGB. Its factors are in units of 1/65536.
type matrix struct{ black, luma, redCr, greenCb, greenCr, blueCb int }

// fullRange is BT.601 as in JPEG.
func fullRange() matrix { return matrix{0, 65536, 91881, 22554, 46802, 116130} }

// videoRange is BT.601 with black at 16 and white at 235, as in lossy WebP.
func videoRange() matrix { return matrix{16, 76309, 104597, 25675, 53279, 132201} }

// Chroma is enlarged in pairs, Cb in the low half of a word and Cr in the
// high. Weights are in eighths on each axis, so nothing is rounded on the way.
const (
	chromaBits = 6
	fixedBits  = 16 + chromaBits
	headroom   = 384 // levels by which a colour may fall outside 0..255
)

// ycbcrRows gives whole 8-bit levels, with chroma enlarged linearly between sample centres.
func ycbcrRows(src *image.YCbCr, m matrix) rowReader {
	step, box := chromaStep(src.SubsampleRatio), src.Rect
	top := box.Min.Y / step.Y
	width := (box.Max.X-1)/step.X - box.Min.X/step.X + 1
	height := (box.Max.Y-1)/step.Y - top + 1
	narrow, wide := make([]uint32, width), make([]uint32, width*step.X)
	colours := newColourTable(m)
	return func(y int, r, g, b []uint16) {
		near := (box.Min.Y+y)/step.Y - top
		far, weight := near, 8
		if step.Y == 2 {
			far, weight = min(max(near-1+(box.Min.Y+y)%2*2, 0), height-1), 6
		}
		blendChroma(narrow, src, near*src.CStride, far*src.CStride, uint32(weight))
		widenChroma(wide, narrow)
		colours.convert(r, g, b, src.Y[y*src.YStride:], wide[box.Min.X%step.X:])
	}
}

// chromaStep returns how many pixels share a chroma sample on each axis.
func chromaStep(ratio image.YCbCrSubsampleRatio) image.Point {
	switch ratio {
	case image.YCbCrSubsampleRatio422:
		return image.Pt(2, 1)
	case image.YCbCrSubsampleRatio420:
		return image.Pt(2, 2)
	case image.YCbCrSubsampleRatio440:
		return image.Pt(1, 2)
	case image.YCbCrSubsampleRatio411:
		return image.Pt(4, 1)
	case image.YCbCrSubsampleRatio410:
		return image.Pt(4, 2)
	}
	return image.Pt(1, 1)
}

// blendChroma mixes the rows at two offsets, with weight eighths of the nearer.
func blendChroma(dst []uint32, src *image.YCbCr, near, far int, weight uint32) {
	nearCb, nearCr := src.Cb[near:][:len(dst)], src.Cr[near:][:len(dst)]
	farCb, farCr := src.Cb[far:][:len(dst)], src.Cr[far:][:len(dst)]
	for x := range dst {
		dst[x] = weight*(uint32(nearCb[x])|uint32(nearCr[x])<<16) + (8-weight)*(uint32(farCb[x])|uint32(farCr[x])<<16)
	}
}

// widenChroma enlarges src to the length of dst, repeating its ends.
func widenChroma(dst, src []uint32) {
	left, last := src[0], len(src)-1
	switch len(dst) / len(src) {
	case 1:
		for x, c := range src {
			dst[x] = 8 * c
		}
	case 2:
		for x, c := range src {
			out := dst[2*x:][:2]
			out[0], out[1] = 6*c+2*left, 6*c+2*src[min(x+1, last)]
			left = c
		}
	case 4:
		for x, c := range src {
			out, right := dst[4*x:][:4], src[min(x+1, last)]
			out[0], out[1], out[2], out[3] = 5*c+3*left, 7*c+left, 7*c+right, 5*c+3*right
			left = c
		}
	}
}

// A colourTable holds a matrix in the form that the inner loop wants.
type colourTable struct {
	matrix
	bright [256]int     // a luma's share of every channel, with headroom and rounding
	level  [1024]uint16 // a channel, less headroom, clamped and times 257
}

func newColourTable(m matrix) *colourTable {
	t := &colourTable{matrix: m}
	for y := range t.bright {
		t.bright[y] = (y-m.black)*m.luma<<chromaBits + headroom<<fixedBits + 1<<(fixedBits-1)
	}
	for i := range t.level {
		t.level[i] = uint16(min(max(i-headroom, 0), 255) * 257)
	}
	return t
}

func (t *colourTable) convert(r, g, b []uint16, luma []byte, chroma []uint32) {
	g, b, luma, chroma = g[:len(r)], b[:len(r)], luma[:len(r)], chroma[:len(r)]
	for x := range r {
		y, c := t.bright[luma[x]], int(chroma[x])
		cb, cr := c&0xffff-128<<chromaBits, c>>16-128<<chromaBits
		r[x] = t.level[(y+t.redCr*cr)>>fixedBits&1023]
		g[x] = t.level[(y-t.greenCb*cb-t.greenCr*cr)>>fixedBits&1023]
		b[x] = t.level[(y+t.blueCb*cb)>>fixedBits&1023]
	}
}
