package action

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/text"
	"dorsal/internal/formula"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxPanels bounds a diagram at what a large screen can show.
const maxPanels = 400

// The views that explain offers.
const (
	PointsView = "points" // a row for each term of a weighted sum
	StepsView  = "steps"  // a diagram of every step from band to proto-object
)

// ExplainOptions say what is to be explained.
type ExplainOptions struct {
	View string // "" for the one that suits the program
	At   string // a place to explain too, as [ParsePlace] reads it; "" for none
}

// An ExplainRequest asks why a program makes of a photo what it does.
type ExplainRequest struct {
	LookRequest
	ExplainOptions
}

// An Explanation is a page of points, or a diagram of steps.
type Explanation struct {
	Program, Photo string // their names
	Picture        image.Image
	Points         *Points // nil for a diagram
	Steps          int     // of a diagram
}

// ParsePlace reads "X,Y", and returns the pixel in which that lies.
func ParsePlace(written string) (image.Point, error) {
	first, second, _ := strings.Cut(written, ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errX != nil || errY != nil || !(math.Abs(x) <= ops.MaxPixels && math.Abs(y) <= ops.MaxPixels) {
		return image.Point{}, fmt.Errorf("a place is written X,Y in pixels, such as 120,45; not %q", written)
	}
	return image.Pt(int(math.Floor(x+0.5)), int(math.Floor(y+0.5))), nil
}

// ViewOf returns the view that the options ask for, or else the one that suits a program.
func (o ExplainOptions) ViewOf(p *lang.Program) string {
	switch {
	case o.View != "":
		return o.View
	case o.At != "" || formula.IsWeightedSum(p):
		return PointsView
	}
	return StepsView
}

// Explain shows how a program comes to its answer on a photo.
func Explain(ctx context.Context, r ExplainRequest) (*Explanation, error) {
	look, err := LookAt(ctx, r.LookRequest)
	if err != nil {
		return nil, err
	}
	return explain(ctx, r.Program.Program, look, r.ExplainOptions)
}

func explain(ctx context.Context, p *lang.Program, look *Look, o ExplainOptions) (*Explanation, error) {
	if o.ViewOf(p) == StepsView {
		if o.At != "" {
			return nil, errors.New("the diagram of steps is of the whole photo: a place goes with the view of points")
		}
		return explainSteps(ctx, p, look)
	}
	var at *image.Point
	if o.At != "" {
		place, err := ParsePlace(o.At)
		if err != nil {
			return nil, err
		}
		at = &place
	}
	points, err := countPoints(ctx, p, look, at)
	if err != nil {
		return nil, err
	}
	page := points.draw(look.Image.ForDisplay())
	return &Explanation{Program: p.Name, Photo: look.Photo.Name, Picture: page, Points: points}, nil
}

func explainSteps(ctx context.Context, p *lang.Program, look *Look) (*Explanation, error) {
	working, err := look.Photo.Working(stream.InputOf(p))
	if err != nil {
		return nil, err
	}
	box := draw.PanelBox()
	e := explainer{
		program: p,
		lowerer: plan.NewLowerer(),
		photo:   &draw.Panel{Title: "image", Note: working.Grid.String(), Picture: draw.PhotoIn(working.Image, box)},
		drawn:   map[string]*draw.Panel{},
	}
	body, err := e.add(p.Body)
	if err != nil {
		return nil, err
	}
	machine := plan.Machine{Spread: true}
	steps := plan.Compile(e.roots, []*plan.Node{plan.Photo()})
	err = machine.Run(ctx, steps, []plan.Value{working}, func(root int, v plan.Value) {
		panel := e.panels[root]
		if v.Pix == nil {
			panel.Note = text.Number(v.Number)
			return
		}
		panel.Picture = draw.MapIn(v.Map, box)
		panel.Note = rangeOf(v.Map)
	})
	if err != nil {
		return nil, err
	}
	first := ScanPath{Photo: look.Photo, Fixations: look.Fixations(1, focus.Proto)}
	overlay, err := first.Overlay(box)
	if err != nil {
		return nil, err
	}
	saliency := &draw.Panel{
		Title: "saliency map", Note: rangeOf(look.Saliency),
		Picture: draw.MapIn(look.Saliency, box), Inputs: []*draw.Panel{body},
	}
	last := &draw.Panel{Title: "proto-object", Note: p.Name, Picture: overlay, Inputs: []*draw.Panel{saliency}}
	diagram := draw.Diagram(last)
	return &Explanation{Program: p.Name, Photo: look.Photo.Name, Picture: diagram, Steps: len(e.panels) + 2}, nil
}

func rangeOf(m ops.Map) string {
	lo, hi := m.Range()
	return fmt.Sprintf("%.3g to %.3g", lo, hi)
}

// An explainer makes a panel for each distinct subtree.
type explainer struct {
	program *lang.Program
	lowerer *plan.Lowerer
	photo   *draw.Panel
	drawn   map[string]*draw.Panel
	panels  []*draw.Panel
	roots   []*plan.Node // what each panel shows
}

func (e *explainer) add(n *lang.Node) (*draw.Panel, error) {
	key := n.String()
	if panel := e.drawn[key]; panel != nil {
		return panel, nil
	}
	if len(e.panels) == maxPanels {
		return nil, fmt.Errorf("%s has more than the %d steps that one picture can hold", e.program.Name, maxPanels)
	}
	root, err := e.lowerer.Lower(e.program, n)
	if err != nil {
		return nil, err
	}
	title, inputs := e.program.Step(n)
	panel := &draw.Panel{Title: title}
	e.drawn[key] = panel
	e.panels = append(e.panels, panel)
	e.roots = append(e.roots, root)
	for _, input := range inputs {
		from, err := e.add(input)
		if err != nil {
			return nil, err
		}
		panel.Inputs = append(panel.Inputs, from)
	}
	if len(inputs) == 0 && !root.IsNumber() {
		panel.Inputs = []*draw.Panel{e.photo}
	}
	return panel, nil
}
