package report

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"dorsal/evolve"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/base/text"
)

// mostAncestors bounds the size of the chart's files.
const mostAncestors = 3000

// ancestryChart draws each ancestor of a run's winner at its generation and fitness, joined to its parents.
// It returns nil if the run kept no ancestry.
func ancestryChart(g study.Group, run *study.Run) *chart {
	if len(run.Ancestry) == 0 {
		return nil
	}
	caption := fmt.Sprintf("The ancestry of the winner: %s, each joined to its parents and marked by what made it. "+
		"The bold line follows the fitter parent", text.Count(len(run.Ancestry), "program"))
	drawn := run.Ancestry[max(0, len(run.Ancestry)-mostAncestors):]
	if len(drawn) < len(run.Ancestry) {
		caption += fmt.Sprintf(". Only the latest %d are drawn", len(drawn))
	}
	c := newChart(fileStem(g, "ancestry"), caption, "generation", "fitness")
	c.width = 2 * narrow
	c.height = 240
	byID := map[int]recipe.Birth{}
	for _, birth := range drawn {
		byID[birth.ID] = birth
	}
	var operators []string
	made := map[string]plotter.XYs{}
	thin := draw.LineStyle{Color: color.Gray{205}, Width: 0.4}
	for _, birth := range drawn {
		for _, parent := range parentsOf(birth, byID) {
			c.line("", thin, plotter.XYs{place(parent), place(birth)})
		}
		if made[birth.Operator] == nil {
			operators = append(operators, birth.Operator)
		}
		made[birth.Operator] = append(made[birth.Operator], place(birth))
	}
	winner := drawn[len(drawn)-1]
	c.line("", draw.LineStyle{Color: color.Gray{40}, Width: 1.3}, fitterLine(winner, byID))
	slices.Sort(operators)
	for _, operator := range operators {
		c.dots(short(operator), operatorMark(operator), made[operator])
	}
	ring := draw.GlyphStyle{Color: color.Black, Radius: 4.5, Shape: draw.RingGlyph{}}
	c.dots("winner", ring, plotter.XYs{place(winner)})
	c.frameGenerations()
	return c
}

func place(b recipe.Birth) plotter.XY { return plotter.XY{X: float64(b.Generation), Y: b.Fitness} }

// parentsOf returns those of a birth's parents that are drawn. Each is older, even if the run's file is damaged.
func parentsOf(b recipe.Birth, byID map[int]recipe.Birth) (parents []recipe.Birth) {
	for _, id := range b.Parents {
		if parent, ok := byID[id]; ok && id < b.ID {
			parents = append(parents, parent)
		}
	}
	return parents
}

// fitterLine returns the way from a birth back through the fitter parent of each.
func fitterLine(b recipe.Birth, byID map[int]recipe.Birth) (line plotter.XYs) {
	for {
		line = append(line, place(b))
		parents := parentsOf(b, byID)
		if parents == nil {
			return line
		}
		b = slices.MaxFunc(parents, func(x, y recipe.Birth) int { return cmp.Compare(x.Fitness, y.Fitness) })
	}
}

// operatorMark gives an operator the same mark in every chart. Its shape tells it apart in print too.
func operatorMark(operator string) draw.GlyphStyle {
	mark := func(c color.Color, shape draw.GlyphDrawer) draw.GlyphStyle {
		return draw.GlyphStyle{Color: c, Radius: 2.2, Shape: shape}
	}
	switch operator {
	case evolve.ByChromosomeCrossover:
		return mark(colour(0), draw.CircleGlyph{})
	case evolve.ByGeneCrossover:
		return mark(colour(1), draw.BoxGlyph{})
	case evolve.ByChromosomeMutation:
		return mark(colour(2), draw.CrossGlyph{})
	case evolve.ByGeneMutation:
		return mark(colour(3), draw.PyramidGlyph{})
	case evolve.ByCopying:
		return mark(color.Gray{110}, draw.PlusGlyph{})
	}
	return mark(color.Gray{110}, draw.SquareGlyph{})
}
