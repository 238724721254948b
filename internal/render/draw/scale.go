// Package draw makes pictures for people: maps in colour, scan paths, contact
// sheets and flow diagrams.
//
// A function whose name ends in In first shrinks its subject to fit a box,
// which costs far less than shrinking the finished picture, and keeps marks
// and text legible. It never enlarges.
package draw

import (
	"image"

	"dorsal/ops/imagefile"
)

// Fit returns the largest size of the same shape as size that fits in box, and at least 1 × 1.
func Fit(size, box image.Point) image.Point {
	size.X, size.Y = max(size.X, 1), max(size.Y, 1)
	factor := min(float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	return image.Pt(max(1, round(factor*float64(size.X))), max(1, round(factor*float64(size.Y))))
}

// shrunk is Fit for a w × h picture that is not to be enlarged.
func shrunk(w, h int, box image.Point) image.Point {
	if w <= box.X && h <= box.Y {
		return image.Pt(w, h)
	}
	return Fit(image.Pt(w, h), box)
}

// Scale returns picture at the given size: averaged where it shrinks, in sharp
// blocks where it grows. The result may be picture itself.
func Scale(picture image.Image, size image.Point) *image.RGBA {
	ready, ok := picture.(*image.RGBA)
	if ok && ready.Rect == (image.Rectangle{Max: size}) && ready.Stride == 4*size.X {
		return ready
	}
	photo := imagefile.FromImage(picture)
	if photo.Size() != size {
		photo = photo.Average(size.X, size.Y)
	}
	return photo.RGBA()
}
