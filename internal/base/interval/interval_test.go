package interval

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]Range{"0:4095": {0, 4095}, "-1.5: 1e-7": {-1.5, 1e-7}} {
		got, err := Parse(text)
		again, _ := Parse(got.String())
		if err != nil || got != want || again != want {
			t.Errorf("%q: got %v and then %v (%v)", text, got, again, err)
		}
	}
	for _, text := range []string{"", "4095", "5:5", "9:1", "0:NaN", "0:Inf", "0:1e39", "0:1:2"} {
		if r, err := Parse(text); err == nil {
			t.Errorf("%q gave %v", text, r)
		}
	}
}
