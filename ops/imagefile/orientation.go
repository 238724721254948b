package imagefile

import (
	"image"
	"io"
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

const exifPrefix = "Exif\x00\x00"

// exifOrientation reads metadata that is laid out as a TIFF, with or without JPEG's prefix. It may be nil.
// Damaged metadata is common and spoils no pixel, so it counts as none, as it does for viewers.
func exifOrientation(exif *io.SectionReader) Orientation {
	if exif == nil {
		return Upright
	}
	if startsWith(exif, exifPrefix) {
		exif = io.NewSectionReader(exif, int64(len(exifPrefix)), exif.Size())
	}
	file, err := openTIFF(exif)
	if err != nil {
		return Upright
	}
	first, err := file.directory(file.first)
	if err != nil {
		return Upright
	}
	return first.orientation()
}
