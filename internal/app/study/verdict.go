package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
)

// A Verdict says whether the difference in a [Comparison] is real.
type Verdict string

const (
	Real        Verdict = "yes"                  // neither the seeds nor the photos explain it
	ThesePhotos Verdict = "only on these photos" // the seeds do not explain it, but other photos could reverse it
	NotShown    Verdict = "not shown"            // the seeds could explain it
	TooFewRuns  Verdict = "too few runs"         // no outcome of so few could have passed
)

// significance is the chance that a family of comparisons with no real difference is said to have one.
const significance = 0.05

// judge gives the verdicts on a family of comparisons, by Holm's correction for their number.
func judge(family []Comparison) []Comparison {
	byP := make([]*Comparison, len(family))
	for i := range family {
		byP[i] = &family[i]
	}
	slices.SortStableFunc(byP, func(a, b *Comparison) int { return cmp.Compare(a.P, b.P) })
	corrected := 0.0
	for i, c := range byP {
		corrected = max(corrected, min(c.P*float64(len(family)-i), 1))
		c.CorrectedP = corrected
		favoursA := c.Wins > 0.5
		switch {
		case corrected > significance && isTooFew(c.runsA, c.runsB, len(family)):
			c.Verdict = TooFewRuns
		case corrected > significance:
			c.Verdict = NotShown
		case favoursA && c.High < 0, !favoursA && c.Low > 0:
			c.Verdict = Real
		default:
			c.Verdict = ThesePhotos
		}
	}
	return family
}

// isTooFew reports whether a test could not pass in a family even if every run were on one side.
// runsB is 0 for a model.
func isTooFew(runsA, runsB, family int) bool {
	outcomes := math.Exp2(float64(runsA))
	if runsB > 0 {
		outcomes = combin.GeneralizedBinomial(float64(runsA+runsB), float64(runsA))
	}
	const slack = 1e-9 // for the rounding of the binomial
	return 2/outcomes*float64(family) > significance+slack
}

// Answer says in a sentence whether the recipes differ, or with one
// recipe whether it differs from the trained model. It is "" if there is nothing to compare.
func Answer(comparisons []Comparison) string {
	family := slices.DeleteFunc(slices.Clone(comparisons), func(c Comparison) bool { return c.runsB == 0 })
	if len(family) == 0 {
		family = comparisons
	}
	with := func(v Verdict) []Comparison {
		return slices.DeleteFunc(slices.Clone(family), func(c Comparison) bool { return c.Verdict != v })
	}
	real, local, few := with(Real), with(ThesePhotos), with(TooFewRuns)
	switch {
	case len(family) == 0:
		return ""
	case len(real) == len(family):
		return "Yes: " + wins(real) + ", by more than the luck of the seeds or of the photos explains."
	case len(real) > 0:
		return "Yes: " + wins(real) + ", by more than the luck of the seeds or of the photos explains, " +
			"but no other difference passes both tests."
	case len(local) > 0:
		return "Only on these photos: " + wins(local) + ", by more than the luck of the seeds explains, " +
			"but other photos could reverse that."
	case len(few) > 0:
		return fmt.Sprintf("The runs are too few to tell: it takes at least %d of each recipe, and %s.",
			leastRuns(few[0], len(family)), fewest(few))
	}
	return fmt.Sprintf("No difference is shown: the luck of the seeds could explain what is seen, "+
		"so any real difference is too small for %s to tell.", text.Count(family[0].runsA, "run"))
}

// wins names the better of each pair: "a is better than b and c, and d than b".
func wins(comparisons []Comparison) string {
	var winners []string
	losers := map[string][]string{}
	for _, c := range comparisons {
		winner, loser := c.A, c.B
		if c.Wins < 0.5 {
			winner, loser = loser, winner
		}
		if losers[winner] == nil {
			winners = append(winners, winner)
		}
		losers[winner] = append(losers[winner], loser)
	}
	return strings.Join(lists.Map(winners, func(winner string) string {
		return winner + " is better than " + text.List(losers[winner], "and")
	}), ", and ")
}

// leastRuns returns the fewest of each recipe with which a comparison like c can pass.
func leastRuns(c Comparison, family int) int {
	runs := 1
	for isTooFew(runs, runs*min(c.runsB, 1), family) {
		runs++
	}
	return runs
}

// fewest names the recipe with the fewest runs.
func fewest(comparisons []Comparison) string {
	name, runs := "", MaxRuns+1
	for _, c := range comparisons {
		if c.runsA < runs {
			name, runs = c.A, c.runsA
		}
		if c.runsB > 0 && c.runsB < runs {
			name, runs = c.B, c.runsB
		}
	}
	return fmt.Sprintf("%s has %d", name, runs)
}
