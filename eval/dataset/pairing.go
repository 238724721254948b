package dataset

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dorsal/eval/dataset/label"
	"dorsal/internal/parallel"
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
	batches []*batch
	byKind  map[[2]string]*batch
	orphans map[string][]Stray // labels with no photo, by layout
	unread  []error            // files that might have been labels
	notes   notes
}

func pair(ctx context.Context, t *tree, opts Options) (*pairing, error) {
	wanted := func(f *file) bool { return f.givenAsLabel || opts.Labels == "" }
	photos, masks := sortPictures(t.files, opts)
	p := newPairing(photos)
	if !slices.ContainsFunc(masks, func(f *file) bool { found, _ := p.namedLike(f, true); return found != nil }) {
		p = newPairing(append(photos, misfiled(masks, opts)...))
	}
	for _, inFolder := range byFolder(masks, wanted) {
		p.addMasks(inFolder, opts)
	}
	for _, inFolder := range byFolder(t.files, func(f *file) bool { return wanted(f) && label.IsName(f.base) && !isAbout(f) }) {
		if err := p.addTexts(ctx, inFolder); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func newPairing(photos []*file) *pairing {
	return &pairing{album: newAlbum(photos), byKind: map[[2]string]*batch{}, orphans: map[string][]Stray{}}
}

// misfiled returns the supposed masks that could be photos, as in a folder named with_mask.
func misfiled(masks []*file, opts Options) []*file {
	return slices.DeleteFunc(slices.Clone(masks), func(f *file) bool { return opts.Images != "" && !f.givenAsPhoto })
}

// isAbout reports whether a text file is about the whole set, and so not a label.
func isAbout(f *file) bool {
	stem := fold(stemOf(f.base))
	return label.IsProjectName(f.base) || isSplitList(f) ||
		strings.HasPrefix(stem, "readme") || slices.Contains([]string{"license", "licence", "requirements"}, stem)
}

// byFolder groups the files to keep, in order.
func byFolder(files []*file, keep func(*file) bool) (groups [][]*file) {
	index := map[*folder]int{}
	for _, f := range files {
		if !keep(f) {
			continue
		}
		if _, seen := index[f.folder]; !seen {
			index[f.folder], groups = len(groups), append(groups, nil)
		}
		groups[index[f.folder]] = append(groups[index[f.folder]], f)
	}
	return groups
}

func (p *pairing) addMasks(masks []*file, opts Options) {
	if masks[0].role == distractorRole && opts.Labels == "" {
		p.notes.add(masks[0].dir, "was not read, since its name says distractors; to read it, give --labels")
		return
	}
	loose := !slices.ContainsFunc(masks, func(f *file) bool { found, _ := p.namedLike(f, false); return found != nil })
	for _, f := range masks {
		photos, affix := p.namedLike(f, loose)
		layout := Masks
		if opts.Layout != Masks && (opts.Layout == label.Fixations || max(f.role, roleOf(affix.words, affixRole)) == fixationRole) {
			layout = label.Fixations
		}
		if photos == nil {
			p.orphan(layout, f.name)
		} else {
			p.claimByName(f, layout, photos, affix, nil, ownName)
		}
	}
}

// A parsed is a text file and what came of reading it.
type parsed struct {
	label.File
	err error
}

// addTexts reads one folder's text files.
func (p *pairing) addTexts(ctx context.Context, files []*file) error {
	texts := make([]parsed, len(files))
	if err := parallel.For(ctx, len(files), func(_, i int) error {
		texts[i].File, texts[i].err = label.Read(files[i].path)
		return nil
	}); err != nil {
		return err
	}
	usual := map[string]string{} // the format of each extension, for a file that is empty or damaged
	for i, text := range texts {
		if ext := fold(path.Ext(files[i].base)); !text.Many {
			usual[ext] = cmp.Or(usual[ext], text.Format)
		}
	}
	for i, text := range texts {
		if text.Many {
			p.addMany(files[i], text)
		} else {
			p.addOne(files[i], text, usual[fold(path.Ext(files[i].base))])
		}
	}
	return nil
}

func (p *pairing) addOne(f *file, text parsed, usualFormat string) {
	photos, affix := p.namedLike(f, false)
	record, sureness := new(label.Record), ownName
	if text.err == nil {
		record, usualFormat = &text.Records[0], cmp.Or(usualFormat, label.YOLO) // only an empty text is sound yet has no format
	}
	if photos == nil {
		photos, affix, sureness = p.written(f, record.Photo), trimming{pattern: "*"}, lastResort
	}
	switch layout := cmp.Or(text.Format, usualFormat); {
	case photos != nil && layout != "":
		b := p.claimByName(f, layout, photos, affix, record, sureness)
		b.err, b.warning = cmp.Or(b.err, text.err), cmp.Or(b.warning, text.Warning)
	case text.Format != "" || text.err == nil:
		p.orphan(layout, f.name)
	case photos != nil:
		p.notes.add(f.name, "was not read, since it is in no known format")
		fallthrough
	default:
		p.unread = append(p.unread, text.err)
	}
}

// claimByName adds a file for one photo to the batch of its kind, which it returns.
func (p *pairing) claimByName(f *file, layout string, photos []*file, affix trimming, record *label.Record, sureness int) *batch {
	written := ""
	if record != nil {
		written = record.Photo
	}
	photo, err := closest(photos, f, written)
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

func (p *pairing) addMany(f *file, text parsed) {
	b := &batch{layout: text.Format, selector: f.name, warning: text.Warning, err: text.err}
	split := firstSplit(wordsOf(stemOf(f.base)))
	for i, record := range text.Records {
		photos := p.written(f, record.Photo)
		if photos == nil {
			p.orphan(b.layout, fmt.Sprintf("%s in %s", record.Photo, f.name))
			continue
		}
		photo, err := closest(photos, f, record.Photo)
		if b.err = cmp.Or(b.err, err); err == nil {
			sureness := sharedEnd(segments(photo.name), segments(record.Photo))
			b.claims = append(b.claims, claim{photo, f, &text.Records[i], cmp.Or(split, photo.split, f.split), sureness})
		}
	}
	if b.claims != nil || b.err != nil {
		p.batches = append(p.batches, b)
	}
}

func (p *pairing) orphan(layout, name string) {
	p.orphans[layout] = append(p.orphans[layout], Stray{name, noPhoto})
}
