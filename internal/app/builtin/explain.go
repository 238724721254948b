package builtin

import (
	"context"
	"fmt"
	"image"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxPanels bounds a diagram at what a large screen can show.
const maxPanels = 400

func (s *Session) explain(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return Explain(ctx, args.Value("program").(eval.Program).Program, look)
}

// Explain draws every step of what a program made of an image.
func Explain(ctx context.Context, p *lang.Program, look Look) (Picture, error) {
	working, err := look.Photo.Working(p.Size)
	if err != nil {
		return Picture{}, err
	}
	box := draw.PanelBox()
	e := explainer{program: p, lowerer: plan.NewLowerer(), drawn: map[string]*draw.Panel{},
		photo: &draw.Panel{Title: "image", Note: working.Grid.String(), Picture: draw.PhotoIn(working.Image, box)}}
	body, err := e.add(p.Body)
	if err != nil {
		return Picture{}, err
	}
	machine, steps := plan.Machine{Spread: true}, plan.Compile(e.roots, []*plan.Node{plan.Photo()})
	err = machine.Run(ctx, steps, []plan.Value{working}, func(root int, v plan.Value) {
		if panel := e.panels[root]; v.Pix == nil {
			panel.Note = formatNumber(v.Number)
		} else {
			panel.Picture, panel.Note = draw.MapIn(v.Map, box), rangeOf(v.Map)
		}
	})
	if err != nil {
		return Picture{}, err
	}
	saliency := &draw.Panel{Title: "saliency map", Note: rangeOf(look.Saliency), Picture: draw.MapIn(look.Saliency, box), Inputs: []*draw.Panel{body}}
	first := &Path{Fixations: look.Fixations(1, focus.Proto)}
	diagram := draw.Diagram(&draw.Panel{Title: "proto-object", Note: p.Name, Picture: first.overlay(look.Image(), box), Inputs: []*draw.Panel{saliency}})
	return Picture{
		Caption: text.Line(fmt.Sprintf("%s on %s, in %d steps", p.Name, look.Photo.Name, len(e.panels)+2)),
		Draw:    func(image.Point) image.Image { return diagram },
		Large:   true,
		bytes:   4 * int64(diagram.Bounds().Dx()*diagram.Bounds().Dy()),
	}, nil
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
	e.drawn[key], e.panels, e.roots = panel, append(e.panels, panel), append(e.roots, root)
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
