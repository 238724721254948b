// Package draw makes pictures for people: maps in colour, scan paths, contact
// sheets and flow diagrams.
//
// A function whose name ends in In first shrinks its subject to fit a box,
// which costs far less than shrinking the finished picture, and keeps marks
// and text legible. It never enlarges.
package draw

import (
	"image"
	"image/draw"

	"dorsal/internal/parallel"
	"dorsal/ops"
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
	if photo, ok := picture.(*ops.Image); ok {
		return scalePhoto(photo, size)
	}
	from := asRGBA(picture)
	if from.Rect.Size() == size {
		return from
	}
	out := image.NewRGBA(image.Rectangle{Max: size})
	resample(from.Pix, from.Rect.Size(), size, 4, func(y int, row []float32) {
		pix := out.Pix[y*out.Stride:][:len(row)]
		for i, v := range row {
			pix[i] = uint8(v + 0.5)
		}
	})
	return out
}

// asRGBA returns picture with its corner at the origin, and no gaps between its rows.
func asRGBA(picture image.Image) *image.RGBA {
	bounds := picture.Bounds()
	if p, ok := picture.(*image.RGBA); ok && bounds.Min == (image.Point{}) && p.Stride == 4*bounds.Dx() {
		return p
	}
	out := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
	draw.Draw(out, out.Rect, picture, bounds.Min, draw.Src)
	return out
}

func scalePhoto(photo *ops.Image, size image.Point) *image.RGBA {
	if size == photo.Bounds().Size() {
		return Photo(photo)
	}
	out := image.NewRGBA(image.Rectangle{Max: size})
	for channel, plane := range photo.Planes() {
		resample(plane, photo.Bounds().Size(), size, 1, func(y int, row []float32) {
			pix := out.Pix[y*out.Stride:]
			for x, v := range row {
				pix[4*x+channel], pix[4*x+3] = uint8(v/257+0.5), 0xff
			}
		})
	}
	return out
}

func scaleMap(m ops.Map, size image.Point) ops.Map {
	if size == image.Pt(m.W, m.H) {
		return m
	}
	out := ops.NewMap(size.X, size.Y)
	resample(m.Pix, image.Pt(m.W, m.H), size, 1, func(y int, row []float32) { copy(out.Row(y), row) })
	return out
}

// resample gives each new pixel the mean of the area that it covers. It hands
// the new rows to emit, from several goroutines.
func resample[T uint8 | uint16 | float32](pix []T, from, to image.Point, channels int, emit func(y int, row []float32)) {
	columns, rows := footprints(from.X, to.X), footprints(from.Y, to.Y)
	stride := from.X * channels
	parallel.Rows(max(from.X*from.Y/to.Y, to.X), to.Y, func(y0, y1 int) {
		tall, row := make([]float32, stride), make([]float32, to.X*channels)
		for y := y0; y < y1; y++ {
			clear(tall)
			for i, weight := range rows[y].weights {
				for x, v := range pix[(rows[y].first+i)*stride:][:len(tall)] {
					tall[x] += weight * float32(v)
				}
			}
			for x, column := range columns {
				for c := range channels {
					row[x*channels+c] = column.mean(tall[c:], channels)
				}
			}
			emit(y, row)
		}
	})
}

// A footprint is the old samples that a new one covers, and their shares of it.
type footprint struct {
	first   int
	weights []float32
}

func footprints(from, to int) []footprint {
	all := make([]footprint, to)
	for i := range all {
		// In these units an old sample is `to` long, and a new one `from`.
		start, end := i*from, (i+1)*from
		all[i].first = start / to
		for at := start / to * to; at < end; at += to {
			overlap := min(at+to, end) - max(at, start)
			all[i].weights = append(all[i].weights, float32(overlap)/float32(from))
		}
	}
	return all
}

func (f footprint) mean(samples []float32, stride int) (sum float32) {
	for i, weight := range f.weights {
		sum += weight * samples[(f.first+i)*stride]
	}
	return sum
}
