package stentiford

import (
	"context"
	"image"
	"slices"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// A point is a pixel of a block, counted from its top left corner.
type point struct{ x, y uint8 }

// A worker scores one block after another, and holds the memory for that.
type worker struct {
	Options
	subject Colours
	scores  ops.Map
	trials  *trials
	runner  runner

	block   image.Rectangle
	patch   window // the block and a margin of eps, with the subject's edges repeated
	points  []point
	sorter  sorter
	matches [][lanes]uint32 // for each group
	group   group
	near    []uint16
}

func (w *worker) scoreBlock(ctx context.Context, block image.Rectangle) error {
	w.block = block
	w.copyPatch()
	w.points = slices.Grow(w.points[:0], block.Dx()*block.Dy())
	if w.Grid > 1 {
		return w.focus(ctx)
	}
	w.add(block)
	return w.score(ctx)
}

// focus scores the middle of each square of the grid, and then the whole of those above the trigger.
func (w *worker) focus(ctx context.Context) error {
	for _, middle := range w.squares {
		w.add(image.Rectangle{middle, middle.Add(image.Pt(1, 1))})
	}
	if err := w.score(ctx); err != nil {
		return err
	}
	w.points = w.points[:0]
	for square, middle := range w.squares {
		if score := w.scores.At(middle.X, middle.Y); score > float32(w.Trigger) {
			w.add(square)
		} else {
			w.fill(square, score)
		}
	}
	return w.score(ctx)
}

// squares yields the block's squares of the grid, each with its middle pixel.
func (w *worker) squares(yield func(image.Rectangle, image.Point) bool) {
	for y := w.block.Min.Y; y < w.block.Max.Y; y += w.Grid {
		for x := w.block.Min.X; x < w.block.Max.X; x += w.Grid {
			square := image.Rect(x, y, min(x+w.Grid, w.block.Max.X), min(y+w.Grid, w.block.Max.Y))
			if !yield(square, square.Min.Add(square.Size().Div(2))) {
				return
			}
		}
	}
}

func (w *worker) fill(r image.Rectangle, score float32) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := w.scores.Row(y)[r.Min.X:r.Max.X]
		for x := range row {
			row[x] = score
		}
	}
}

// add lists the pixels of r for scoring.
func (w *worker) add(r image.Rectangle) {
	r = r.Sub(w.block.Min)
	points := w.points
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			points = append(points, point{uint8(x), uint8(y)})
		}
	}
	w.points = points
}

func (w *worker) copyPatch() {
	r := w.block.Inset(-w.Eps)
	s := w.subject
	r.Max.X += overread
	w.patch = window{lists.Resize(&w.patch.pix, r.Dx()*r.Dy()), r.Dx()}
	x0, x1 := max(r.Min.X, 0), min(r.Max.X, s.W)
	for y := range r.Dy() {
		src := s.pix[min(max(r.Min.Y+y, 0), s.H-1)*s.W:][x0:x1]
		dst := w.patch.pix[y*r.Dx():][:r.Dx()]
		for x := range x0 - r.Min.X {
			dst[x] = src[0]
		}
		copy(dst[x0-r.Min.X:], src)
		for x := x1 - r.Min.X; x < len(dst); x++ {
			dst[x] = src[len(src)-1]
		}
	}
}

// score puts the listed pixels through every trial, and writes their scores.
func (w *worker) score(ctx context.Context) error {
	if len(w.points) == 0 {
		return nil
	}
	points := w.sorter.byColour(w.points, w.centres())
	groups := intmath.CeilDiv(len(points), lanes)
	for len(points) < groups*lanes {
		points = append(points, points[len(points)-1])
	}
	lists.Resize(&w.matches, groups)
	clear(w.matches)
	w.runner.reserve(groups)
	for i := range w.trials.batches() {
		b := w.trials.batch(i)
		for number := range groups {
			w.load(number, (*[lanes]point)(points[number*lanes:]))
			if i == 0 {
				w.runner.start(&w.group, w.trials.firstFork)
			}
			if err := w.run(ctx, b); err != nil {
				return err
			}
		}
	}
	w.write(points)
	return nil
}

// centres returns the patch without its margin.
func (w *worker) centres() window {
	return window{w.patch.pix[w.Eps*w.patch.stride+w.Eps:], w.patch.stride}
}

func (w *worker) load(number int, points *[lanes]point) {
	g := &w.group
	centres := w.centres()
	g.number = number
	g.patch = w.patch
	g.matches = &w.matches[number]
	for l, p := range points {
		corner := int(p.y)*centres.stride + int(p.x)
		g.corners[l] = int32(corner)
		g.centres[l] = centres.pix[corner]
	}
	w.runner.load(g)
}

// run puts the loaded group through the trials of b that any of its pixels might match.
func (w *worker) run(ctx context.Context, b *batch) error {
	w.near = b.near(w.near[:0], bounds(w.group.centres[:]), w.slack())
	for trials := range slices.Chunk(w.near, maxRun) {
		if ctx.Err() != nil {
			break
		}
		w.runner.run(&w.group, b, trials)
	}
	return context.Cause(ctx)
}

func (w *worker) write(points []point) {
	t := float64(w.T)
	stride := w.scores.W
	scores := w.scores.Pix[w.block.Min.Y*stride+w.block.Min.X:]
	for number := range w.matches {
		matches := &w.matches[number]
		for l, p := range (*[lanes]point)(points[number*lanes:]) {
			scores[int(p.y)*stride+int(p.x)] = float32((t - float64(matches[l])) / t)
		}
	}
}
