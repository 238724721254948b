package dataset

import (
	"image"
	"slices"
	"strings"
	"testing"

	"dorsal/ops"
)

func names(set *Set) string {
	var all []string
	for _, it := range set.Items {
		all = append(all, it.Name)
	}
	return strings.Join(all, " ")
}

func TestSummary(t *testing.T) {
	set := files{
		"a.jpg": photoFile(1), "a.json": labelMeFile("", "red\ncan", "red\ncan"),
		"b.jpg": photoFile(1), "b.json": labelMeFile(""), "c.jpg": photoFile(1),
	}.open(t, Options{})
	set.Name = "cans"
	const want = `cans (labelme): 2 images, 1 with a target, median target 8% of the picture, class red\ncan, 1 ` +
		`stray left out`
	if got := set.Summary(); got != want {
		t.Errorf("got %s", got)
	}
	if got := set.Classes(); !slices.Equal(got, []Class{{"red\ncan", 2, 1}}) {
		t.Errorf("the classes are %v", got)
	}
}

func TestGenerated(t *testing.T) {
	mask := ops.Mask{W: 4, H: 1}
	photo := ops.NewImage(4, 1)
	mask.AppendRow(0, []byte{1, 0, 1, 1})
	it := Generated("scene", mask, func() *ops.Image { return photo })
	if im, err := it.Image(); im != photo || err != nil || len(it.Objects) != 2 ||
		it.Objects[1].Box != image.Rect(2, 0, 4, 1) {
		t.Errorf("got %+v, %v", it, err)
	}
}

func TestCompareNames(t *testing.T) {
	ordered := []string{"01", "1", "1a", "2", "10", "a", "a/2", "a/10", "a9", "a10b", "b"}
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			if compareNames(a, b) >= 0 || compareNames(b, a) <= 0 {
				t.Errorf("%s does not come before %s", a, b)
			}
		}
	}
}
