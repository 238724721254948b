package ops

import "dorsal/ops/kernel"

// A band is the run of weights with which one output sample sums its inputs.
type band struct {
	first   int
	weights []float32
}

// An axis is a linear map of one axis of a picture: a band for each output sample.
// Resizing is one, and so are the blurs of the competition.
type axis []band

// A block is neighbouring bands as one dense matrix. The zeros that fill
// it out change no sum, so results do not depend on how bands are grouped.
type block struct {
	out, count int // the outputs
	in, depth  int // the inputs
	weights    []float32
}

// blocks groups the bands by size. Weights are stored output by output, or input by input if transposed.
func (a axis) blocks(size int, transposed bool) (blocks []block) {
	for out := 0; out < len(a); out += size {
		if !transposed {
			out = max(min(out, len(a)-size), 0) // a whole last block, which overlaps, is quicker than a short one
		}
		bands := a[out:min(out+size, len(a))]
		lo, hi := bands[0].first, 0
		for _, b := range bands {
			lo, hi = min(lo, b.first), max(hi, b.first+len(b.weights))
		}
		dense := block{out, len(bands), lo, hi - lo, Aligned(size * (hi - lo))}
		for j, b := range bands {
			for i, w := range b.weights {
				if i += b.first - lo; transposed {
					dense.weights[i*size+j] = w
				} else {
					dense.weights[j*dense.depth+i] = w
				}
			}
		}
		blocks = append(blocks, dense)
	}
	return blocks
}

// across is an axis made ready to run along rows.
type across []block

const acrossBlock = 16

func (a axis) across() across { return a.blocks(acrossBlock, true) }

func (blocks across) apply(dst, src Map) {
	if src.H < 4 {
		for y := range src.H {
			for _, b := range blocks {
				kernel.Combine(dst.Row(y)[b.out:][:b.count], src.Row(y)[b.in:][:b.depth], b.weights, acrossBlock)
			}
		}
		return
	}
	for i := range blocks {
		b := &blocks[i]
		kernel.Product(dst.Pix[b.out:], src.Pix[b.in:], b.weights, dst.W, src.W, acrossBlock, src.H/4, b.depth, b.count)
	}
	if src.H%4 != 0 {
		blocks.apply(dst.Rows(src.H-4, src.H), src.Rows(src.H-4, src.H))
	}
}

// down is an axis made ready to run along columns.
type down []block

func (a axis) down() down { return a.blocks(4, false) }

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
