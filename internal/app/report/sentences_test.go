package report

import (
	"slices"
	"testing"

	"dorsal/examples"
	"dorsal/lang"
)

func TestOnlyAWeightedSumIsPutInSentences(t *testing.T) {
	rule := lang.Call("ramp", lang.Sym("I_r"), lang.Num(0), lang.Num(1))
	sum := &lang.Program{Body: lang.Call("*", lang.Num(2), rule)}
	if got := sentences(sum); !slices.Equal(got, []string{"+2 where red is high (0 to 1)"}) {
		t.Errorf("got %q", got)
	}
	if got := sentences(examples.Library{}.Find("ADS_C14").Program); got != nil {
		t.Errorf("a published program gives %q", got)
	}
}
