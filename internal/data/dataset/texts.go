package dataset

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"dorsal/internal/base/parallel"
	"dorsal/internal/data/label"
)

// A parsed is a text file and what came of reading it.
type parsed struct {
	label.File
	err error
}

// addTexts reads one folder's text files.
func (p *pairing) addTexts(ctx context.Context, files []*file) error {
	texts := make([]parsed, len(files))
	err := parallel.For(ctx, len(files), func(_, i int) error {
		texts[i].File, texts[i].err = label.Read(files[i].path)
		return nil
	})
	if err != nil {
		return err
	}
	usual := map[string]string{} // the format of each extension, for a file that is empty or damaged
	for i, text := range texts {
		if !text.Many {
			ext := fold(path.Ext(files[i].base))
			usual[ext] = cmp.Or(usual[ext], text.Format)
		}
	}
	for i, text := range texts {
		p.failed[files[i]] = text.err != nil
		if text.Many {
			p.addMany(files[i], text)
		} else {
			p.addOne(files[i], text, usual[fold(path.Ext(files[i].base))])
		}
	}
	return nil
}

func (p *pairing) addOne(f *file, text parsed, usualFormat string) {
	record := new(label.Record)
	if text.err == nil {
		record = &text.Records[0]
		usualFormat = cmp.Or(usualFormat, label.YOLO) // only an empty text is sound yet has no format
	}
	m := p.matchStrictly(f)
	rank := ownName
	if m.photos == nil {
		m = plainMatch(p.written(f, record.Photo))
		rank = lastResort
	}
	switch layout := cmp.Or(text.Format, usualFormat); {
	case m.photos != nil && layout != "":
		b := p.claimByName(f, layout, m, record, rank)
		b.err = cmp.Or(b.err, text.err)
		b.warning = cmp.Or(b.warning, text.Warning)
	case text.Format != "" || text.err == nil:
		p.orphan(layout, f.name)
	default:
		p.unread = append(p.unread, text.err)
		if m.photos != nil || fold(path.Ext(f.base)) != ".txt" {
			p.notes.add(f.name, "was not read, since it is in no known format")
		}
	}
}

func (p *pairing) addMany(f *file, text parsed) {
	b := &batch{
		layout: text.Format, selector: f.name, categories: text.Categories, warning: text.Warning, err: text.err,
	}
	split := firstSplit(wordsOf(stemOf(f.base)))
	var tie error
	foldersFit := false // then a name that is in none of the folders is only missing, not ambiguous
	for i, record := range text.Records {
		photo, err := closest(p.written(f, record.Photo), f, record.Photo)
		tie = cmp.Or(tie, err)
		if photo == nil {
			p.orphan(b.layout, fmt.Sprintf("%s in %s", record.Photo, f.name))
			continue
		}
		rank := sharedEnd(segments(photo.name), segments(record.Photo))
		foldersFit = foldersFit || rank > 1
		own := cmp.Or(firstSplit(wordsOf(record.Subset)), split, photo.split, f.split)
		b.claims = append(b.claims, claim{photo, f, &text.Records[i], own, rank})
	}
	if !foldersFit {
		b.err = cmp.Or(b.err, tie)
		p.failed[f] = b.err != nil
	}
	if b.claims != nil || b.err != nil {
		p.batches = append(p.batches, b)
	}
}
