package scorecard

import (
	"slices"
	"strings"
	"testing"

	"dorsal/internal/data/dataset"
	"dorsal/ops"
)

func TestFolds(t *testing.T) {
	for _, c := range []struct {
		names  string // one that ends in ! has a target
		groups [][]int
		count  int
		want   []int
	}{
		{"1! 2! 3! 4! 5! 6!", [][]int{{0}, {1}, {2}, {3}, {4}, {5}}, 3, []int{0, 0, 1, 1, 2, 2}},
		{"1! 2! 3! 4! 5! 6!", [][]int{{0, 3}, {1, 4}, {2, 5}}, 3, []int{0, 1, 2, 0, 1, 2}},
		{"a/1! a/2! b/1! b/2! c/1 c/2", [][]int{{0}, {1}, {2}, {3}, {4}, {5}}, 3, []int{0, 1, 2, 0, 1, 2}},
		{"1! 2! 3 4", [][]int{{0}, {1}, {2}, {3}}, 2, []int{0, 1, 0, 1}},
		{"1! 2! 3", [][]int{{0, 1}, {2}}, 0, []int{0, 0, 0}},
	} {
		var items []dataset.Item
		for name := range strings.FieldsSeq(c.names) {
			item := dataset.Item{Name: name}
			if strings.HasSuffix(name, "!") {
				item.Mask.Runs = []ops.Run{{X1: 1}}
			}
			items = append(items, item)
		}
		if got := dealFolds(items, c.groups); got.count != c.count || !slices.Equal(got.of, c.want) {
			t.Errorf("%s in the groups %v: %d folds, %v", c.names, c.groups, got.count, got.of)
		}
	}
}
