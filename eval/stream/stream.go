// Package stream runs programs on images: from the working size, through the
// dorsal stream or a model's expression, to a saliency map and its scan path.
package stream

import (
	"context"
	"image"
	"sync"

	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A Stream is a program made ready to run. It is safe for concurrent use.
type Stream struct {
	Program  *lang.Program
	plan     *plan.Plan // nil for an outliner
	outliner *outliner  // nil for any other program
	scratch  *sync.Pool
}

// A scratch is the memory that one image needs, kept for the next.
type scratch struct {
	machine plan.Machine
	resizer ops.Resizer
}

// Compile prepares a program that has passed the checker.
func Compile(p *lang.Program) (*Stream, error) {
	if p.IsOutliner() {
		return compileOutliner(p)
	}
	body, err := plan.NewLowerer().Lower(p, p.Body)
	if err != nil {
		return nil, err
	}
	return newStream(p, body), nil
}

// OfMap returns the stream that gives one map, which covers the image, whatever the image shows.
func OfMap(m plan.Value) *Stream {
	p := &lang.Program{Name: "map", Size: lang.DefaultSize, Body: lang.Group()}
	body := plan.Input(m)
	if m.Grid.Level == ops.CellLevel {
		p.Size = max(m.Grid.Base.X, m.Grid.Base.Y) // so that its cells stay the cells
	}
	return newStream(p, body)
}

func newStream(p *lang.Program, body *plan.Node) *Stream {
	photo := plan.Photo()
	roots := []*plan.Node{body, plan.Cells(body, photo)}
	return &Stream{Program: p, plan: plan.Compile(roots, []*plan.Node{photo}), scratch: new(sync.Pool)}
}

// Attention is what a program makes of one image.
type Attention struct {
	Size     image.Point // of the image
	Frame    focus.Frame
	Raw      plan.Value // the program's body, on whatever grid it lies
	Saliency ops.Map    // on the cells, in 0..1

	program      *lang.Program
	unstretched  ops.Map
	segmentation *detect.Segmentation // an outliner's
}

// Attend runs the program on an image, on every core.
func (s *Stream) Attend(ctx context.Context, photo Photo) (*Attention, error) {
	if s.outliner != nil {
		return s.attendOutliner(ctx, photo)
	}
	b := s.takeScratch()
	defer s.scratch.Put(b)
	working, err := photo.working(InputOf(s.Program), &b.resizer)
	if err != nil {
		return nil, err
	}
	results, err := b.machine.Collect(ctx, s.plan, []plan.Value{working})
	if err != nil {
		return nil, err
	}
	return s.newAttention(photo, results[0], results[1].Map), nil
}

func (s *Stream) takeScratch() *scratch {
	if b, ok := s.scratch.Get().(*scratch); ok {
		return b
	}
	return &scratch{machine: plan.Machine{Spread: true}}
}

func (s *Stream) newAttention(photo Photo, raw plan.Value, cells ops.Map) *Attention {
	a := &Attention{
		Size:        photo.Size,
		Frame:       photo.Frame(s.Program.Size),
		Raw:         raw,
		Saliency:    ops.NewMap(cells.W, cells.H),
		program:     s.Program,
		unstretched: cells,
	}
	ops.Stretch(a.Saliency, cells)
	return a
}

// Cells returns the saliency map on its grid.
func (a *Attention) Cells() plan.Value {
	return plan.Value{Map: a.Saliency, Grid: plan.Grid{Base: image.Pt(a.Frame.W, a.Frame.H), Level: ops.CellLevel}}
}

// Unstretched returns the program's own values on the cells, which its calibration is for.
func (a *Attention) Unstretched() ops.Map { return a.unstretched }

// Map returns the saliency at the image's own size, in 0..1. A model's keeps the detail that is finer than the cells.
// An outliner's is the greatest chance of any class, which is not stretched.
func (a *Attention) Map() ops.Map {
	src := a.Raw
	if a.segmentation == nil {
		src.Map = ops.NewMap(src.W, src.H)
		ops.Stretch(src.Map, a.Raw.Map)
	}
	return src.Covering(a.Size)
}

// Confidence returns the chance of a target at each of the image's pixels. It means the same in every image.
func (a *Attention) Confidence() (ops.Map, error) {
	if err := detect.Check(a.program); err != nil {
		return ops.Map{}, err
	}
	if a.segmentation != nil {
		return a.Map(), nil
	}
	cells := a.Cells()
	cells.Map = ops.NewMap(cells.W, cells.H)
	for i, height := range a.unstretched.Pix {
		cells.Pix[i] = float32(detect.Confidence(a.program.Calibration, height))
	}
	return cells.Covering(a.Size), nil
}

// A Fixation is one step of a scan path, in the image's own pixels, whose centres are whole numbers.
type Fixation struct {
	X, Y       float64
	Saliency   float32           // in 0..1 within this image
	Confidence *float64          // in 0..1, alike in every image; nil if the program has no calibration
	Box        image.Rectangle   // around the focus
	Region     []image.Rectangle // the cells of the focus
	Class      string            // "" unless it is an outliner's object
}

// Fixations returns the first n steps of the scan path. There are fewer if nothing salient is left.
func (a *Attention) Fixations(n int, kind focus.Kind) (path []Fixation) {
	for step := range focus.NewScanner(a.Frame).Path(a.Saliency, kind) {
		if len(path) >= n {
			break
		}
		f := Fixation{Saliency: step.Saliency}
		if c := a.program.Calibration; c != nil {
			f.Confidence = new(detect.Confidence(c, a.unstretched.Pix[step.Winner]))
		}
		f.X, f.Y = a.Frame.Point(step.Winner, a.Size)
		for _, cell := range step.Cells {
			box := a.Frame.Box(cell, a.Size)
			f.Box = f.Box.Union(box)
			f.Region = append(f.Region, box)
		}
		path = append(path, f)
	}
	return path
}
