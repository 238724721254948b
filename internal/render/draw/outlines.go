package draw

import (
	"image"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// An Object is some pixels of a photo, and the place of their class among a program's.
type Object struct {
	Mask  ops.Mask
	Class int
}

// classColours stay apart for people who confuse red with green, as far as the first four.
var classColours = []struct {
	colour
	name string
}{
	{amber, "yellow"}, {cyan, "cyan"}, {magenta, "magenta"}, {0xff5a1f, "orange"},
	{0x3fdc4a, "green"}, {0x4f7cff, "blue"}, {white, "white"},
}

// ClassColour names the colour in which a class is drawn.
func ClassColour(class int) string { return classColours[class%len(classColours)].name }

// OutlinesIn draws, within a box, objects that share no pixel. Each is tinted and edged in its class's colour.
func OutlinesIn(photo *ops.Image, objects []Object, box image.Point) *image.RGBA {
	out := PhotoIn(photo, box)
	size := out.Rect.Size()
	width := max(1, round(penWidth(size)*0.8))
	paint := func(first, end int) {
		for _, o := range objects[first:end] {
			shade(out, o.Mask, classColours[o.Class%len(classColours)].colour, 0.18, width)
		}
	}
	if size == photo.Size() {
		parallel.Rows(size.X*size.Y/max(len(objects), 1), len(objects), paint)
	} else {
		paint(0, len(objects)) // shrunken objects may share a pixel
	}
	return out
}

// Mistakes are how a program's outlines differ from a photo's labels.
type Mistakes struct {
	Missed  ops.Mask   // labelled, and not found
	Extra   ops.Mask   // found, and not labelled so
	Outline []ops.Mask // each object that was found
}

// MistakesLegend says how [MistakesOn] colours them.
const MistakesLegend = "what it missed is cyan, what it added is magenta, and its outlines are yellow"

// MistakesOn returns a thumbnail of photo, fitted to a box, that shows the mistakes.
func MistakesOn(photo *ops.Image, m Mistakes, box image.Point) *image.RGBA {
	size := Fit(photo.Size(), box)
	out := Scale(photo.ForDisplay(), size)
	for _, mask := range m.Outline {
		tint(out, rim(scaledMask(mask, size), 1), amber, 0.9)
	}
	shade(out, m.Missed, cyan, 0.35, 1)
	shade(out, m.Extra, magenta, 0.35, 1)
	return out
}

// shade tints a mask of the whole picture, whatever its size, and draws its rim in full.
func shade(dst *image.RGBA, mask ops.Mask, c colour, opacity float64, width int) {
	mask = scaledMask(mask, dst.Rect.Size())
	tint(dst, mask, c, opacity)
	tint(dst, rim(mask, width+1), ink, 0.5) // so that it shows on any colour
	tint(dst, rim(mask, width), c, 1)
}

// scaledMask returns the pixels of a picture of another size that hold any of the target.
func scaledMask(mask ops.Mask, size image.Point) ops.Mask {
	if mask.Size() == size {
		return mask
	}
	var runs []ops.Run
	for _, run := range mask.Runs {
		x0, _ := covered(int(run.X0), mask.W, size.X)
		_, x1 := covered(int(run.X1)-1, mask.W, size.X)
		y0, y1 := covered(int(run.Y), mask.H, size.Y)
		for y := y0; y < y1; y++ {
			runs = append(runs, ops.Run{Y: int32(y), X0: int32(x0), X1: int32(x1)})
		}
	}
	return ops.Merge(size, runs)
}

// rim returns the pixels of a mask that have ground so far above, below or beside them.
func rim(mask ops.Mask, width int) ops.Mask {
	inner := mask
	for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		dx, dy := int32(width*step.X), int32(width*step.Y)
		moved := ops.Mask{Runs: make([]ops.Run, len(mask.Runs))}
		for i, r := range mask.Runs {
			moved.Runs[i] = ops.Run{Y: r.Y + dy, X0: r.X0 + dx, X1: r.X1 + dx}
		}
		inner = inner.Intersect(moved)
	}
	return mask.Subtract(inner)
}

func tint(dst *image.RGBA, mask ops.Mask, c colour, opacity float64) {
	for _, r := range mask.Runs {
		for x := int(r.X0); x < int(r.X1); x++ {
			c.blend(dst.Pix[dst.PixOffset(x, int(r.Y)):], opacity)
		}
	}
}
