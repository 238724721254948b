package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"dorsal/eval/detect"
	"dorsal/lang"
	"dorsal/ops"
)

// tenths returns a map written as rows of digits, in which a dot is 0.
func tenths(picture string) ops.Map {
	rows := strings.Fields(strings.ReplaceAll(picture, ".", "0"))
	m := ops.NewMap(len(rows[0]), len(rows))
	for i, digit := range strings.Join(rows, "") {
		m.Pix[i] = float32(digit-'0') / 10
	}
	return m
}

func TestOutlinesFromChances(t *testing.T) {
	a := lang.Class{Name: "a"}
	b := lang.Class{Name: "b"}
	for _, c := range []struct {
		name    string
		classes []lang.Class
		chances []string
		cores   string
		want    string
	}{
		{"chances sum", []lang.Class{a, b}, []string{"3.2.5.3", "3.4...1"}, "", "a 1 0.30, b 1 0.40"},
		{"corners join", []lang.Class{a}, []string{"9..6 .7.."}, "", "a 2 0.80, a 1 0.60"},
		{"least area", []lang.Class{{Name: "a", LeastArea: 2}}, []string{"9..6 .7.."}, "", "a 2 0.80"},
		{"threshold", []lang.Class{{Name: "a", Threshold: 0.7}}, []string{"66.9"}, "", "a 1 0.90"},
		{"cores", []lang.Class{{Name: "a", Cores: "c"}}, []string{"99999.9"}, "93218.5", "a 3 0.90, a 2 0.90"},
		{"holes", []lang.Class{{Name: "a", FillHoles: true}}, []string{"999 9.9 999"}, "", "a 9 0.80"},
		{
			"a gap between classes", []lang.Class{{Name: "a", FillHoles: true}, b},
			[]string{"999 9.9 ...", "... ... 999"}, "", "a 5 0.90, b 3 0.90",
		},
		{"nothing", []lang.Class{{Name: "a", Cores: "c", FillHoles: true}}, []string{"... ..."}, "999 999", ""},
	} {
		cores := make([]ops.Map, len(c.classes))
		if c.cores != "" {
			cores[0] = tenths(c.cores)
		}
		var chances []ops.Map
		for _, picture := range c.chances {
			chances = append(chances, tenths(picture))
		}
		var got []string
		for _, o := range detect.Segment(chances, cores).Outlines(c.classes, 1) {
			got = append(got, fmt.Sprintf("%s %d %.2f", o.Class, o.Mask.Area(), o.Confidence))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func outlinesOf(picture string) []detect.Outline {
	return detect.Segment([]ops.Map{tenths(picture)}, make([]ops.Map, 1)).Outlines([]lang.Class{{Name: "a"}}, 1)
}

func TestAgreementLeavesOutIgnoredPixels(t *testing.T) {
	labels := detect.Labels{Ignore: tenths("..........9999").Above(0)}
	for _, o := range outlinesOf("999.9999......") {
		labels.Objects = append(labels.Objects, o.Object)
	}
	// The first matches, the second has an IoU of just ½, and the third lies mostly on ignored pixels.
	a := labels.Compare(outlinesOf("99..99...9999."))
	if want := (detect.Overlap{Found: 2, Labelled: 2, Both: 1}); a.Objects != want || a.ObjectF1() != 0.5 {
		t.Errorf("objects: %+v", a.Objects)
	}
	if want := (detect.Overlap{Found: 5, Labelled: 7, Both: 4}); a.Pixels["a"] != want || a.Dice() != 8.0/12 {
		t.Errorf("pixels: %+v", a.Pixels)
	}
}
