package dataset

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// An album finds the photo that a label is for.
type album struct {
	photos   []*file
	byName   map[string][]*file    // by name, by stem, and by folder and name
	byPlace  map[[2]string][]*file // by the folder's key, and name or stem
	subjects map[string]bool       // the keys of the folders that hold photos
}

// coreMark begins a photo's entry under its stem without a word such as img.
const coreMark = "\x00"

func newAlbum(photos []*file) *album {
	a := &album{photos, map[string][]*file{}, map[[2]string][]*file{}, map[string]bool{}}
	for _, photo := range photos {
		key, names := photo.key(), []string{photo.base, stemOf(photo.base), path.Base(photo.dir) + "/" + photo.base}
		for _, t := range trimmings(stemOf(photo.base)) {
			if len(t.words) == 1 && t.role() == photoRole {
				names = append(names, coreMark+t.rest)
			}
		}
		for _, name := range names {
			name = fold(name)
			a.byName[name] = append(a.byName[name], photo)
			a.byPlace[[2]string{key, name}] = append(a.byPlace[[2]string{key, name}], photo)
		}
		a.subjects[key] = a.subjects[key] || key != "" || photo.role == photoRole
	}
	return a
}

// near returns the photos of that name that a label file could be for. If its
// own subject has photos, a namesake under another subject is not one of them.
func (a *album) near(from *file, name string) []*file {
	key, name := from.key(), fold(name)
	if found := ofSplit(from, a.byPlace[[2]string{key, name}]); found != nil {
		return found
	}
	found := ofSplit(from, a.byName[name])
	return slices.DeleteFunc(found, func(photo *file) bool {
		return a.subjects[key] && !(photo.role == photoRole && strings.HasPrefix(photo.key()+" ", strings.TrimLeft(key+" ", " ")))
	})
}

func ofSplit(from *file, photos []*file) (kept []*file) {
	for _, photo := range photos {
		if photo != from && (from.split == "" || photo.split == "" || from.split == photo.split) {
			kept = append(kept, photo)
		}
	}
	return kept
}

// namedLike returns the photos that a label file is named after, and the pattern of its
// name, such as *_mask. If loose, any words may have been added, not only known ones.
func (a *album) namedLike(from *file, loose bool) (photos []*file, affix trimming) {
	stem := stemOf(from.base)
	if photos = a.near(from, stem); len(photos) > 0 {
		return photos, trimming{pattern: "*"}
	}
	for _, t := range trimmings(stem) {
		if !t.role().isLabel() && !(loose && !isNumber(t.words[0])) {
			continue
		}
		for _, name := range []string{t.rest, coreMark + t.rest} {
			if photos = a.near(from, name); len(photos) > 0 {
				return photos, t
			}
		}
	}
	return nil, trimming{}
}

func (a *album) fitsAny(labels []*file, loose bool) bool {
	return slices.ContainsFunc(labels, func(f *file) bool {
		photos, _ := a.namedLike(f, loose)
		return photos != nil
	})
}

// written returns the photos that a path inside a label file could mean.
// Only its end counts: it may be from another machine, and the photos may have been converted.
func (a *album) written(from *file, written string) []*file {
	parts := segments(written)
	if len(parts) == 0 {
		return nil
	}
	if len(parts) > 1 {
		if found := a.byName[path.Join(parts[len(parts)-2:]...)]; found != nil {
			return found
		}
	}
	for _, name := range []string{parts[len(parts)-1], stemOf(parts[len(parts)-1])} {
		found := a.near(from, name)
		if len(found) == 0 && from.key() == "" {
			found = ofSplit(from, a.byName[name])
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// closest picks one of the photos, if there are any, for a label, which may have a name written in it.
func closest(photos []*file, from *file, written string) (*file, error) {
	if len(photos) == 1 {
		return photos[0], nil
	}
	var best, rival *file
	var bestScore []int
	for _, photo := range photos {
		switch score := closeness(photo, from, written); slices.Compare(score, bestScore) {
		case 1:
			best, rival, bestScore = photo, nil, score
		case 0:
			rival = photo
		}
	}
	if rival != nil {
		return nil, fmt.Errorf("%s: could be the label of %s or of %s; say which are the photos with --images", from.path, best.name, rival.name)
	}
	return best, nil
}

// closeness lists the signs that a label is for a photo, the surest first.
func closeness(photo, from *file, written string) []int {
	words, shared := wordsOf(from.dir+"/"+stemOf(from.base)), 0
	for _, word := range photo.subject {
		shared += count(slices.Contains(words, word))
	}
	return []int{
		sharedEnd(segments(photo.name), segments(written)),
		count(photo.dir == from.dir),
		count(photo.split != "" && photo.split == firstSplit(words)),
		shared,
		count(photo.role == photoRole),
		count(strings.HasSuffix(written, photo.base) || strings.Contains(from.base, stemOf(photo.base))), // in case too
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
