package retarget

import (
	"dorsal/internal/base/intmath"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// block is the side of the squares that a colour JPEG codes one by one.
const block = 16

// Soften blurs an image, except in the share of its JPEG blocks that hold the most of a map
// of its size. Those keep every pixel, so an encoder spends on them just what it would have.
func Soften(im *ops.Image, attention ops.Map, share, sigma float64) *ops.Image {
	im = im.ForDisplay()
	kept, sharp, blurred := ops.NewMap(im.W, im.H), ops.NewMap(im.W, im.H), ops.NewMap(im.W, im.H)
	ops.Resample(kept, attendedBlocks(attention, share), ops.Scale{X: 1.0 / block, Y: 1.0 / block})
	out := ops.NewImage(im.W, im.H)
	blur := ops.Blur(sigma)
	for i, from := range im.Planes() {
		kernel.FromLevels(sharp.Pix, from)
		blur.Apply(blurred, sharp, new(ops.Scratch))
		parallel.Rows(im.W, im.H, func(y0, y1 int) {
			levels := out.Planes()[i][y0*im.W : y1*im.W]
			blend(levels, sharp.Rows(y0, y1).Pix, blurred.Rows(y0, y1).Pix, kept.Rows(y0, y1).Pix)
		})
	}
	return out
}

// blend fades to the blur outside the kept blocks. Enlarged, their mask is over 1/4 even in a corner.
func blend(dst []uint16, sharp, blurred, kept []float32) {
	for i := range dst {
		loss := max(1-float32(4*kept[i]), 0)
		dst[i] = uint16(float32(0xffff*(sharp[i]+float32(loss*(blurred[i]-sharp[i])))) + 0.5)
	}
}

// attendedBlocks is 1 for the share of the blocks that hold the most attention, and for those that tie with
// them. Blocks with the least of all are kept only if all are alike, or if all are asked for.
func attendedBlocks(attention ops.Map, share float64) ops.Map {
	blocks := ops.NewMap(intmath.CeilDiv(attention.W, block), intmath.CeilDiv(attention.H, block))
	ops.Average(blocks, attention, ops.Scale{X: block, Y: block})
	lo, hi := blocks.Range()
	cutoff := blocks.Quantile(1 - share)
	for i, v := range blocks.Pix {
		blocks.Pix[i] = 0
		if v > cutoff || v == cutoff && v > lo || lo == hi || share == 1 {
			blocks.Pix[i] = 1
		}
	}
	return blocks
}
