package imagefile

import (
	"image"

	"dorsal/internal/base/kernel"
)

// A matrix turns YCbCr into RGB, as [kernel.FromYCbCr] takes it.
type matrix []float32

// fullRange is BT.601 as in JPEG.
func fullRange() matrix { return matrix{0, 1, 1.402, 0.344136, 0.714136, 1.772} }

// videoRange is BT.601 with black at 16 and white at 235, as in lossy WebP.
func videoRange() matrix { return matrix{16, 1.164384, 1.596027, 0.391762, 0.812968, 2.017232} }

// ycbcrRows gives whole 8-bit levels, with chroma enlarged linearly between sample centres.
// Its weights are in eighths on each axis, so nothing is rounded on the way.
func ycbcrRows(src *image.YCbCr, m matrix) rowReader {
	step := chromaStep(src.SubsampleRatio)
	box := src.Rect
	top := box.Min.Y / step.Y
	width := (box.Max.X-1)/step.X - box.Min.X/step.X + 1
	height := (box.Max.Y-1)/step.Y - top + 1
	narrow := make([]uint32, width)
	wide := make([]uint32, width*step.X)
	return func(y int, r, g, b []uint16) {
		near := (box.Min.Y+y)/step.Y - top
		far := near
		weight := 8
		if step.Y == 2 {
			far = min(max(near-1+(box.Min.Y+y)%2*2, 0), height-1)
			weight = 6
		}
		near, far = near*src.CStride, far*src.CStride
		kernel.BlendChroma(narrow, src.Cb[near:], src.Cr[near:], src.Cb[far:], src.Cr[far:], uint32(weight))
		widenChroma(wide, narrow)
		kernel.FromYCbCr(r, g, b, src.Y[y*src.YStride:], wide[box.Min.X%step.X:], m)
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

// widenChroma enlarges src to the length of dst, repeating its ends.
func widenChroma(dst, src []uint32) {
	left := src[0]
	last := len(src) - 1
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
			out := dst[4*x:][:4]
			right := src[min(x+1, last)]
			out[0], out[1], out[2], out[3] = 5*c+3*left, 7*c+left, 7*c+right, 5*c+3*right
			left = c
		}
	}
}
