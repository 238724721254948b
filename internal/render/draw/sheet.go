package draw

import (
	"image"
	"math"

	"dorsal/internal/base/intmath"
)

// A Tile is one picture of a contact sheet.
type Tile struct {
	Picture image.Image
	Caption string
}

// TileBox returns the box to which a sheet fits each picture.
func TileBox() image.Point { return image.Pt(256, 192) }

// Sheet lays tiles out in rows, a little wider than tall. It takes about a
// quarter of a megabyte for each, so choose from a large set first.
func Sheet(tiles []Tile) *image.RGBA { return SheetOf(tiles, TileBox()) }

// SheetOf is [Sheet] with another box for each picture.
func SheetOf(tiles []Tile, box image.Point) *image.RGBA {
	const gap, captionHeight = 10, 22
	columns := max(1, min(len(tiles), int(math.Ceil(math.Sqrt(1.2*float64(len(tiles)))))))
	rows := max(1, intmath.CeilDiv(len(tiles), columns))
	pitch := box.Add(image.Pt(gap, captionHeight+gap/2))
	out := newPage(image.Pt(gap+columns*pitch.X, gap+rows*pitch.Y))
	face := newTypeface(regular(), 13)
	for i, tile := range tiles {
		corner := image.Pt(gap+i%columns*pitch.X, gap+i/columns*pitch.Y)
		frame := image.Rectangle{corner, corner.Add(box)}
		fill(out, frame, rule)
		paste(out, frame, tile.Picture)
		face.label(out, tile.Caption, below(frame, captionHeight), ink)
	}
	return out
}
