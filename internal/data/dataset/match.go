package dataset

import (
	"slices"
	"strings"
)

// A match is the photos that a label file is named after, and how.
type match struct {
	photos []*file
	affix  trimming // what the label's name adds, as in *_mask
	loose  bool     // the names differ by words that are not known
}

func plainMatch(photos []*file) match { return match{photos: photos, affix: trimming{pattern: "*"}} }

// matchStrictly pairs by the user's patterns, by the stem, or by the stem and a word such as mask.
func (x *photoIndex) matchStrictly(from *file) match {
	captured := ofSplit(from, x.byName[asCapture+from.capture.text])
	if len(captured) == 1 || captured != nil && from.capture.inName {
		return plainMatch(captured)
	}
	stem := stemOf(from.base)
	if photos := x.near(from, spellings(stem)...); photos != nil {
		return plainMatch(photos)
	}
	for _, t := range trimmings(stem) {
		if !t.role().isLabel() {
			continue
		}
		if photos := x.near(from, t.rest, asCore+t.rest); photos != nil {
			return match{photos: photos, affix: t}
		}
	}
	return match{}
}

// matchLoosely lets either name have any words added, as in 21_training.tif and 21_manual1.gif.
func (x *photoIndex) matchLoosely(from *file) match {
	stem := stemOf(from.base)
	ways := slices.DeleteFunc(trimmings(stem), func(t trimming) bool { return isNumber(t.words[0]) })
	ways = slices.Insert(ways, 0, trimming{rest: stem, pattern: "*"})
	for _, prefix := range []string{"", asCore, asTrimmed} {
		for _, t := range ways {
			if photos := x.near(from, prefix+t.rest); photos != nil {
				return match{photos: photos, affix: t, loose: true}
			}
		}
	}
	return match{}
}

// matchNumbered pairs a mask of one object, such as ID_3.png, with its photo.
func (x *photoIndex) matchNumbered(from *file) match {
	for _, t := range trimmings(stemOf(from.base)) {
		if len(t.words) == 1 && isNumber(t.words[0]) && strings.HasPrefix(t.pattern, "*") {
			return plainMatch(x.near(from, t.rest))
		}
	}
	return match{}
}

// owners returns the photos that a folder of masks is named after, as in ID/masks or masks/ID.
func (x *photoIndex) owners(mask *file) []*file {
	dirs := segments(mask.dir)
	if !mask.role.isLabel() {
		return nil
	}
	return x.near(mask, dirs[max(len(dirs)-2, 0):]...)
}

// matchMasks pairs the pictures of one folder with photos. Unless the user chose the files, a loose
// pattern counts beside strict matches if it fits half as many, since it is then another set of labels.
func (x *photoIndex) matchMasks(masks []*file) map[*file]match {
	matches := map[*file]match{}
	uses := map[string]int{}
	strict := 0
	owners := x.owners(masks[0])
	for _, f := range masks {
		m := x.matchStrictly(f)
		strict += count(m.photos != nil)
		if m.photos != nil && !slices.Equal(m.photos, owners) {
			owners = nil
		}
		if m.photos == nil {
			m = x.matchLoosely(f)
			uses[m.affix.pattern]++
		}
		if m.photos != nil {
			matches[f] = m
		}
	}
	for f, m := range matches {
		if m.loose && strict > 0 && (f.givenAsLabel || 2*uses[m.affix.pattern] < strict) {
			delete(matches, f)
		}
	}
	if owners == nil && len(matches) > 0 {
		return matches
	}
	for _, f := range masks { // a file for each object
		if owners != nil {
			matches[f] = plainMatch(owners)
		} else if m := x.matchNumbered(f); m.photos != nil {
			m.loose = true
			matches[f] = m
		}
	}
	return matches
}
