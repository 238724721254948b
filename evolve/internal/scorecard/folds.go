package scorecard

import (
	"context"
	"fmt"
	"path"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
)

const mostFolds = 3

// folds part the training photos for grouped, stratified cross-validation.
type folds struct {
	count  int     // 0 if there are too few photos to leave any out
	of     []int   // by item
	groups [][]int // of near copies: see [dataset.Groups]
}

// newFolds takes items of which those with a target come first.
func newFolds(ctx context.Context, budget *memory.Budget, items []dataset.Item, runner *stream.Runner) (folds, error) {
	// Running anything fills the runner's cache, so that no photo is decoded twice.
	red := []*plan.Node{plan.Band("I_r", plan.Photo())}
	if err := runner.Run(ctx, red, func(_, _, _ int, _ plan.Value) {}); err != nil {
		return folds{}, err
	}
	photos := make([]stream.Photo, len(items))
	for i := range photos {
		photos[i] = runner.Photo(i)
	}
	groups, err := dataset.Groups(ctx, budget, items, photos)
	return dealFolds(items, groups), err
}

// dealFolds keeps near copies together. So it does neighbours by name,
// since they are often views of one scene. Each folder is spread over all folds.
func dealFolds(items []dataset.Item, groups [][]int) folds {
	f := folds{of: make([]int, len(items)), groups: groups}
	k := min(mostFolds, len(f.withTarget(items)))
	if k < 2 {
		return f
	}
	f.count = k
	strata := map[string][][]int{}
	var order []string
	for _, group := range groups {
		first := items[group[0]]
		key := fmt.Sprint(first.HasTarget(), path.Dir(first.Name))
		if strata[key] == nil {
			order = append(order, key)
		}
		strata[key] = append(strata[key], group)
	}
	dealt := 0
	for _, key := range order {
		n := len(strata[key])
		for place, group := range strata[key] {
			for _, i := range group {
				f.of[i] = (dealt + place*min(k, n)/n) % k
			}
		}
		dealt += n
	}
	return f
}

// withTarget returns the groups that hold a target.
func (f folds) withTarget(items []dataset.Item) [][]int {
	return slices.DeleteFunc(slices.Clone(f.groups), func(group []int) bool { return !items[group[0]].HasTarget() })
}
