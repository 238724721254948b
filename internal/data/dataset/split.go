package dataset

import (
	"context"
	"fmt"
	"slices"

	"dorsal/internal/base/memory"
)

// The parts into which a set may be split.
const (
	Train = "train"
	Val   = "val"
	Test  = "test"
)

func splits() []string { return []string{Train, Val, Test} }

// Part returns the items of one of the set's own splits, which may be none.
func (s *Set) Part(split string) *Set {
	return s.subset(split, func(i int) bool { return s.Items[i].Split == split })
}

// HasSplit reports whether the set itself says which photos to train on and which to test on.
func (s *Set) HasSplit() bool { return s.has(Train) && (s.has(Test) || s.has(Val)) }

func (s *Set) has(split string) bool {
	return slices.ContainsFunc(s.Items, func(it Item) bool { return it.Split == split })
}

// TrainTest returns the set's own train part, and its test part or else its val part.
// If it has no such split, it holds out a share of its photos, and must read them all to find the near copies.
func (s *Set) TrainTest(ctx context.Context, budget *memory.Budget, holdout float64) (train, test *Set, err error) {
	switch {
	case !(0 <= holdout && holdout < 1):
		return nil, nil, fmt.Errorf("--holdout %v: the share must be at least 0 and less than 1", holdout)
	case s.HasSplit() && s.has(Test):
		return s.Part(Train), s.Part(Test), nil
	case s.HasSplit():
		return s.Part(Train), s.Part(Val), nil
	}
	held := make([]bool, len(s.Items))
	if holdout > 0 {
		groups, err := groupsOf(ctx, budget, s.Items)
		if err != nil {
			return nil, nil, err
		}
		if len(groups) == 1 {
			return nil, nil, fmt.Errorf("%s: nothing can be held out of one photo, or of copies of one", s.Name)
		}
		held = holdOut(s.Items, groups, holdout)
	}
	train = s.subset(Train, func(i int) bool { return !held[i] })
	test = s.subset("held out", func(i int) bool { return held[i] })
	return train, test, nil
}

func (s *Set) subset(name string, keep func(i int) bool) *Set {
	part := *s
	part.Name = s.Name + ", " + name
	part.Items = nil
	for i, it := range s.Items {
		if keep(i) {
			part.Items = append(part.Items, it)
		}
	}
	return &part
}
