package imagefile

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// FromImage lays any Go image over white. Its top left corner becomes (0, 0).
func FromImage(src image.Image) *ops.Image { return convert(src, Header{Orientation: Upright}) }

// A rowReader fills r, g and b with row y, counted from the top. It may hold
// scratch space, so each goroutine makes its own.
type rowReader func(y int, r, g, b []uint16)

func convert(src image.Image, header Header) *ops.Image {
	o := header.Orientation
	switch src := src.(type) {
	case *ops.Image:
		return turned(src, o)
	case *Samples:
		return src.upright(o)
	}
	stored := src.Bounds().Size()
	planes := 3
	if model := src.ColorModel(); model == color.GrayModel || model == color.Gray16Model {
		planes = 1
	}
	newImage := func(size image.Point) *ops.Image {
		return ops.ImageOfChannels(size, ops.NewChannels(size, planes), cmp.Or(header.stored, rangeOf(src)))
	}
	dst := newImage(o.Size(stored))
	if src.Bounds().Empty() {
		return dst
	}
	parallel.Rows(stored.X, stored.Y, func(y0, y1 int) {
		read := rowsOf(src)
		if o == Upright {
			fill(dst, y0, read, y0, y1)
			return
		}
		strip := newImage(image.Pt(stored.X, min(32, y1-y0)))
		for y := y0; y < y1; y += strip.H {
			rows := min(strip.H, y1-y)
			fill(strip, 0, read, y, y+rows)
			for p := range planes {
				Turn(o, dst.Planes()[p], strip.Planes()[p][:rows*strip.W], y, stored)
			}
		}
	})
	return dst
}

// turned sets an image of 8-bit colours upright.
func turned(src *ops.Image, o Orientation) *ops.Image {
	if o == Upright {
		return src
	}
	size := o.Size(src.Size())
	dst := ops.NewImage(size.X, size.Y)
	for p, plane := range src.Planes() {
		Turn(o, dst.Planes()[p], plane, 0, src.Size())
	}
	return dst
}

// rangeOf returns the stored values of a picture's black and white.
func rangeOf(picture image.Image) ops.Range {
	switch picture.ColorModel() {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		return ops.Range{Hi: 0xffff}
	}
	return ops.Range{Hi: 0xff}
}

// fill reads rows y0 to y1 into dst, starting at its row top.
func fill(dst *ops.Image, top int, read rowReader, y0, y1 int) {
	for y := y0; y < y1; y++ {
		i := (top + y - y0) * dst.W
		read(y, dst.R[i:][:dst.W], dst.G[i:][:dst.W], dst.B[i:][:dst.W])
	}
}

func rowsOf(src image.Image) rowReader {
	switch src := src.(type) {
	case *image.YCbCr:
		if src.Rect.Min.X >= 0 && src.Rect.Min.Y >= 0 { // chroma is sited irregularly below zero
			return ycbcrRows(src, fullRange())
		}
	case *image.Gray:
		return func(y int, grey, _, _ []uint16) {
			for x, v := range src.Pix[y*src.Stride:][:len(grey)] {
				grey[x] = uint16(v) * 257
			}
		}
	case *image.Gray16:
		return func(y int, grey, _, _ []uint16) {
			for x := range grey {
				grey[x] = binary.BigEndian.Uint16(src.Pix[y*src.Stride+2*x:])
			}
		}
	case *image.RGBA:
		return premultipliedRows(src)
	case *image.NRGBA:
		return straightRows(src)
	case *image.Paletted:
		return palettedRows(src)
	}
	return anyRows(src)
}

func premultipliedRows(src *image.RGBA) rowReader {
	return func(y int, r, g, b []uint16) {
		row := src.Pix[y*src.Stride:]
		for x := range r {
			p := row[4*x:][:4]
			white := 255 - p[3]
			r[x], g[x], b[x] = uint16(p[0]+white)*257, uint16(p[1]+white)*257, uint16(p[2]+white)*257
		}
	}
}

func straightRows(src *image.NRGBA) rowReader {
	return func(y int, r, g, b []uint16) {
		row := src.Pix[y*src.Stride:]
		for x := range r {
			p := row[4*x:][:4]
			if p[3] == 255 {
				r[x], g[x], b[x] = uint16(p[0])*257, uint16(p[1])*257, uint16(p[2])*257
			} else {
				r[x], g[x], b[x] = overWhite(color.NRGBA{p[0], p[1], p[2], p[3]}.RGBA())
			}
		}
	}
}

func palettedRows(src *image.Paletted) rowReader {
	var table [256]struct{ r, g, b uint16 }
	for i := range min(len(table), len(src.Palette)) {
		table[i].r, table[i].g, table[i].b = overWhite(src.Palette[i].RGBA())
	}
	return func(y int, r, g, b []uint16) {
		for x, i := range src.Pix[y*src.Stride:][:len(r)] {
			r[x], g[x], b[x] = table[i].r, table[i].g, table[i].b
		}
	}
}

func anyRows(src image.Image) rowReader {
	at := func(x, y int) (r, g, b, a uint32) { return src.At(x, y).RGBA() }
	if src, ok := src.(image.RGBA64Image); ok { // which allocates nothing
		at = func(x, y int) (r, g, b, a uint32) { return src.RGBA64At(x, y).RGBA() }
	}
	corner := src.Bounds().Min
	return func(y int, r, g, b []uint16) {
		for x := range r {
			r[x], g[x], b[x] = overWhite(at(corner.X+x, corner.Y+y))
		}
	}
}

// overWhite takes a premultiplied colour.
func overWhite(r, g, b, a uint32) (_, _, _ uint16) {
	white := 0xffff - a
	return uint16(min(r+white, 0xffff)), uint16(min(g+white, 0xffff)), uint16(min(b+white, 0xffff))
}

// deinterleave widens 8-bit colours to planes. It takes four pixels at a time, as the 16-bit lanes of a word.
func deinterleave(r, g, b []uint16, rgb []byte) {
	const lowBytes = 0x00ff_00ff_00ff_00ff
	x := 0
	for ; 3*x+16 <= len(rgb); x += 4 {
		pixels := (*[16]byte)(rgb[3*x:])
		redGreen := everyThirdPair((*[12]byte)(pixels[:]))
		greenBlue := everyThirdPair((*[12]byte)(pixels[1:]))
		putLanes((*[4]uint16)(r[x:]), redGreen&lowBytes*257)
		putLanes((*[4]uint16)(g[x:]), greenBlue&lowBytes*257)
		putLanes((*[4]uint16)(b[x:]), greenBlue>>8&lowBytes*257)
	}
	for ; x < len(r); x++ {
		r[x], g[x], b[x] = uint16(rgb[3*x])*257, uint16(rgb[3*x+1])*257, uint16(rgb[3*x+2])*257
	}
}

// everyThirdPair returns the two bytes at each of 0, 3, 6 and 9.
func everyThirdPair(p *[12]byte) uint64 {
	order := binary.LittleEndian
	return uint64(order.Uint16(p[0:])) | uint64(order.Uint16(p[3:]))<<16 |
		uint64(order.Uint16(p[6:]))<<32 | uint64(order.Uint16(p[9:]))<<48
}

// putLanes compiles to one store.
func putLanes(dst *[4]uint16, word uint64) {
	dst[0], dst[1], dst[2], dst[3] = uint16(word), uint16(word>>16), uint16(word>>32), uint16(word>>48)
}
