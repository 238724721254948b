package dataset

import (
	"fmt"
	"math"
	"path"
	"slices"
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

// TrainTest returns the set's own train part, and its test part or else its
// val part. If it has no such split, the last photos of each folder, that share
// of them, are held out: so each kind is on both sides and neighbouring frames stay together.
func (s *Set) TrainTest(holdout float64) (train, test *Set, err error) {
	switch {
	case !(0 <= holdout && holdout < 1):
		return nil, nil, fmt.Errorf("--holdout %v: the share must be at least 0 and less than 1", holdout)
	case s.HasSplit() && s.has(Test):
		return s.Part(Train), s.Part(Test), nil
	case s.HasSplit():
		return s.Part(Train), s.Part(Val), nil
	}
	held := s.holdOut(holdout)
	return s.subset(Train, func(i int) bool { return !held[i] }), s.subset("held out", func(i int) bool { return held[i] }), nil
}

func (s *Set) holdOut(share float64) []bool {
	folders, alone := map[string][]int{}, []int{}
	for i, it := range s.Items {
		folders[path.Dir(it.Name)] = append(folders[path.Dir(it.Name)], i)
	}
	held := make([]bool, len(s.Items))
	holdLast := func(items []int) {
		if share > 0 && len(items) > 1 {
			n := min(max(int(math.Round(share*float64(len(items)))), 1), len(items)-1)
			for _, i := range items[len(items)-n:] {
				held[i] = true
			}
		}
	}
	for _, items := range folders {
		if holdLast(items); len(items) == 1 {
			alone = append(alone, items[0])
		}
	}
	slices.Sort(alone)
	holdLast(alone) // some sets give every photo a folder of its own
	return held
}

func (s *Set) subset(name string, keep func(i int) bool) *Set {
	part := *s
	part.Name, part.Items = s.Name+", "+name, nil
	for i, it := range s.Items {
		if keep(i) {
			part.Items = append(part.Items, it)
		}
	}
	return &part
}
