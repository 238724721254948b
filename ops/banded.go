package ops

import "dorsal/internal/base/kernel"

// A band is the run of weights with which one output sample sums its inputs.
type band struct {
	first   int
	weights []float32
}

// An axis is a linear map of one axis of a picture, as a banded matrix: a band for each output sample.
// Resizing is one, and so are the blurs of the competition.
type axis []band

// span returns the inputs that some bands read, if each is moved back by skew more than the last.
func (a axis) span(skew int) (lo, hi int) {
	lo = a[0].first
	for j, b := range a {
		first := b.first - skew*j
		lo = min(lo, first)
		hi = max(hi, first+len(b.weights))
	}
	return lo, hi
}

// A block is neighbouring bands as one dense matrix. The zeros that fill
// it out change no sum, so results do not depend on how bands are grouped.
type block struct {
	out, count int // the outputs
	in, depth  int // the inputs
	weights    []float32
	diagonal   bool // each output's inputs start one further on than the last's
}

// block makes one of the bands from out on. place says where the weight of its input i in its output j goes.
func (a axis) block(out, size, skew int, place func(i, j, depth int) int) block {
	bands := a[out:min(out+size, len(a))]
	lo, hi := bands.span(skew)
	dense := block{out, len(bands), lo, hi - lo, Aligned(size * (hi - lo)), skew == 1}
	for j, b := range bands {
		for i, w := range b.weights {
			dense.weights[place(b.first-skew*j-lo+i, j, dense.depth)] = w
		}
	}
	return dense
}

// across is an axis made ready to run along rows.
type across []block

const acrossBlock = 16

// across stores by diagonals where that leaves far fewer zeros, as it does at scales near 1.
func (a axis) across() (blocks across) {
	_, inputs := a.span(0)
	for out := 0; out < len(a); out += acrossBlock {
		bands := a[out:min(out+acrossBlock, len(a))]
		skew := 0
		first, end := bands.span(0)
		if lo, hi := bands.span(1); 3*(hi-lo) <= 2*(end-first) && lo >= 0 && hi+len(bands)-1 <= inputs {
			skew = 1
		}
		blocks = append(blocks, a.block(out, acrossBlock, skew, func(i, j, _ int) int { return i*acrossBlock + j }))
	}
	return blocks
}

func (blocks across) apply(dst, src Map) {
	if src.H < 4 {
		for y := range src.H {
			blocks.quads(dst.Row(y), src.Row(y), 0, 0, 1) // one row stands for all four
		}
		return
	}
	blocks.quads(dst.Pix, src.Pix, dst.W, src.W, src.H/4)
	if last := src.H - 4; last%4 != 0 {
		blocks.quads(dst.Pix[last*dst.W:], src.Pix[last*src.W:], dst.W, src.W, 1)
	}
}

// quads applies the axis to so many groups of four rows.
func (blocks across) quads(dst, src []float32, dstStride, srcStride, quads int) {
	for i := range blocks {
		b := &blocks[i]
		out, in := dst[b.out:], src[b.in:]
		if b.diagonal {
			kernel.Diagonals(out, in, b.weights, dstStride, srcStride, acrossBlock, quads, b.depth, b.count)
		} else {
			kernel.Product(out, in, b.weights, dstStride, srcStride, acrossBlock, quads, b.depth, b.count)
		}
	}
}

// down is an axis made ready to run along columns.
type down []block

func (a axis) down() (blocks down) {
	const size = 4
	for out := 0; out < len(a); out += size {
		out = max(min(out, len(a)-size), 0) // a whole last block, which overlaps, is quicker than a short one
		blocks = append(blocks, a.block(out, size, 0, func(i, j, depth int) int { return j*depth + i }))
	}
	return blocks
}

// apply works on the columns that both maps have.
func (blocks down) apply(dst, src Map) {
	w := min(dst.W, src.W)
	for _, b := range blocks {
		from := src.Pix[b.in*src.W:]
		if b.count == 4 {
			kernel.Product(dst.Pix[b.out*dst.W:], b.weights, from, dst.W, b.depth, src.W, 1, b.depth, w)
			continue
		}
		for j := range b.count {
			kernel.Combine(dst.Row(b.out + j)[:w], b.weights[j*b.depth:][:b.depth], from, src.W)
		}
	}
}
