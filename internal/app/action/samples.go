package action

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/lang"
	"dorsal/ops"
)

// A SampleRequest asks for the maps of some expressions that could stand in an outliner's EFI_ trees.
type SampleRequest struct {
	Program     *lang.Program
	Photo       stream.Photo
	Expressions []*lang.Node
	Box         image.Rectangle // the part of the photo that is wanted
	Most        int             // about how many samples each map may have
}

// Samples are the exact values of some maps at a lattice of a photo's pixels.
type Samples struct {
	Box  image.Rectangle
	Step int // from one sample to the next, in pixels. The first is the box's top left pixel
	Maps []ops.Map
}

// SampleMaps computes the maps on the whole photo, in tiles if it is large, and keeps only the samples.
func SampleMaps(ctx context.Context, r SampleRequest) (*Samples, error) {
	if err := stream.CheckOutliner(r.Program); err != nil {
		return nil, err
	}
	s := &Samples{Box: r.Box, Step: int(math.Ceil(math.Sqrt(float64(r.Box.Dx()*r.Box.Dy()) / float64(r.Most))))}
	size := r.Box.Size().Add(image.Pt(s.Step-1, s.Step-1)).Div(s.Step)
	lowerer := plan.NewLowerer()
	var roots []*plan.Node
	for _, expr := range r.Expressions {
		root, err := lowerToMap(lowerer, r.Program, expr)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
		s.Maps = append(s.Maps, ops.NewMap(size.X, size.Y))
	}
	working, err := r.Photo.Working(stream.InputOf(r.Program))
	if err != nil {
		return nil, err
	}
	columns := s.workingPixels(r.Box.Min.X, size.X, r.Photo.Size.X, working.Grid.Base.X)
	rows := s.workingPixels(r.Box.Min.Y, size.Y, r.Photo.Size.Y, working.Grid.Base.Y)
	machine := plan.Machine{Spread: true}
	err = machine.Cover(ctx, plan.NewTiling(roots), working, func(tile plan.Tile) { s.take(tile, columns, rows) })
	return s, err
}

// workingPixels returns, along one axis, the pixel of the working image that each of n samples lies in.
func (s *Samples) workingPixels(first, n, photoSide, workingSide int) []int {
	pixels := make([]int, n)
	for i := range pixels {
		pixels[i] = (2*(first+i*s.Step) + 1) * workingSide / (2 * photoSide)
	}
	return pixels
}

func (s *Samples) take(tile plan.Tile, columns, rows []int) {
	x0, _ := slices.BinarySearch(columns, tile.Box.Min.X)
	x1, _ := slices.BinarySearch(columns, tile.Box.Max.X)
	y0, _ := slices.BinarySearch(rows, tile.Box.Min.Y)
	y1, _ := slices.BinarySearch(rows, tile.Box.Max.Y)
	for i, m := range tile.Maps {
		for y := y0; y < y1; y++ {
			from, to := m.Row(rows[y]-tile.Origin.Y), s.Maps[i].Row(y)
			for x := x0; x < x1; x++ {
				to[x] = from[columns[x]-tile.Origin.X]
			}
		}
	}
}

// Near returns the sampled pixel that is at or just before one in the box, and each map's value there.
func (s *Samples) Near(pixel image.Point) (sampled image.Point, values []float64) {
	at := pixel.Sub(s.Box.Min).Div(s.Step)
	for _, m := range s.Maps {
		values = append(values, withoutNoise(m.At(at.X, at.Y)))
	}
	return s.Box.Min.Add(at.Mul(s.Step)), values
}

// Doubt returns an expression of how unsure an outliner is: 1 where the greatest
// chance of any class is a half, and 0 where it is 0 or 1.
func Doubt(p *lang.Program) *lang.Node {
	margin := lang.Call("|-|", lang.Call("*", lang.Num(2), p.Body), lang.Num(1))
	return lang.Call("max", lang.Num(0), lang.Call("-", lang.Num(1), margin))
}

// LeastSure returns the place of the photo whose mean [Doubt] is greatest. It passes over those that cannot be read.
func LeastSure(ctx context.Context, env Env, p *lang.Program, photos []stream.Photo) (int, error) {
	const samples = 1 << 16
	compiled, err := compile(env, p)
	if err != nil {
		return 0, err
	}
	job := stream.Job[float64]{Copies: 1, Extra: compiled.OutlineBytes}
	job.Do = func(ctx context.Context, _ int, photo stream.Photo) (float64, error) {
		whole := image.Rectangle{Max: photo.Size}
		s, err := SampleMaps(ctx, SampleRequest{p, photo, []*lang.Node{Doubt(p)}, whole, samples})
		if err != nil {
			return -1, err
		}
		return s.Maps[0].Mean(), nil
	}
	var doubts []float64
	failure := errors.New("there is no photo to choose from")
	for doubt, err := range stream.Each(ctx, env.Memory, slices.Values(photos), job) {
		if err != nil {
			doubt = -1
			failure = err
		}
		doubts = append(doubts, doubt)
	}
	if ctx.Err() != nil || len(doubts) == 0 || slices.Max(doubts) < 0 {
		return 0, failure
	}
	return slices.Index(doubts, slices.Max(doubts)), nil
}
