package dataset

import (
	"cmp"
	"context"
	"image"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
)

// Groups sorts items into groups of near copies: one photo under several names, perhaps saved again or resized.
// Most groups have one item. Each lists its items' places in rising order, and they stand in the order of their
// first. photos are those of the items, at any working size.
func Groups(ctx context.Context, budget *memory.Budget, items []Item, photos []stream.Photo) ([][]int, error) {
	thumbnails, err := thumbnailsOf(ctx, budget, items, photos)
	if err != nil {
		return nil, err
	}
	first := make([]int, len(items)) // union-find, in which a group's first item is its root
	root := func(i int) int {
		for ; first[i] != i; i = first[i] {
			first[i] = first[first[i]]
		}
		return i
	}
	for i := range items {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		first[i] = i
		for j := range i {
			if a, b := root(i), root(j); a != b && thumbnails[i].isCopyOf(thumbnails[j]) {
				first[max(a, b)] = min(a, b)
			}
		}
	}
	groups := make([][]int, len(items))
	for i := range items {
		groups[root(i)] = append(groups[root(i)], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil }), nil
}

// groupsOf is [Groups] of photos at their own size.
func groupsOf(ctx context.Context, budget *memory.Budget, items []Item) ([][]int, error) {
	return Groups(ctx, budget, items, lists.Map(items, Item.Photo))
}

// Shared returns each item of b that is a near copy of one of a, as a pair of that one and itself.
func Shared(ctx context.Context, budget *memory.Budget, a, b *Set) (pairs [][2]Item, err error) {
	items := slices.Concat(a.Items, b.Items)
	groups, err := groupsOf(ctx, budget, items)
	for _, group := range groups {
		for _, i := range group {
			if group[0] < len(a.Items) && i >= len(a.Items) {
				pairs = append(pairs, [2]Item{items[group[0]], items[i]})
			}
		}
	}
	return pairs, err
}

// Photo returns the item's photo, which is read whenever it is wanted.
func (it Item) Photo() stream.Photo {
	return stream.Photo{Name: cmp.Or(it.Path, it.Name), Size: image.Pt(it.Mask.W, it.Mask.H), Load: it.Image}
}
