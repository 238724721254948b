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

func TestTrainTest(t *testing.T) {
	for _, c := range []struct {
		items       string // name or name:split
		holdout     float64
		train, test string
	}{
		{"a/1 a/2 a/3 a/4 a/5 a/6 b/1 b/2", 0.3, "a/1 a/2 a/3 a/4 b/1", "a/5 a/6 b/2"},
		{"a/1 b/1 c/1", 0.3, "a/1 b/1", "c/1"},
		{"1 2", 0.9, "1", "2"},
		{"1 2", 0, "1 2", ""},
		{"1:train 2:train", 0.3, "1", "2"},
		{"1:val 2:train", 0.3, "2", "1"},
		{"1:test 2:val 3:train", 0.3, "3", "1"},
	} {
		var items []Item
		for word := range strings.FieldsSeq(c.items) {
			name, split, _ := strings.Cut(word, ":")
			items = append(items, Item{Name: name, Split: split})
		}
		train, test, err := New("set", Masks, items).TrainTest(c.holdout)
		if err != nil || names(train) != c.train || names(test) != c.test {
			t.Errorf("%s: got %q and %q (%v), want %q and %q", c.items, names(train), names(test), err, c.train, c.test)
		}
	}
	if _, _, err := new(Set).TrainTest(30); err == nil {
		t.Error("a holdout of 30 is accepted")
	}
}

func TestSummary(t *testing.T) {
	set := files{
		"a.jpg": photoFile(1), "a.json": labelMeFile("", "red\ncan", "red\ncan"),
		"b.jpg": photoFile(1), "b.json": labelMeFile(""), "c.jpg": photoFile(1),
	}.open(t, Options{})
	set.Name = "cans"
	const want = `cans (labelme): 2 images, 1 with a target, median target 8% of the picture, class red\ncan, 1 stray left out`
	if got := set.Summary(); got != want {
		t.Errorf("got %s", got)
	}
	if got := set.Classes(); !slices.Equal(got, []Class{{"red\ncan", 2, 1}}) {
		t.Errorf("the classes are %v", got)
	}
}

func TestShared(t *testing.T) {
	set := files{
		"train/a.jpg": photoFile(1), "train/a.txt": "", "train/b.jpg": photoFile(2),
		"test/c.jpg": photoFile(3), "test/c.txt": "", "test/d.jpg": photoFile(2),
	}.open(t, Options{})
	pairs, err := Shared(set.Part(Train), set.Part(Test))
	if err != nil || len(pairs) != 1 || pairs[0][0].Name != "train/b.jpg" || pairs[0][1].Name != "test/d.jpg" {
		t.Errorf("got %v, %v", pairs, err)
	}
}

func TestGenerated(t *testing.T) {
	mask, photo := ops.Mask{W: 4, H: 1}, ops.NewImage(4, 1)
	mask.AppendRow(0, []byte{1, 0, 1, 1})
	it := Generated("scene", mask, func() *ops.Image { return photo })
	if im, err := it.Image(); im != photo || err != nil || len(it.Objects) != 2 || it.Objects[1].Box != image.Rect(2, 0, 4, 1) {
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
