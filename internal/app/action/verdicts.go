package action

import (
	"cmp"
	"fmt"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// addVerdicts says in words what was decided at each place, once the points are known.
func (p *Points) addVerdicts(program *lang.Program) {
	verdict := p.finderVerdict
	if program.IsOutliner() {
		verdict = p.outlinerVerdict
	}
	for i, place := range p.Places {
		p.Places[i].Verdict = fmt.Sprintf("At %s: %s", place.position(), verdict(program, i))
	}
}

func (p Place) position() string { return fmt.Sprintf("%d,%d", p.pixel().X, p.pixel().Y) }

func (p *Points) finderVerdict(program *lang.Program, i int) string {
	place := p.Places[i]
	sum := p.Sums[0]
	switch {
	case place.Kind == Found:
		return fmt.Sprintf("found, with a confidence of %s.", text.Percent(*place.Confidence))
	case place.Kind == Fixation:
		return fmt.Sprintf("look number %d.", i+1)
	case program.Calibration == nil:
		return fmt.Sprintf("the sum is %.3g.", sum.Totals[i]) + p.shortfall(sum, i)
	case place.within != nil:
		return fmt.Sprintf("inside the box of what was found at %s.", place.within.position())
	case sum.Chances[i] >= program.Calibration.Threshold:
		return "the sum is high enough, but this is no peak of its own: it counts with a higher place nearby."
	}
	return p.miss(sum, i, "chance", program.Calibration.Threshold)
}

func (p *Points) outlinerVerdict(_ *lang.Program, i int) string {
	place := p.Places[i]
	switch {
	case place.Kind == Found:
		confidence := text.Percent(*place.Confidence)
		return fmt.Sprintf("in an object of class %s, with a confidence of %s.", place.Class, confidence)
	case place.within != nil:
		return fmt.Sprintf("in the object of class %s around %s.", place.within.Class, place.within.position())
	}
	outputs := slices.DeleteFunc(slices.Clone(p.Sums), func(s SumPoints) bool { return s.Class == "" })
	likeliest := slices.MaxFunc(outputs, func(a, b SumPoints) int { return cmp.Compare(a.Chances[i], b.Chances[i]) })
	if lists.Sum(lists.Map(outputs, func(s SumPoints) float64 { return s.Chances[i] })) > 0.5 {
		return fmt.Sprintf("class %s by its points, but its object was dropped, as too small, "+
			"not confident enough, or with no core.", likeliest.Class)
	}
	return p.miss(likeliest, i, "chance of class "+likeliest.Class, 0.5)
}

// miss says by how much a place has failed, and mostly why.
func (p *Points) miss(sum SumPoints, place int, chance string, needed float64) string {
	verdict := "not found"
	if p.Places[place].Kind == NearMiss {
		verdict = "the nearest miss"
	}
	return fmt.Sprintf("%s. Its %s is %s, and %s is needed.%s",
		verdict, chance, text.Percent(sum.Chances[place]), text.Percent(needed), p.shortfall(sum, place))
}

// shortfall names the term in which a place is furthest behind the first place that the sum has won,
// or with no such place, behind the term's best in the photo.
func (p *Points) shortfall(sum SumPoints, place int) string {
	rival := slices.IndexFunc(p.Places, func(other Place) bool {
		return other.Kind == Fixation || other.Kind == Found && other.Class == sum.Class
	})
	worst := -1
	gap := 0.005 // less would be printed as nothing
	for i, t := range sum.Terms {
		best := t.most
		if rival >= 0 {
			best = t.Points[rival]
		}
		if best-t.Points[place] > gap {
			worst = i
			gap = best - t.Points[place]
		}
	}
	if worst < 0 {
		return ""
	}
	than := "the photo's best"
	if rival >= 0 {
		than = "place " + p.Places[rival].Label
	}
	return fmt.Sprintf(" It loses most in row %d, with %.2f points fewer than %s.", sum.firstRow+worst, gap, than)
}
