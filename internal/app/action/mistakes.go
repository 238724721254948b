package action

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

// sheetPhotos is how many of the worst photos a sheet shows.
const sheetPhotos = 12

// A Mistake says how far an outliner is from the labels of one photo.
type Mistake struct {
	Photo   string
	Caption string
	size    int
}

// WorstPhotos returns the photos on which an outliner errs, the worst first: by the pixels that
// it misses or adds or, where the labels are boxes or dots, by the objects.
func WorstPhotos(scores score.Scores) (worst []Mistake) {
	for _, f := range scores.Findings {
		missed := len(f.Objects) - f.Right()
		extra := len(f.Matches) - f.Right()
		m := Mistake{f.Name, fmt.Sprintf("%d missed, %d extra", missed, extra), f.Mistakes()}
		if scores.HasOutlines() {
			m.size = f.Agreement.WrongPixels()
			m.Caption = fmt.Sprintf("Dice %.2f, %d found, %d labelled",
				f.Agreement.Dice(), len(f.Matches), len(f.Objects))
		}
		if m.size > 0 {
			worst = append(worst, m)
		}
	}
	slices.SortStableFunc(worst, func(a, b Mistake) int { return cmp.Compare(b.size, a.size) })
	return worst
}

// WorstNames names the few worst of those photos, each with its figures.
func WorstNames(scores score.Scores) []string {
	worst := WorstPhotos(scores)
	return lists.Map(worst[:min(len(worst), 3)], func(m Mistake) string { return m.Photo + " (" + m.Caption + ")" })
}

// MistakeSheet draws what the first program, an outliner, misses and adds in its worst photos.
func (t *Table) MistakeSheet(ctx context.Context, env Env) (image.Image, error) {
	scores := t.Rows[0].Scores
	painter := newMistakePainter(t.programs[0], t.set.Items, scores)
	program, err := stream.Compile(t.programs[0])
	if err != nil {
		return nil, err
	}
	worst := WorstPhotos(scores)
	var tiles []draw.Tile
	for _, m := range worst[:min(len(worst), sheetPhotos)] {
		i := slices.IndexFunc(t.set.Items, func(item dataset.Item) bool { return item.Name == m.Photo })
		look, err := LookAt(ctx, LookRequest{program, score.Photos(t.set.Items[i:i+1], env.Bands)[0]})
		if err != nil {
			return nil, err
		}
		picture, err := painter.paint(look, t.set.Items[i])
		if err != nil {
			return nil, err
		}
		tiles = append(tiles, draw.Tile{Picture: picture, Caption: m.Photo + ": " + m.Caption})
	}
	if len(tiles) == 0 {
		tiles = []draw.Tile{{Caption: "no mistake in any photo"}}
	}
	return draw.SheetOf(tiles, mistakeBox()), nil
}

// mistakeBox is larger than a thumbnail, since the mistakes may be a pixel wide.
func mistakeBox() image.Point { return image.Pt(448, 336) }

type mistakePainter struct {
	pairing score.ClassPairing
	ofMarks bool
}

func newMistakePainter(p *lang.Program, items []dataset.Item, s score.Scores) mistakePainter {
	return mistakePainter{score.PairClasses(items, p.Classes()), s.OfMarks}
}

func (p mistakePainter) paint(look *Look, item dataset.Item) (image.Image, error) {
	found, err := look.Outlines(nil)
	if err != nil {
		return nil, err
	}
	labels, outlines := p.pairing.Apply(item, found.Objects)
	m := draw.Mistakes{Outline: lists.Map(outlines, func(o detect.Outline) ops.Mask { return o.Mask })}
	if p.ofMarks {
		m.Missed, m.Extra = labels.WrongObjects(found.Size, outlines)
	} else {
		m.Missed, m.Extra = labels.WrongPixels(found.Size, outlines)
	}
	return draw.MistakesOn(look.Image, m, mistakeBox()), nil
}
