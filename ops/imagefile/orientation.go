package imagefile

import (
	"image"
	"io"

	"github.com/bep/imagemeta"
)

// An Orientation is the EXIF tag, 1 to 8, that says how to set a stored picture upright.
type Orientation int

// Upright is the orientation of a picture that needs no turning.
const Upright Orientation = 1

// Sideways reports whether rows become columns.
func (o Orientation) Sideways() bool { return o >= 5 }

// Size returns the upright size of a picture of the stored size.
func (o Orientation) Size(stored image.Point) image.Point {
	if o.Sideways() {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// Place returns where pixel p of a picture of the stored size lies once upright.
func (o Orientation) Place(p, stored image.Point) image.Point {
	if o == 2 || o == 3 || o == 7 || o == 8 {
		p.X = stored.X - 1 - p.X
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		p.Y = stored.Y - 1 - p.Y
	}
	return o.Size(p)
}

// Turn copies stored rows, y0 and those after it, to their places in an upright plane.
func Turn[T any](o Orientation, upright, rows []T, y0 int, stored image.Point) {
	index := func(x, y int) int {
		p := o.Place(image.Pt(x, y), stored)
		return p.Y*o.Size(stored).X + p.X
	}
	const tile = 64 // columns at a time, so that sideways writes stay in cache
	step := index(1, 0) - index(0, 0)
	for x := 0; x < stored.X; x += tile {
		for y := range len(rows) / stored.X {
			to := index(x, y0+y)
			for _, v := range rows[y*stored.X:][x:min(x+tile, stored.X)] {
				upright[to] = v
				to += step
			}
		}
	}
}

func readOrientation(file *io.SectionReader, format imagemeta.ImageFormat) Orientation {
	found := Upright
	switch format {
	case 0:
		return found
	case imagemeta.WebP:
		file, format = webpEXIF(file), imagemeta.TIFF
	}
	// Damaged metadata is common and spoils no pixel; viewers pass over it too.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Tag == "Orientation" && tag.Namespace == "IFD0"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			var o Orientation
			switch v := tag.Value.(type) {
			case uint16:
				o = Orientation(v)
			case uint32:
				o = Orientation(v)
			}
			if 1 <= o && o <= 8 {
				found = o
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}
