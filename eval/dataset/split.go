package dataset

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"slices"

	"dorsal/internal/text"
)

// The parts into which a set may be split.
const (
	Train = "train"
	Val   = "val"
	Test  = "test"
)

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
	left := map[string]int{}
	for _, it := range s.Items {
		left[path.Dir(it.Name)]++
	}
	for folder, n := range left {
		left[folder] = min(max(int(math.Round(share*float64(n))), 1), n-1)
	}
	held := make([]bool, len(s.Items))
	for i, it := range slices.Backward(s.Items) {
		held[i] = share > 0 && left[path.Dir(it.Name)] > 0
		left[path.Dir(it.Name)]--
	}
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

// Shared returns the photos whose files have the same bytes in both sets, as
// pairs of an item of a and one of b. It reads only files of equal sizes.
func Shared(a, b *Set) ([][2]Item, error) {
	sizesA, errA := bySize(a)
	sizesB, errB := bySize(b)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	var pairs [][2]Item
	for size, items := range sizesA {
		if sizesB[size] == nil {
			continue
		}
		inA, errA := byContent(items)
		inB, errB := byContent(sizesB[size])
		if err := cmp.Or(errA, errB); err != nil {
			return nil, err
		}
		for sum, twins := range inA {
			for _, it := range twins {
				if others := inB[sum]; others != nil {
					pairs = append(pairs, [2]Item{it, others[0]})
				}
			}
		}
	}
	slices.SortFunc(pairs, func(p, q [2]Item) int { return compareNames(p[0].Name, q[0].Name) })
	return pairs, nil
}

func bySize(s *Set) (map[int64][]Item, error) {
	return groupFiles(s.Items, func(path string) (int64, error) {
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		return info.Size(), nil
	})
}

func byContent(items []Item) (map[string][]Item, error) {
	return groupFiles(items, func(path string) (string, error) {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		hash := sha256.New()
		_, err = io.Copy(hash, f)
		return string(hash.Sum(nil)), err
	})
}

// groupFiles groups the items that have files by a key of the file.
func groupFiles[K comparable](items []Item, keyOf func(path string) (K, error)) (map[K][]Item, error) {
	groups := map[K][]Item{}
	for _, it := range items {
		if it.Path == "" {
			continue
		}
		key, err := keyOf(it.Path)
		if err != nil {
			return nil, text.FileError(it.Path, err)
		}
		groups[key] = append(groups[key], it)
	}
	return groups, nil
}
