package draw

import (
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/ops"
)

// A Scorecard is a page that shows how a weighted sum comes to its answer at some places of a photo.
type Scorecard struct {
	Title  string
	Photo  *ops.Image
	Legend []string
	Places []Place
	Tables []PointsTable
}

// A Place is a column of a scorecard.
type Place struct {
	Label, Verdict string
	X, Y           float64           // in the photo's pixels
	Region         []image.Rectangle // what was found there, if anything
	IsAsked        bool              // the reader chose it
	IsMiss         bool              // it was nearly found
}

// A PointsTable is one sum.
type PointsTable struct {
	Heading string
	Rows    []PointsRow
}

// A PointsRow is a term of a sum, or a total.
type PointsRow struct {
	Label, Sentence, Formula string
	Points                   []float64 // at each place
	Chances                  []float64 // what a total comes to at each place; nil for none
	IsTotal                  bool
	// Map covers the photo. Its values, from −1 to 1, say how strongly to tint it. It may be the zero Map.
	Map ops.Map
}

// The measures of a scorecard, in pixels.
const (
	scorecardWidth = 1400
	placeWidth     = 92
	labelWidth     = 34
	lineHeight     = 23
	gutter         = 14
)

const (
	gain colour = 0xe8491d
	loss colour = 0x1f6fe0
)

// ScorecardMapBox returns the box in which a scorecard with so many rows shows each map.
func ScorecardMapBox(rows int) image.Point {
	if rows > 12 {
		return image.Pt(168, 112)
	}
	return image.Pt(270, 170)
}

// Draw returns the page.
func (s *Scorecard) Draw() *image.RGBA {
	// A first pass on an empty picture finds the height.
	height := newScorecardPage(s, 0).draw()
	p := newScorecardPage(s, height)
	p.draw()
	return p.out
}

type scorecardPage struct {
	*Scorecard
	out                         *image.RGBA
	title, strong, plain, small typeface
	backdrop                    *image.RGBA // under each map
	y                           int         // where the next part begins
}

func newScorecardPage(s *Scorecard, height int) *scorecardPage {
	p := &scorecardPage{
		Scorecard: s,
		out:       newPage(image.Pt(scorecardWidth, height)),
		title:     newTypeface(bold(), 22),
		strong:    newTypeface(bold(), 17),
		plain:     newTypeface(regular(), 17),
		small:     newTypeface(regular(), 13),
		backdrop:  new(image.RGBA),
	}
	for _, table := range s.Tables {
		for _, row := range table.Rows {
			if row.Map.Size() != p.backdrop.Rect.Size() && row.Map.Pix != nil {
				p.backdrop = Scale(s.Photo, row.Map.Size())
			}
		}
	}
	return p
}

func (p *scorecardPage) draw() (height int) {
	p.header()
	for _, table := range p.Tables {
		p.table(table)
	}
	return p.y + margin
}

// paragraph draws text from a corner within a width, and returns where it ends.
func (p *scorecardPage) paragraph(face typeface, s string, corner image.Point, width int, c colour) (bottom int) {
	pitch := face.face.Metrics().Height.Ceil() + 3
	for _, line := range text.Wrap(strings.Fields(s), func(line string) bool { return face.width(line) <= width }) {
		line = face.cut(line, width)
		face.write(p.out, line, pointAt(corner.Add(image.Pt(face.width(line), pitch).Div(2))), c)
		corner.Y += pitch
	}
	return corner.Y
}

func (p *scorecardPage) placeColour(i int) colour {
	switch {
	case p.Places[i].IsAsked:
		return magenta
	case p.Places[i].IsMiss:
		return cyan
	}
	return amber
}

// header draws the photo with its places, and beside it what was decided at each.
func (p *scorecardPage) header() {
	photo := Scale(p.Photo, Fit(p.Photo.Size(), image.Pt(600, 420)))
	zoom := ratio(photo.Rect.Size(), p.Photo.Size())
	for i, place := range p.Places {
		outlined(photo, border(place.Region, zoom), 1.5, p.placeColour(i))
	}
	for i, place := range p.Places {
		at := point{place.X + 0.5, place.Y + 0.5}.scaled(zoom)
		outlined(photo, circle(at, 5), 1.5, p.placeColour(i))
		badge(photo, place.Label, at.plus(point{14, -14}), p.placeColour(i))
	}
	frame := photo.Rect.Add(image.Pt(margin, margin))
	paste(p.out, frame, photo)

	left := frame.Max.X + 2*gutter
	width := scorecardWidth - margin - left
	y := p.paragraph(p.title, p.Title, image.Pt(left, margin), width, ink) + gutter
	for i, place := range p.Places {
		p.badge(i, image.Pt(left+12, y+lineHeight/2))
		y = p.paragraph(p.plain, place.Verdict, image.Pt(left+labelWidth, y), width-labelWidth, ink) + gutter/2
	}
	y += gutter / 2
	for _, line := range append(slices.Clip(p.Legend), "In the maps, red adds points and blue takes them away.") {
		y = p.paragraph(p.small, line, image.Pt(left, y), width, faint)
	}
	p.y = max(y, frame.Max.Y)
}

func (p *scorecardPage) badge(place int, centre image.Point) {
	dot(p.out, pointAt(centre), 12, ink)
	dot(p.out, pointAt(centre), 11, p.placeColour(place))
	p.strong.write(p.out, p.Places[place].Label, pointAt(centre), ink)
}

// column returns a place's part of a strip of the page.
func (p *scorecardPage) column(place, top, bottom int) image.Rectangle {
	left := scorecardWidth - margin - (len(p.Places)-place)*placeWidth
	return image.Rect(left, top, left+placeWidth, bottom)
}

func (p *scorecardPage) table(table PointsTable) {
	const headHeight = placeWidth - padding
	p.y += 2 * gutter
	headingWidth := p.column(0, 0, 0).Min.X - margin
	p.paragraph(p.title, table.Heading, image.Pt(margin, p.y+headHeight-2*lineHeight+padding), headingWidth, ink)
	for i, place := range p.Places {
		frame := p.column(i, p.y-padding, p.y+headHeight).Inset(padding)
		paste(p.out, frame, p.closeUp(place))
		stroke(p.out, circle(middle(frame), 5), 1.5, p.placeColour(i))
		p.badge(i, frame.Min.Add(image.Pt(padding, padding)))
	}
	p.y += headHeight
	reach := 0.0
	for _, row := range table.Rows {
		for _, points := range row.Points {
			if row.Map.Pix != nil && !row.IsTotal {
				reach = max(reach, math.Abs(points))
			}
		}
	}
	for _, row := range table.Rows {
		p.row(row, reach)
	}
}

// closeUp returns the part of the photo around a place, which is black beyond the photo's edge.
func (p *scorecardPage) closeUp(place Place) image.Image {
	side := max(p.Photo.W, p.Photo.H, 10) / 10
	corner := point{place.X, place.Y}.rounded().Sub(image.Pt(side/2, side/2))
	out := image.NewRGBA(image.Rect(0, 0, side, side))
	fill(out, out.Rect, black)
	draw.Draw(out, out.Rect, p.Photo, corner, draw.Src)
	return out
}

// row draws one. Its cells are shaded by their share of reach.
func (p *scorecardPage) row(row PointsRow, reach float64) {
	left := margin + padding + p.backdrop.Rect.Dx() + gutter
	width := p.column(0, 0, 0).Min.X - left - labelWidth - gutter
	face := p.plain
	if row.IsTotal {
		face = p.strong
	}
	words := func(top int) (bottom int) {
		p.paragraph(p.strong, row.Label, image.Pt(left, top), labelWidth, faint)
		top = p.paragraph(face, row.Sentence, image.Pt(left+labelWidth, top), width, ink)
		return p.paragraph(p.small, row.Formula, image.Pt(left+labelWidth, top), width, faint)
	}
	wordsHeight := words(p.y) - p.y // the card then covers this trial
	height := max(wordsHeight, row.Map.H) + 2*padding
	card := image.Rect(margin, p.y, scorecardWidth-margin, p.y+height)
	fill(p.out, card, white)
	words(p.y + (height-wordsHeight)/2)
	if row.Map.Pix != nil {
		paste(p.out, p.backdrop.Rect.Add(card.Min.Add(image.Pt(padding, padding))), p.tinted(row.Map))
	}
	for i := range p.Places {
		p.cell(row, i, p.column(i, card.Min.Y, card.Max.Y), reach)
	}
	p.y = card.Max.Y + 2
}

func (p *scorecardPage) cell(row PointsRow, place int, frame image.Rectangle, reach float64) {
	points := row.Points[place]
	if !row.IsTotal && row.Map.Pix != nil && reach > 0 {
		shade := white.bytes()
		signColour(points).blend(shade[:], 0.45*math.Abs(points)/reach)
		fill(p.out, frame.Inset(1), colour(shade[0])<<16|colour(shade[1])<<8|colour(shade[2]))
	}
	figure := text.Signed(points)
	switch {
	case row.Chances != nil:
		p.title.label(p.out, figure, frame.Sub(image.Pt(0, lineHeight/2)), ink)
		p.plain.label(p.out, text.Percent(row.Chances[place]), frame.Add(image.Pt(0, lineHeight/2+2)), faint)
	case row.IsTotal:
		p.title.label(p.out, figure, frame, ink)
	case figure == "0":
		p.plain.label(p.out, figure, frame, faint)
	default:
		p.strong.label(p.out, figure, frame, ink)
	}
}

func signColour(v float64) colour {
	if v < 0 {
		return loss
	}
	return gain
}

// tinted lays a map over a pale grey copy of the photo, and marks the places.
func (p *scorecardPage) tinted(m ops.Map) *image.RGBA {
	out := image.NewRGBA(p.backdrop.Rect)
	for i, v := range m.Pix {
		pale := uint8(96 + 150*luma(pixel(p.backdrop.Pix, i))/255)
		*pixel(out.Pix, i) = [4]uint8{pale, pale, pale, 0xff}
		signColour(float64(v)).blend(out.Pix[4*i:], 0.7*min(math.Abs(float64(v)), 1))
	}
	zoom := ratio(out.Rect.Size(), p.Photo.Size())
	for i, place := range p.Places {
		ring := circle(point{place.X + 0.5, place.Y + 0.5}.scaled(zoom), 9)
		stroke(out, ring, 2, faint)
		stroke(out, ring, 1, p.placeColour(i))
	}
	return out
}

func luma(p *[4]uint8) int { return (77*int(p[0]) + 150*int(p[1]) + 29*int(p[2])) >> 8 }
