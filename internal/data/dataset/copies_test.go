package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/fnv"
	"image/jpeg"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"dorsal/internal/base/memory"
	"dorsal/internal/data/sample"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func itemOf(im *ops.Image) Item {
	return Generated("", ops.Mask{W: im.W, H: im.H}, func() *ops.Image { return im })
}

// grain returns a plain grey tile, with noise of some levels.
func grain(seed uint64, levels int) *ops.Image {
	rng := rand.New(rand.NewPCG(seed, 1))
	im := ops.NewImage(160, 120)
	for i := range im.R {
		im.R[i] = uint16(257 * (150 + rng.IntN(levels)))
	}
	im.G, im.B = im.R, im.R
	return im
}

func savedAgain(t *testing.T, im *ops.Image, quality int) *ops.Image {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, im.RGBA(), &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return imagefile.FromImage(decoded)
}

// withSpot returns an item of one scene with a dark square on it.
func withSpot(x, side int, isLabelled bool) Item {
	im := sample.Scene(1).Paint()
	mask := ops.Mask{W: im.W, H: im.H}
	for y := 100; y < 100+side; y++ {
		for _, plane := range im.Planes() {
			clear(plane[y*im.W+x:][:side])
		}
		if isLabelled {
			mask.Runs = append(mask.Runs, ops.Run{Y: int32(y), X0: int32(x), X1: int32(x + side)})
		}
	}
	return Generated("", mask, func() *ops.Image { return im })
}

func TestGroupsHoldCopiesAndNothingElse(t *testing.T) {
	a, b := sample.Scene(1).Paint(), sample.Scene(2).Paint()
	tile := grain(3, 9)
	for name, c := range map[string]struct {
		items []Item
		want  [][]int
	}{
		"the same pixels": {[]Item{itemOf(a), itemOf(b), itemOf(a)}, [][]int{{0, 2}, {1}}},
		"saved again":     {[]Item{itemOf(a), itemOf(b), itemOf(savedAgain(t, b, 50))}, [][]int{{0}, {1, 2}}},
		"resized": {
			[]Item{itemOf(savedAgain(t, a.Resize(213, 160), 80)), itemOf(b), itemOf(a), itemOf(b.Resize(800, 800))},
			[][]int{{0, 2}, {1, 3}},
		},
		"plain tiles": {
			[]Item{itemOf(grain(1, 2)), itemOf(grain(2, 2)), itemOf(tile), itemOf(savedAgain(t, tile, 90))},
			[][]int{{0}, {1}, {2, 3}},
		},
		"a fixed camera": {
			[]Item{itemOf(a), withSpot(100, 5, false), withSpot(300, 5, false)},
			[][]int{{0}, {1}, {2}},
		},
		"labelled specks": {
			[]Item{withSpot(100, 1, true), withSpot(300, 1, true), withSpot(100, 1, true)},
			[][]int{{0, 2}, {1}},
		},
	} {
		got, err := groupsOf(t.Context(), memory.Default(), c.items)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v (%v), want %v", name, got, err, c.want)
		}
	}
}

// setOf reads words such as name, name:split, name+class+class, and name=other for a copy of another.
func setOf(words string) *Set {
	set := new(Set)
	for word := range strings.FieldsSeq(words) {
		word, split, _ := strings.Cut(word, ":")
		classes := strings.Split(word, "+")
		name, original, _ := strings.Cut(classes[0], "=")
		seed := fnv.New64()
		fmt.Fprint(seed, cmp.Or(original, name))
		it := itemOf(grain(seed.Sum64(), 50))
		it.Name, it.Split = name, split
		for _, class := range classes[1:] {
			it.Objects = append(it.Objects, Object{Class: class})
		}
		set.Items = append(set.Items, it)
	}
	return set
}

func TestTrainTest(t *testing.T) {
	for _, c := range []struct {
		items       string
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
		{"bad1+x bad2+x bad3+x good1 good2 good3", 0.3, "bad1 bad2 good1 good2", "bad3 good3"},
		{"1+cat 2+cat 3+dog 4+dog 5+dog 6+eel", 0.3, "1 3 4 6", "2 5"},
		{"1+cat+eel 2+cat+fox 3+dog 4+dog", 0.3, "1 3", "2 4"},
		{"a/1+cat a/2+dog b/1+cat b/2+dog", 0.3, "a/1 a/2", "b/1 b/2"},
		{"1 2 3 4=1 5=2 6=3", 0.3, "1 2 4 5", "3 6"},
		{"a/1 a/2 a/3 b/1=a/3 b/2=a/1", 0.3, "a/1 a/2 b/2", "a/3 b/1"},
	} {
		train, test, err := setOf(c.items).TrainTest(t.Context(), memory.Default(), c.holdout)
		if err != nil || names(train) != c.train || names(test) != c.test {
			t.Errorf("%s: got %q and %q (%v), want %q and %q", c.items, names(train), names(test), err, c.train, c.test)
		}
	}
	for items, holdout := range map[string]float64{"1 2": 30, "1 2=1": 0.3} {
		if _, _, err := setOf(items).TrainTest(t.Context(), memory.Default(), holdout); err == nil {
			t.Errorf("a holdout of %v of %s is accepted", holdout, items)
		}
	}
}

func TestShared(t *testing.T) {
	pairs, err := Shared(t.Context(), memory.Default(), setOf("a b e=a"), setOf("c d=b f=c"))
	if err != nil || len(pairs) != 1 || pairs[0][0].Name != "b" || pairs[0][1].Name != "d" {
		t.Errorf("got %v, %v", pairs, err)
	}
}
