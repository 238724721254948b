package draw

import (
	"fmt"
	"image"
	"image/color"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// This file draws layers: pictures of a part of a photo that are mostly transparent, to be laid over it.

// A Window is a part of a photo, and the size at which to draw it.
type Window struct {
	Box  image.Rectangle
	Size image.Point
}

// Background is the class of an [Object] that is painted background.
const Background = -1

const slate colour = 0x47566e

func colourOf(class int) colour {
	if class == Background {
		return slate
	}
	return classColours[class%len(classColours)].colour
}

// ClassHex returns the colour in which a class is drawn, as CSS writes it.
func ClassHex(class int) string { return colourOf(class).hex() }

func (c colour) hex() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c colour) translucent(opacity float64) color.Color {
	p := c.bytes()
	return color.NRGBA{p[0], p[1], p[2], uint8(round(255 * opacity))}
}

// A layer has few colours, which makes it quick to encode.
type layer struct {
	*image.Paletted
	window Window
}

func newLayer(w Window) layer {
	return layer{image.NewPaletted(image.Rectangle{Max: w.Size}, color.Palette{color.Transparent}), w}
}

// place returns the layer's pixels that hold any of a mask of the photo.
func (l layer) place(mask ops.Mask) ops.Mask {
	box := l.window.Box
	within := ops.Mask{W: box.Dx(), H: box.Dy()}
	for _, r := range mask.Runs {
		if part := r.Box().Intersect(box).Sub(box.Min); !part.Empty() {
			run := ops.Run{Y: int32(part.Min.Y), X0: int32(part.Min.X), X1: int32(part.Max.X)}
			within.Runs = append(within.Runs, run)
		}
	}
	return scaledMask(within, l.window.Size)
}

func (l layer) fill(mask ops.Mask, c color.Color) {
	index := l.Palette.Index(c)
	if l.Palette[index] != c {
		index = len(l.Palette)
		l.Palette = append(l.Palette, c)
	}
	for _, r := range mask.Runs {
		row := l.Pix[int(r.Y)*l.Stride:]
		for x := r.X0; x < r.X1; x++ {
			row[x] = uint8(index)
		}
	}
}

// PaintLayer draws labels as coats of paint.
func PaintLayer(objects []Object, w Window) *image.Paletted {
	l := newLayer(w)
	for _, o := range objects {
		mask := l.place(o.Mask)
		edge := ink
		if o.Class == Background {
			edge = white
		}
		l.fill(mask, colourOf(o.Class).translucent(0.62))
		l.fill(rim(mask, 1), edge.translucent(0.6))
	}
	return l.Paletted
}

// OutlineLayer draws objects as [OutlinesIn] does, with edges of some width.
func OutlineLayer(objects []Object, w Window, width int) *image.Paletted {
	l := newLayer(w)
	for _, o := range objects {
		mask := l.place(o.Mask)
		l.fill(mask, colourOf(o.Class).translucent(0.14))
		l.fill(rim(mask, width+1), ink.translucent(0.5))
		l.fill(rim(mask, width), colourOf(o.Class).translucent(1))
	}
	return l.Paletted
}

// TintLayer shows a map at its own size: more orange up to a reach above 0, and more blue down to as far below.
func TintLayer(m ops.Map, reach float32) *image.Paletted {
	const steps = 63
	var colours color.Palette
	for level := -steps; level <= steps; level++ {
		share := float64(level) / steps
		if level < 0 {
			colours = append(colours, loss.translucent(-0.8*share))
		} else {
			colours = append(colours, gain.translucent(0.8*share))
		}
	}
	out := image.NewPaletted(image.Rectangle{Max: m.Size()}, colours)
	for i, v := range m.Pix {
		out.Pix[i] = uint8(round(steps * (1 + float64(min(max(v/reach, -1), 1)))))
	}
	return out
}

// A Key says which values the colours of a [Map] stand for.
type Key struct {
	Lo      float32  `json:"lo"`
	Hi      float32  `json:"hi"`
	Colours []string `json:"colours"` // evenly spaced from Lo to Hi, as CSS writes them
}

// KeyOf returns the key to [Map] of m.
func KeyOf(m ops.Map) Key {
	lo, hi, colours := scaleOf(m)
	return Key{lo, hi, lists.Map([]int{0, 32, 64, 96, 128, 159, 191, 223, 255}, func(level int) string {
		return fmt.Sprintf("#%x", colours[level][:3])
	})}
}
