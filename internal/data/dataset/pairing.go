package dataset

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"dorsal/internal/data/label"
)

// A claim pairs a label with a photo.
type claim struct {
	photo, label *file
	record       *label.Record // nil if the label is a picture
	split        string
	sureness     int // of two claims to one photo in a batch, the surer wins
}

// The sureness of a file for one photo. In a file for many, it is how much of the photo's path is given.
const (
	ownName    = 1 << 20 // it is named after the photo
	lastResort = -1      // only the name inside it fits, and that is often stale
)

// A batch is labels that belong together: one file for many photos, or files that are placed and named alike.
type batch struct {
	layout   string
	selector string // the value of --labels that picks it
	claims   []claim
	warning  string
	err      error // the first file that is recognised but cannot be read
}

// A pairing is every way in which a tree's labels fit its photos.
type pairing struct {
	*album
	batches  []*batch
	byKind   map[[2]string]*batch
	orphans  map[string][]Stray // labels with no photo, by layout
	unread   []error            // files that might have been labels
	unpaired []*file            // pictures that seemed to be masks, if none has a photo
	failed   map[*file]bool     // the files that could not be read, or that fit several photos
	notes    notes
}

func pair(ctx context.Context, t *tree, opts Options) (*pairing, error) {
	wanted := func(f *file) bool { return f.givenAsLabel || opts.Labels == "" }
	photos, masks := sortPictures(t.files, opts)
	p := newPairing(photos)
	if p.fitsAny(masks, true) {
		for _, inFolder := range byFolder(masks, wanted) {
			p.addMasks(inFolder, opts)
		}
	} else { // they may be photos after all, as in a folder named with_mask
		p = newPairing(append(photos, keep(masks, func(f *file) bool { return f.mayBePhoto(opts) })...))
		p.unpaired = masks
	}
	for _, inFolder := range byFolder(t.files, func(f *file) bool { return wanted(f) && label.IsName(f.base) && !p.isAboutSet(f) }) {
		if err := p.addTexts(ctx, inFolder); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func newPairing(photos []*file) *pairing {
	slices.SortFunc(photos, byName)
	return &pairing{album: newAlbum(photos), byKind: map[[2]string]*batch{}, orphans: map[string][]Stray{}, failed: map[*file]bool{}}
}

// isAboutSet reports whether a text file is about the whole set. Beside test.jpg, test.txt is not.
func (p *pairing) isAboutSet(f *file) bool {
	stem := fold(stemOf(f.base))
	return (label.IsProjectName(f.base) || isSplitList(f) || strings.HasPrefix(stem, "readme") ||
		slices.Contains([]string{"license", "licence", "requirements"}, stem)) && len(p.near(f, stem)) == 0
}

func (p *pairing) addMasks(masks []*file, opts Options) {
	if masks[0].role == distractorRole && opts.Labels == "" {
		p.notes.add(masks[0].dir, "was not read, since its name says distractors; to read it, give --labels")
		return
	}
	loose := !p.fitsAny(masks, false)
	for _, f := range masks {
		photos, affix := p.namedLike(f, loose)
		layout := pictureLayout(max(f.role, roleOf(affix.words, affixRole)), opts)
		if photos == nil {
			p.orphan(layout, f.name)
		} else {
			p.claimByName(f, layout, photos, affix, nil, ownName)
		}
	}
}

func pictureLayout(named role, opts Options) string {
	if opts.Layout == label.Fixations || opts.Layout != Masks && (named == fixationRole || named == mapRole) {
		return label.Fixations
	}
	return Masks
}

// claimByName adds a file for one photo to the batch of its kind, which it returns.
func (p *pairing) claimByName(f *file, layout string, photos []*file, affix trimming, record *label.Record, sureness int) *batch {
	written := ""
	if record != nil {
		written = record.Photo
	}
	photo, err := closest(photos, f, written)
	p.failed[f] = p.failed[f] || err != nil
	kind := [2]string{layout, selectorOf(f, cmp.Or(photo, photos[0]), affix)}
	b := p.byKind[kind]
	if b == nil {
		b = &batch{layout: layout, selector: kind[1]}
		p.byKind[kind], p.batches = b, append(p.batches, b)
	}
	if b.err = cmp.Or(b.err, err); err == nil {
		b.claims = append(b.claims, claim{photo, f, record, cmp.Or(photo.split, f.split), sureness})
	}
	return b
}

// selectorOf describes a label file by how its path differs from its photo's.
func selectorOf(f, photo *file, affix trimming) string {
	dirs, shared := strings.Split(f.dir, "/"), strings.Split(photo.dir, "/")
	own := func(dir string) bool { return dir != "" && !slices.Contains(shared, dir) }
	pattern := affix.pattern
	if n := len(affix.words); n > 1 && isNumber(affix.words[n-1]) && pattern[0] == '*' { // ID_mask_2 is more of ID_mask
		pattern = strings.TrimRight(pattern, " _-.0123456789")
	}
	pattern = strings.TrimSuffix(pattern, "*") + "*"
	first := slices.IndexFunc(dirs, own)
	if first < 0 {
		return pattern + fold(path.Ext(f.base))
	}
	for !own(dirs[len(dirs)-1]) {
		dirs = dirs[:len(dirs)-1]
	}
	if pattern == "*" {
		return path.Join(dirs[first:]...)
	}
	return path.Join(path.Join(dirs[first:]...), pattern)
}

func (p *pairing) orphan(layout, name string) {
	p.orphans[layout] = append(p.orphans[layout], Stray{name, noPhoto})
}
