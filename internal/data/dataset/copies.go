package dataset

import (
	"cmp"
	"crypto/sha256"
	"io"
	"os"
	"slices"

	"dorsal/internal/base/fileio"
)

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
		f, err := fileio.Open(path)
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
			return nil, fileio.Error(it.Path, err)
		}
		groups[key] = append(groups[key], it)
	}
	return groups, nil
}
