package report

import (
	"dorsal/internal/formula"
	"dorsal/lang"
)

// sentences returns a line for each term of a weighted sum, and none for a program that reads better as mathematics.
func sentences(p *lang.Program) (lines []string) {
	if !formula.IsWeightedSum(p) {
		return nil
	}
	for _, tree := range formula.Sums(p) {
		sum := formula.Read(p, tree.Body)
		if p.IsOutliner() {
			lines = append(lines, "For "+formula.Title(p, tree.Name)+", from "+formula.Points(sum.Bias)+":")
		}
		for _, term := range sum.Terms {
			lines = append(lines, formula.Sentence(p, term))
		}
	}
	return lines
}
