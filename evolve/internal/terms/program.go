package terms

import (
	"cmp"
	"fmt"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/portable"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// weightDigits is how many significant digits of a weight a script keeps.
const weightDigits = 3

// program writes a formula out, with its weights rounded. Its EFI plus shift is the formula's log-odds.
func (s *Search) program(f formula) (p *lang.Program, shift float64) {
	p = &lang.Program{
		Name: s.Name, Size: s.Size, Range: s.Range, Sets: s.Sets, Uses: s.Uses, Bands: s.context.Bands,
		Body: lang.Sym("CM_Int"),
	}
	var summands []*lang.Node
	p.Trees, summands = assemble(f.terms())
	shift = f.Weights[0]
	for j, n := range summands {
		scale := f.features[j].scale
		factors := []*lang.Node{n}
		weight := portable.Round(f.Weights[1+j]/scale.Spread, weightDigits)
		shift -= float64(weight * scale.Mean)
		if n.Head() == "*" {
			factors = n.Args()
		}
		summands[j] = lang.Call("*", append([]*lang.Node{lang.Num(weight)}, factors...)...)
		p.Body = summands[j]
	}
	if len(summands) > 1 {
		p.Body = lang.Call("+", summands...)
	}
	return p, shift
}

// Programs returns each learner's program, that which trains on all photos first,
// and its fitness on them: 20 less its mean false looks.
func (s *Search) Programs() (programs []*lang.Program, fitness []float64) {
	for _, f := range s.formulas {
		p, _ := s.program(f)
		scores := s.scores(func(int) formula { return f }, score.DiskSearch)
		programs = append(programs, p)
		fitness = append(fitness, focus.Attempts-scores.FalseDetections)
	}
	return programs, fitness
}

// Best returns the program so far.
func (s *Search) Best() *lang.Program {
	p, _ := s.program(s.formulas[0])
	return p
}

// Training scores the program so far on the photos that it is trained on.
func (s *Search) Training(wanted score.Measures) score.Scores {
	return s.scores(func(int) formula { return s.formulas[0] }, wanted)
}

// logOdds returns a formula's map of one example.
func (s *Search) logOdds(f formula, example int) ops.Map {
	frame := s.examples[example].frame
	m := ops.NewMap(frame.Columns(), frame.Rows())
	f.Sum(m.Pix, f.columns(), s.problem.Photos[example].First)
	return m
}

// scores measures the formula that each item with a target is given.
func (s *Search) scores(formulaOf func(item int) formula, wanted score.Measures) score.Scores {
	var evaluator score.Evaluator
	outcomes := make([]score.Outcome, len(s.Train.Items))
	for i := range outcomes {
		e := s.examples[i]
		outcomes[i] = evaluator.Outcome(s.logOdds(formulaOf(i), i), e.frame, e.target, wanted)
	}
	return score.Summarise(s.Name, outcomes)
}

// A Result is what a search has found so far.
type Result struct {
	Program  *lang.Program
	Front    []*lang.Program // with one term, with two, and so on
	Estimate *score.Scores   // of each photo under a formula that was not trained on it; see [Search.CrossValidate]
	Found    int             // the generation that gave the program its terms
}

// Result calibrates the program, weighs its terms, and prunes it into the front.
func (s *Search) Result() *Result {
	l := s.learners[0]
	f := byWorth(l.refit(s.formulas[0].features, s.formulas[0].Model, 20), l)
	r := &Result{Found: s.found, Estimate: s.CrossValidate(score.All)}
	var shift float64
	r.Program, shift = s.program(f)
	if len(f.features) == 0 {
		return r
	}
	calibration := s.calibrate(0)
	calibration.Bias = float64(int64(float64(100*(calibration.Bias+float64(calibration.Gain*shift))))) / 100
	for r.Front = []*lang.Program{s.annotated(f)}; len(f.features) > 1; {
		last := len(f.features) - 1
		rest, _ := f.Drop(last)
		f = byWorth(l.refit(f.features[:last], rest, 8), l)
		r.Front = append(r.Front, s.annotated(f))
	}
	r.Program = r.Front[0]
	r.Program.Calibrate(calibration)
	slices.Reverse(r.Front)
	return r
}

// byWorth returns the formula with the terms that it would miss most first.
func byWorth(f formula, l *learner) formula {
	order, costs := make([]int, len(f.features)), make([]float64, len(f.features))
	for j := range order {
		order[j] = j
		_, costs[j] = f.Drop(j)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	sorted := formula{features: make([]*feature, len(order))}
	sorted.Weights, sorted.Offsets = slices.Clone(f.Weights), f.Offsets
	for to, from := range order {
		sorted.features[to], sorted.Weights[1+to] = f.features[from], f.Weights[1+from]
	}
	return l.refit(sorted.features, sorted.Model, 0)
}

// annotated returns the formula's program, with a note beside each term
// of how much worse the other terms do on the training photos, even with new weights.
func (s *Search) annotated(f formula) *lang.Program {
	p, _ := s.program(f)
	if len(f.features) == 1 {
		return p
	}
	looks := func(f formula) float64 {
		return s.scores(func(int) formula { return f }, score.DiskSearch).FalseDetections
	}
	whole := looks(f)
	summands := slices.Clone(p.Body.Args())
	for j := range summands {
		rest, cost := f.Drop(j)
		without := formula{features: slices.Delete(slices.Clone(f.features), j, j+1), Fit: fit.Fit{Model: rest}}
		const form = "; without it: loss %+.0f%%, false looks %+.2f"
		note := fmt.Sprintf(form, 100*cost/f.Objective, looks(without)-whole)
		summands[j] = summands[j].Commented(lang.Comments{Beside: note})
	}
	p.Body = lang.Call("+", summands...)
	return p
}
