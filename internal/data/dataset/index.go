package dataset

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A photoIndex finds the photo that a label is for.
type photoIndex struct {
	photos   []*file
	byName   map[string][]*file    // by name, by stem, by folder and name, and under the prefixes below
	byPlace  map[[2]string][]*file // by the folder's key, and the same
	subjects map[string]bool       // the keys of the folders that hold photos
}

// A photo is also indexed under other names, which these prefixes keep apart.
const (
	asCore     = "\x00core "     // its stem without a word such as img
	asTrimmed  = "\x00trimmed "  // its stem without any words that most photos of its folder share
	asCapture  = "\x00capture "  // what the stars of --images matched
	asUploaded = "\x00uploaded " // its name or stem as Label Studio would store it, if that differs
	asUnhashed = "\x00unhashed " // its name or stem without Label Studio's hash
)

func newPhotoIndex(photos []*file) *photoIndex {
	slices.SortFunc(photos, byName)
	x := &photoIndex{photos, map[string][]*file{}, map[[2]string][]*file{}, map[string]bool{}}
	for _, inFolder := range byFolder(photos) {
		uses := map[string]int{}
		for _, photo := range inFolder {
			for _, t := range trimmings(stemOf(photo.base)) {
				uses[t.pattern]++
			}
		}
		for _, photo := range inFolder {
			x.add(photo, func(t trimming) bool { return 2*uses[t.pattern] > len(inFolder) })
		}
	}
	return x
}

func (x *photoIndex) add(photo *file, isShared func(trimming) bool) {
	stem := stemOf(photo.base)
	names := []string{photo.base, stem, path.Base(photo.dir) + "/" + photo.base}
	for _, t := range trimmings(stem) {
		if len(t.words) == 1 && t.role() == photoRole {
			names = append(names, asCore+t.rest)
		} else if isShared(t) {
			names = append(names, asTrimmed+t.rest)
		}
	}
	for _, name := range []string{photo.base, stem} {
		if bare, ok := cutUploadHash(name); ok {
			names = append(names, asUnhashed+bare)
		} else if stored := uploadName(name); stored != name {
			names = append(names, asUploaded+stored)
		}
	}
	if photo.capture.text != "" {
		names = append(names, asCapture+photo.capture.text)
	}
	key := photo.key()
	for _, name := range names {
		name = fold(name)
		x.byName[name] = append(x.byName[name], photo)
		x.byPlace[[2]string{key, name}] = append(x.byPlace[[2]string{key, name}], photo)
	}
	x.subjects[key] = x.subjects[key] || key != "" || photo.role == photoRole
}

var (
	uploadHash   = regexp.MustCompile(`^[0-9a-f]{8}(-|__)`)
	leadingDate  = regexp.MustCompile(`^(19|20)\d\d[01]\d[0-3]\d`)
	notInUploads = regexp.MustCompile(`[^-_.\pL\pN\pM]`)
)

// cutUploadHash removes the eight hexadecimal digits that Label Studio puts before an uploaded file's name.
func cutUploadHash(name string) (bare string, ok bool) {
	hash := uploadHash.FindString(name)
	return name[len(hash):], hash != "" && !leadingDate.MatchString(name)
}

// uploadName returns a name as Label Studio stores it, with underscores for spaces and no other signs.
func uploadName(name string) string {
	return notInUploads.ReplaceAllString(strings.ReplaceAll(name, " ", "_"), "")
}

// near returns the photos that a label file could be for, under the first of the names that has any.
// If the label's own subject has photos, a namesake under another subject is not one of them.
func (x *photoIndex) near(from *file, names ...string) []*file {
	key := from.key()
	isElsewhere := func(photo *file) bool {
		within := key == "" || strings.HasPrefix(photo.key()+" ", key+" ")
		return x.subjects[key] && !(photo.role == photoRole && within)
	}
	for _, name := range names {
		name = fold(name)
		found := ofSplit(from, x.byPlace[[2]string{key, name}])
		if found == nil {
			found = slices.DeleteFunc(ofSplit(from, x.byName[name]), isElsewhere)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func ofSplit(from *file, photos []*file) []*file {
	return keep(photos, func(photo *file) bool {
		return photo != from && (from.split == "" || photo.split == "" || from.split == photo.split)
	})
}

// spellings returns a name, and then the keys of photos that differ from it only by an upload to Label Studio.
func spellings(name string) []string {
	if bare, ok := cutUploadHash(name); ok {
		return []string{name, bare, asUploaded + bare}
	}
	return []string{name, asUnhashed + name}
}

// written returns the photos that a path inside a label file could mean.
// Only its end counts: it may be from another machine, and the photos may have been converted.
func (x *photoIndex) written(from *file, written string) []*file {
	parts := segments(written)
	if len(parts) == 0 {
		return nil
	}
	if len(parts) > 1 {
		if found := x.byName[path.Join(parts[len(parts)-2:]...)]; found != nil {
			return found
		}
	}
	base := parts[len(parts)-1]
	for _, name := range append(spellings(base), spellings(stemOf(base))...) {
		found := x.near(from, name)
		if found == nil && from.key() == "" {
			found = ofSplit(from, x.byName[name])
		}
		if found != nil {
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
	var (
		best, tied *file
		bestScore  []int
	)
	for _, photo := range photos {
		switch score := closeness(photo, from, written); slices.Compare(score, bestScore) {
		case 1:
			best = photo
			bestScore = score
			tied = nil
		case 0:
			tied = photo
		}
	}
	if tied != nil {
		return nil, fmt.Errorf("%s: could be the label of %s or of %s; say which are the photos with --images",
			from.path, best.name, tied.name)
	}
	return best, nil
}

// closeness lists the signs that a label is for a photo, the surest first.
func closeness(photo, from *file, written string) []int {
	words := wordsOf(from.dir + "/" + stemOf(from.base))
	shared := 0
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
