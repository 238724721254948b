package maskfile

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"

	"dorsal/ops/imagefile"
)

// A source gives the pixels of a file as runs of one shade.
type source struct {
	size     image.Point
	step     int  // the 16-bit level of the file's value 1
	lossy    bool // its values are shades, and cannot be numbers
	paletted bool
	// runAt gives a pixel's shade and the column where that shade ends. It is called in row order.
	runAt func(x, y int) (shade, int)
}

func readSource(path string) (source, imagefile.Header, error) {
	stored, header, err := imagefile.ReadStored(path)
	if err != nil {
		return source{}, header, err
	}
	if samples, ok := stored.(*imagefile.Samples); ok {
		if samples.Channels > 1 {
			return source{}, header, fmt.Errorf("%s: has %d channels; save a mask as one channel of numbers",
				path, samples.Channels)
		}
		return sampleSource(samples), header, nil
	}
	src := source{size: stored.Bounds().Size(), step: 257, lossy: header.Lossy, runAt: runReader(stored)}
	_, src.paletted = stored.(*image.Paletted)
	if !src.paletted && isDeep(stored.ColorModel()) {
		src.step = 1
	}
	return src, header, nil
}

func isDeep(model color.Model) bool {
	return model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model
}

// sampleSource gives whole numbers as themselves, and fractions as white above a half and black below.
func sampleSource(samples *imagefile.Samples) source {
	const maxNumber = 1 << 53
	row := make([]float64, samples.W)
	whole := true
	for y := range samples.H {
		samples.Row(row, 0, y)
		for _, v := range row {
			whole = whole && (v == math.Floor(v) || math.IsNaN(v))
		}
	}
	shadeOf := func(v float64) shade {
		var number int64
		switch {
		case !whole && v > 0.5:
			number = white
		case whole && !math.IsNaN(v):
			number = int64(min(max(v, -maxNumber), maxNumber))
		}
		level := uint16(min(max(number, 0), white))
		return shade{color.RGBA64{R: level, G: level, B: level, A: white}, number}
	}
	runAt := func(x, y int) (shade, int) {
		if x == 0 {
			samples.Row(row, 0, y)
		}
		end := x + 1
		for end < len(row) && row[end] == row[x] {
			end++
		}
		return shadeOf(row[x]), end
	}
	return source{size: image.Pt(samples.W, samples.H), step: 1, lossy: !whole, runAt: runAt}
}

func runReader(src image.Image) func(x, y int) (shade, int) {
	w := src.Bounds().Dx()
	at := func(x, y int) shade { return shade{RGBA64: color.RGBA64Model.Convert(src.At(x, y)).(color.RGBA64)} }
	if fast, ok := src.(image.RGBA64Image); ok {
		at = func(x, y int) shade { return shade{RGBA64: fast.RGBA64At(x, y)} }
	}
	if paletted, ok := src.(*image.Paletted); ok {
		at = func(x, y int) shade { return shade{paletted.RGBA64At(x, y), int64(paletted.ColorIndexAt(x, y))} }
	}
	if pix, stride, depth := rawPixels(src); pix != nil {
		return func(x, y int) (shade, int) {
			return at(x, y), x + repeats(pix[y*stride:][x*depth:w*depth], depth)
		}
	}
	return func(x, y int) (shade, int) {
		s := at(x, y)
		end := x + 1
		for end < w && at(end, y) == s {
			end++
		}
		return s, end
	}
}

func rawPixels(src image.Image) (pix []byte, stride, depth int) {
	switch src := src.(type) {
	case *image.Gray:
		return src.Pix, src.Stride, 1
	case *image.Paletted:
		return src.Pix, src.Stride, 1
	case *image.Gray16:
		return src.Pix, src.Stride, 2
	case *image.RGBA:
		return src.Pix, src.Stride, 4
	case *image.NRGBA:
		return src.Pix, src.Stride, 4
	}
	return nil, 0, 0
}

// repeats counts the equal pixels of depth bytes with which row begins.
// They last as long as the row equals itself moved by one pixel.
func repeats(row []byte, depth int) int {
	const block = 64
	moved := row[depth:]
	n := 0
	for n+block <= len(moved) && bytes.Equal(row[n:n+block], moved[n:n+block]) {
		n += block
	}
	for n < len(moved) && row[n] == moved[n] {
		n++
	}
	return n/depth + 1
}
