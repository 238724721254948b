package dataset

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"dorsal/internal/data/label"
	"dorsal/internal/data/maskfile"
	"dorsal/ops/imagefile"
)

// A claim pairs a label with a photo.
type claim struct {
	photo, label *file
	record       *label.Record // nil if the label is a picture
	split        string
	rank         int // of two claims to one photo in a batch, the higher wins
}

// The rank of a file for one photo. In a file for many, it is how much of the photo's path is given.
const (
	ownName    = 1 << 20 // it is named after the photo
	lastResort = -1      // only the name inside it fits, and that is often stale
)

// A batch is labels that belong together: one file for many photos, or files that are placed and named alike.
type batch struct {
	layout     string
	selector   string // the value of --labels that picks it
	claims     []claim
	categories []label.Category
	warning    string
	err        error // the first file that is recognised but cannot be read
}

// A pairing is every way in which a tree's labels fit its photos.
type pairing struct {
	*photoIndex
	batches  []*batch
	byKind   map[[2]string]*batch // by layout and selector
	orphans  map[string][]Stray   // labels with no photo, by layout
	unread   []error              // files that might have been labels
	unpaired []*file              // pictures that seemed to be masks, if none has a photo
	failed   map[*file]bool       // the files that could not be read, or that fit several photos
	notes    notes
}

func pair(ctx context.Context, t *tree, opts Options) (*pairing, error) {
	wanted := func(f *file) bool { return f.givenAsLabel || opts.Labels == "" }
	photos, masks := sortPictures(t.files, opts)
	p := &pairing{
		photoIndex: newPhotoIndex(photos),
		byKind:     map[[2]string]*batch{},
		orphans:    map[string][]Stray{},
		failed:     map[*file]bool{},
	}
	if slices.ContainsFunc(byFolder(masks), func(inFolder []*file) bool { return len(p.matchMasks(inFolder)) > 0 }) {
		p.addMasks(keep(masks, wanted), opts)
	} else if masks != nil { // they may be photos after all, as in a folder named with_mask
		p.photoIndex = newPhotoIndex(append(photos, keep(masks, func(f *file) bool { return f.mayBePhoto(opts) })...))
		p.unpaired = masks
	}
	texts := keep(t.files, func(f *file) bool { return wanted(f) && label.IsName(f.base) && !p.isAboutSet(f) })
	for _, inFolder := range byFolder(texts) {
		if err := p.addTexts(ctx, inFolder); err != nil {
			return nil, err
		}
	}
	if opts.Labels == "" {
		p.addUnexplained(t, masks, opts)
	}
	return p, nil
}

// isAboutSet reports whether a text file is about the whole set. Beside test.jpg, test.txt is not.
func (p *pairing) isAboutSet(f *file) bool {
	stem := fold(stemOf(f.base))
	isDocument := isReadme(f.base) || slices.Contains([]string{"license", "licence", "requirements"}, stem)
	return (label.IsProjectName(f.base) || isSplitList(f) || isDocument) && p.near(f, stem) == nil
}

func (p *pairing) addMasks(masks []*file, opts Options) {
	for _, inFolder := range byFolder(keep(masks, p.holdsPixels)) {
		if inFolder[0].role == distractorRole && opts.Labels == "" {
			p.notes.add(inFolder[0].dir, "was not read, since its name says distractors; to read it, give --labels")
			continue
		}
		matches := p.matchMasks(inFolder)
		for _, f := range inFolder {
			m, found := matches[f]
			layout := pictureLayout(max(f.role, roleOf(m.affix.words, affixRole)), opts)
			if found {
				p.claimByName(f, layout, m, nil, ownName)
			} else {
				p.orphan(layout, f.name)
			}
		}
	}
}

// holdsPixels is false for the pickled Python objects that Cellpose saves beside its masks.
func (p *pairing) holdsPixels(f *file) bool {
	if !strings.HasSuffix(f.base, "_seg.npy") {
		return true
	}
	_, _, err := imagefile.ReadStored(f.path)
	if err != nil {
		p.unread = append(p.unread, err)
		p.notes.add(f.name, "was not read, since it is no array of numbers; in Cellpose, save the masks as PNG")
	}
	return err == nil
}

// addUnexplained adds pictures that nothing names as labels, where they look like masks and pair with half of
// the labelled photos or more. They may be the real labels, beside masks of the field of view, say.
func (p *pairing) addUnexplained(t *tree, masks []*file, opts Options) {
	explained := map[*file]bool{}
	for _, b := range p.batches {
		for _, c := range b.claims {
			explained[c.photo] = true
		}
	}
	labelled := keep(p.photos, func(f *file) bool { return explained[f] })
	for _, f := range masks {
		explained[f] = true
	}
	others := keep(t.files, func(f *file) bool {
		return f.isPicture() && !explained[f] && !f.givenAsPhoto && !isNegativeFolder(f.folder)
	})
	if labelled == nil || others == nil {
		return
	}
	index := newPhotoIndex(labelled)
	alike := map[string][]*file{} // by selector
	for _, inFolder := range byFolder(others) {
		matches := index.matchMasks(inFolder)
		for _, f := range inFolder {
			// In a folder named for photos, only one that lies beside its photo can be a mask.
			if m, found := matches[f]; found && (f.role != photoRole || m.photos[0].folder == f.folder) {
				selector := selectorOf(f, m.photos[0], m.affix)
				alike[selector] = append(alike[selector], f)
			}
		}
	}
	isMask := map[*file]bool{}
	for _, files := range alike {
		const sampled = 3
		isPhoto := func(f *file) bool { return !maskfile.LooksLikeMask(f.path) }
		if 2*len(files) < len(labelled) || slices.ContainsFunc(files[:min(len(files), sampled)], isPhoto) {
			continue
		}
		for _, f := range files {
			isMask[f] = true
		}
	}
	if len(isMask) > 0 {
		p.photoIndex = newPhotoIndex(keep(p.photos, func(f *file) bool { return !isMask[f] }))
		p.addMasks(keep(others, func(f *file) bool { return isMask[f] }), opts)
	}
}

func pictureLayout(named role, opts Options) string {
	if opts.Layout == label.Fixations || opts.Layout != Masks && (named == fixationRole || named == mapRole) {
		return label.Fixations
	}
	return Masks
}

// claimByName adds a file for one photo to the batch of its kind, which it returns.
func (p *pairing) claimByName(f *file, layout string, m match, record *label.Record, rank int) *batch {
	written := ""
	if record != nil {
		written = record.Photo
	}
	photo, err := closest(m.photos, f, written)
	selector := selectorOf(f, cmp.Or(photo, m.photos[0]), m.affix)
	b := p.byKind[[2]string{layout, selector}]
	if b == nil {
		b = &batch{layout: layout, selector: selector}
		p.byKind[[2]string{layout, selector}] = b
		p.batches = append(p.batches, b)
	}
	if err != nil {
		b.err = cmp.Or(b.err, err)
		p.failed[f] = true
		return b
	}
	b.claims = append(b.claims, claim{photo, f, record, cmp.Or(photo.split, f.split), rank})
	return b
}

// selectorOf describes a label file by how its path differs from its photo's.
func selectorOf(f, photo *file, affix trimming) string {
	dirs := strings.Split(f.dir, "/")
	shared := strings.Split(photo.dir, "/")
	own := func(dir string) bool { return dir != "" && !slices.Contains(shared, dir) }
	glob := affix.pattern
	if n := len(affix.words); n > 1 && isNumber(affix.words[n-1]) && glob[0] == '*' { // ID_mask_2 is more of ID_mask
		glob = strings.TrimRight(glob, " _-.0123456789")
	}
	glob = strings.TrimSuffix(glob, "*") + "*"
	first := slices.IndexFunc(dirs, own)
	if first < 0 {
		return glob + fold(path.Ext(f.base))
	}
	for !own(dirs[len(dirs)-1]) {
		dirs = dirs[:len(dirs)-1]
	}
	if glob == "*" {
		return path.Join(dirs[first:]...)
	}
	return path.Join(path.Join(dirs[first:]...), glob)
}

func (p *pairing) orphan(layout, name string) {
	p.orphans[layout] = append(p.orphans[layout], Stray{name, noPhoto})
}
