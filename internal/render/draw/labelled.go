package draw

import (
	"image"
	"slices"

	"dorsal/ops"
)

// A Box is a labelled part of a photo, in the photo's pixels.
type Box struct {
	Rect  image.Rectangle
	Class string
}

// Labelled returns a thumbnail of photo, fitted to [TileBox], with its target
// tinted and outlined and its boxes named. A target too small to notice is ringed.
func Labelled(photo *ops.Image, target ops.Mask, boxes []Box) *image.RGBA {
	size := Fit(photo.Size(), TileBox())
	out := Scale(photo.ForDisplay(), size)
	marked := touched(target, size)
	highlight(out, marked)
	if found := specks(marked); len(found) <= mostRings {
		for _, speck := range found {
			outlined(out, circle(speck, 11), 1.5, magenta)
		}
	}
	zoom := ratio(size, photo.Size())
	face := newTypeface(bold(), 10)
	for _, b := range boxes {
		stroke(out, border([]image.Rectangle{b.Rect}, zoom), 1.2, amber)
	}
	var taken []image.Rectangle
	for _, b := range boxes {
		name := face.cut(b.Class, size.X/2)
		place := above(pointAt(b.Rect.Min).scaled(zoom).rounded(), image.Pt(face.width(name)+6, 12), size)
		// A crowd of names would hide each other and the photo.
		if b.Class != "" && len(taken) < mostNames && !slices.ContainsFunc(taken, place.Overlaps) {
			fill(out, place, amber)
			face.write(out, name, middle(place), ink)
			taken = append(taken, place)
		}
	}
	return out
}

const (
	mostRings = 12
	mostNames = 12
	speckArea = 30 // in the thumbnail's pixels
)

// above returns a rectangle of the given size that stands on corner, moved to lie within room.
func above(corner, size, room image.Point) image.Rectangle {
	return within(image.Rect(corner.X, corner.Y-size.Y, corner.X+size.X, corner.Y), room)
}

// touched returns the pixels of a thumbnail that hold any of the target.
func touched(target ops.Mask, size image.Point) grid {
	g := newGrid(size)
	for _, run := range target.Runs {
		x0, _ := covered(int(run.X0), target.W, size.X)
		_, x1 := covered(int(run.X1)-1, target.W, size.X)
		y0, y1 := covered(int(run.Y), target.H, size.Y)
		g.set(image.Rect(x0, y0, x1, y1))
	}
	return g
}

// highlight tints the marked pixels, and draws a bright and then a dark line around them.
func highlight(dst *image.RGBA, marked grid) {
	for y := range dst.Rect.Dy() {
		for x := range dst.Rect.Dx() {
			switch pix := dst.Pix[dst.PixOffset(x, y):]; {
			case marked.at(x, y):
				magenta.blend(pix, 0.3)
			case marked.near(x, y, 1):
				magenta.blend(pix, 1)
			case marked.near(x, y, 2):
				black.blend(pix, 0.55)
			}
		}
	}
}

// specks returns the centres of the small patches of g, and empties it.
func specks(g grid) []point {
	var centres []point
	for y := range g.bounds.Dy() {
		for x := range g.bounds.Dx() {
			if bounds, area := g.removePatch(x, y); area > 0 && area <= speckArea {
				centres = append(centres, middle(bounds))
			}
		}
	}
	return centres
}
