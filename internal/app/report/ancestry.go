package report

import (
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

// ancestryChart draws every ancestor of a run's winner at its generation and fitness, joined to its parents.
// It returns nil if the run kept no ancestry.
func ancestryChart(g study.Group, run *study.Run) *chart {
	if len(run.Ancestry) == 0 {
		return nil
	}
	caption := fmt.Sprintf("The ancestry of the winner: %s, each joined to its parents and marked by what made it. "+
		"The bold line follows the fitter parent", text.Count(len(run.Ancestry), "program"))
	c := newChart(fileStem(g, "ancestry"), caption, "generation", "fitness")
	c.width = 2 * narrow
	c.height = 240
	byID := map[int]recipe.Birth{}
	for _, birth := range run.Ancestry {
		byID[birth.ID] = birth
	}
	var operators []string
	made := map[string]plotter.XYs{}
	thin := draw.LineStyle{Color: color.Gray{205}, Width: 0.4}
	for _, birth := range run.Ancestry {
		for _, parent := range birth.Parents {
			c.line("", thin, plotter.XYs{place(byID[parent]), place(birth)})
		}
		if made[birth.Operator] == nil {
			operators = append(operators, birth.Operator)
		}
		made[birth.Operator] = append(made[birth.Operator], place(birth))
	}
	winner := run.Ancestry[len(run.Ancestry)-1]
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

// fitterLine returns the way from a birth back through the fitter parent of each.
func fitterLine(b recipe.Birth, byID map[int]recipe.Birth) plotter.XYs {
	line := plotter.XYs{place(b)}
	for len(b.Parents) > 0 {
		first, last := byID[b.Parents[0]], byID[b.Parents[len(b.Parents)-1]]
		if first.Generation >= b.Generation || last.Generation >= b.Generation {
			break // the run's file is damaged
		}
		b = first
		if last.Fitness > first.Fitness {
			b = last
		}
		line = append(line, place(b))
	}
	return line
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
