package stream

import (
	"context"
	"fmt"
	"slices"

	"dorsal/eval/plan"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/ops"
)

// WhyBlank says why a program's map of a photo is blank, if bands that it uses are constant there, or nearly so.
// Otherwise a blank would read as "nothing there". It returns "" if it knows no reason.
func WhyBlank(ctx context.Context, p *lang.Program, photo Photo) (string, error) {
	working, err := photo.Working(InputOf(p))
	if err != nil {
		return "", err
	}
	var names []string
	used := p.Mentions()
	for _, band := range lang.Bands() {
		if used[band.Name] {
			names = append(names, band.Name)
		}
	}
	names = append(names, p.Effective().Bands...)
	roots, err := plan.NewLowerer().LowerAll(p, lang.Symbols(names))
	if err != nil {
		return "", err
	}
	isConstant := make([]bool, len(roots))
	err = (&plan.Machine{Spread: true}).Run(ctx, plan.Compile(roots, []*plan.Node{plan.Photo()}), []plan.Value{working},
		func(root int, v plan.Value) { isConstant[root] = v.IsConstant() })
	var constant []string
	for i, name := range names {
		if isConstant[i] {
			constant = append(constant, name)
		}
	}
	if err != nil {
		return "", err
	}
	if len(constant) == 0 {
		return lowContrast(p, working.Image), nil
	}
	verb, grey := "is", ""
	if len(constant) > 1 {
		verb = "are"
	}
	if im := working.Image; slices.Equal(im.R, im.G) && slices.Equal(im.R, im.B) {
		grey = ", which is grey"
	}
	return fmt.Sprintf("the map is blank because %s, which %s uses, %s constant in this image%s",
		text.List(constant, "and"), p.Name, verb, grey), nil
}

func lowContrast(p *lang.Program, im *ops.Image) string {
	data := im.DataRange()
	if data.Span() == 0 || !ops.UsesLittle(data, im.Range()) {
		return ""
	}
	return fmt.Sprintf("the map is blank because %s sees too little contrast: the image uses only %s of its range %s",
		p.Name, briefly(data), briefly(im.Range()))
}
