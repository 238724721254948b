package scorecard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/portable"
	"dorsal/internal/formula"
	"dorsal/lang"
)

// newProgram returns a program that has no trees yet.
func (c Config) newProgram() *lang.Program {
	return &lang.Program{Name: c.Name, Size: c.Size, Range: c.Range, Sets: c.Sets, Uses: c.Uses, Bands: c.Bands}
}

// polished returns a card as a script will have it: with round thresholds, weights that
// suit them, points for a lone ramp and not against its opposite, and the greatest worth first.
func (t *trainer) polished(c card) fitted {
	c = c.rounded()
	c.Weights = slices.Clone(c.Weights)
	for j, r := range c.rules {
		if w := c.Weights[1+j]; len(r) == 1 && !r[0].linear && w < 0 {
			r[0] = r[0].reversed()
			c.Weights[0] += w
			c.Weights[1+j] = -w
		}
	}
	return t.byWorth(t.fit(c, 12))
}

// rounded returns the card with round thresholds, and the same weights.
func (c card) rounded() card {
	c.rules = lists.Map(c.rules, func(r rule) rule { return lists.Map(r, factor.rounded) })
	return c
}

// rounded keeps the digits of a ramp's ends that tell within a tenth of its width.
func (f factor) rounded() factor {
	if f.linear {
		return f
	}
	unit, decimals := 1.0, 0
	for ; unit > math.Abs(f.to-f.from)/6 && decimals < 12; decimals++ {
		unit /= 10
	}
	f.from = roundTo(f.from, decimals)
	f.to = roundTo(f.to, decimals)
	return f
}

func roundTo(v float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', decimals, 64), 64)
	return rounded + 0 // which turns −0 into 0
}

// byWorth returns the card with the rules that it would miss most first.
func (t *trainer) byWorth(f fitted) fitted {
	order := make([]int, len(f.rules))
	worths := make([]float64, len(f.rules))
	for j := range order {
		order[j] = j
		_, worths[j] = f.Drop(j)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worths[b], worths[a]) })
	sorted := fitted{Fit: f.Fit}
	sorted.Weights = []float64{f.Weights[0]}
	for _, j := range order {
		sorted.rules = append(sorted.rules, f.rules[j])
		sorted.columns = append(sorted.columns, f.columns[j])
		sorted.Weights = append(sorted.Weights, f.Weights[1+j])
	}
	return t.refit(sorted.rules, sorted.columns, sorted.Model, 0)
}

// worths returns for each rule a sentence on how much worse the others do without it,
// even with new weights, as a share of the sum of those rises.
func (t *trainer) worths(f fitted) []string {
	rises := make([]float64, len(f.rules))
	for j := range rises {
		rises[j] = max(t.without(f, j, 4).Objective-f.Objective, 1e-9)
	}
	total := lists.Sum(rises)
	return lists.Map(rises, func(rise float64) string { return fmt.Sprintf("Worth %.0f%%.", 100*rise/total) })
}

// sum returns a card with its weights rounded. Its terms hold views.
func (c card) sum() formula.Sum {
	sum := formula.Sum{Bias: c.Weights[0]}
	for j, r := range c.rules {
		term := formula.Term{Weight: roundTo(c.Weights[1+j], 1)}
		if math.Abs(term.Weight) < 1 {
			term.Weight = portable.Round(c.Weights[1+j], 2)
		}
		for _, f := range r {
			if !f.linear {
				term.Factors = append(term.Factors, lang.Call("ramp", f.Node, lang.Num(f.from), lang.Num(f.to)))
				continue
			}
			// A linear factor is its rule's only one, so its scale moves into the weight and the bias.
			term.Weight = portable.Round(c.Weights[1+j]/(f.to-f.from), 3)
			sum.Bias -= float64(term.Weight * f.from)
			term.Factors = []*lang.Node{f.Node}
			if f.Head() == "*" {
				term.Factors = f.Args()
			}
		}
		sum.Terms = append(sum.Terms, term)
	}
	return sum
}

// withTrees returns an expression with a terminal in place of each view, and adds the trees that these name.
func withTrees(n *lang.Node, trees *[]lang.Tree, terminal func(view *lang.Node, dimension string) string) *lang.Node {
	return withViews(n, func(view *lang.Node) *lang.Node {
		body := view.Items[1]
		if name := terminal(view, ""); name != "" {
			return lang.Sym(name)
		}
		i := slices.IndexFunc(*trees, func(t lang.Tree) bool { return !lang.IsPixelTree(t.Name) && t.Body.Equal(body) })
		if i < 0 {
			i = len(*trees)
			*trees = append(*trees, lang.Tree{Name: fmt.Sprint(lang.TreePrefix, i+1), Body: body})
		}
		dimension, _ := lang.Dimension((*trees)[i].Name)
		return lang.Sym(terminal(view, dimension))
	})
}

// withWorths returns a program with a sentence on each term. worths are by tree.
func withWorths(p *lang.Program, worths map[string][]string) *lang.Program {
	return formula.Annotate(p, func(tree string, term int) string {
		if own := worths[tree]; len(own) > 1 {
			return own[term]
		}
		return ""
	})
}
