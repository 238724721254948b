package scorecard

import (
	"testing"

	"dorsal/lang"
)

func TestARepeatedRuleIsDropped(t *testing.T) {
	o := must(newOutliner(t.Context(), outlinerConfig(cellsOf(1, 2)), nil))
	ramp := func(band string, from, to float64) rule {
		return rule{{measurement: newMeasurement(newView(lang.Sym(band), 1)), from: from, to: to}}
	}
	rules := must(o.measured(t.Context(), []rule{ramp("I_r", 0.4, 0.6), ramp("I_b", 0.4, 0.6), ramp("I_r", 0.35, 0.65)}))
	l := o.learners[0]
	l.rules = rules
	l.Model = l.With().With().With()
	kept := l.withoutRepeats(l.fit(l.card, 5)).rules
	if len(kept) != 2 || kept[0][0].text == kept[1][0].text {
		t.Errorf("kept %v", kept)
	}
}
