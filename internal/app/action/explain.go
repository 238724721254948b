package action

import (
	"context"
	"fmt"
	"image"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxPanels bounds a diagram at what a large screen can show.
const maxPanels = 400

// An Explanation is a diagram of every step from band to proto-object.
type Explanation struct {
	Program, Photo string // their names
	Steps          int
	Diagram        image.Image
}

// Explain draws every step of what a program makes of a photo.
func Explain(ctx context.Context, r LookRequest) (*Explanation, error) {
	look, err := LookAt(ctx, r)
	if err != nil {
		return nil, err
	}
	return explain(ctx, r.Program.Program, look)
}

func explain(ctx context.Context, p *lang.Program, look *Look) (*Explanation, error) {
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
	return &Explanation{p.Name, look.Photo.Name, len(e.panels) + 2, draw.Diagram(last)}, nil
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
