package maskfile

import (
	"bytes"
	"image"
	"image/color"

	"dorsal/ops"
)

// A shade is a pixel's premultiplied colour, with its index if it is from a palette.
type shade struct {
	color.RGBA64
	index uint8
}

func (s shade) level() int   { return int(max(s.R, s.G, s.B)) }
func (s shade) isGrey() bool { return s.R == s.G && s.G == s.B }

// A picture is a mask image cut into runs of one shade, of which there are few.
type picture struct {
	size    image.Point
	runs    []ops.Run // covering every pixel, in row order
	patchOf []int32   // for each run
	patches []patch   // in order of appearance
}

// A patch is all the pixels of one shade.
type patch struct {
	shade
	area  int
	inner int // the pixels whose neighbours to the left and above are of the shade too
}

// solid tells a painted area from a shade that only softens edges.
func (p patch) solid() bool { return 4*p.inner >= p.area }

// cut returns false, early, for a picture with so much texture that it must be a photo.
func cut(src image.Image) (*picture, bool) {
	pic := &picture{size: src.Bounds().Size()}
	runAt, known := runReader(src), map[shade]int32{}
	texture, maxTexture := 0, max(pic.size.X*pic.size.Y/3, 512)
	for y := range pic.size.Y {
		for x := 0; x < pic.size.X; {
			s, end := runAt(x, y)
			i, seen := known[s]
			if !seen {
				i, known[s] = int32(len(pic.patches)), int32(len(pic.patches))
				pic.patches = append(pic.patches, patch{shade: s})
			}
			pic.patches[i].area += end - x
			pic.runs, pic.patchOf = append(pic.runs, ops.Run{Y: int32(y), X0: int32(x), X1: int32(end)}), append(pic.patchOf, i)
			if s.A == white && white/8 < s.level() && s.level() < white-white/8 {
				texture++
			}
			x = end
		}
		if texture > maxTexture {
			return nil, false
		}
	}
	pic.countInner()
	return pic, true
}

func (pic *picture) countInner() {
	above := 0
	for i, r := range pic.runs {
		for pic.runs[above].Y < r.Y-1 || pic.runs[above].Y < r.Y && pic.runs[above].X1 <= r.X0 {
			above++
		}
		for j := above; pic.runs[j].Y < r.Y && pic.runs[j].X0 < r.X1; j++ {
			if pic.patchOf[j] == pic.patchOf[i] {
				pic.patches[pic.patchOf[i]].inner += int(min(r.X1, pic.runs[j].X1) - max(r.X0+1, pic.runs[j].X0))
			}
		}
	}
}

// runReader returns a function that gives a pixel's shade and the column where that shade ends.
func runReader(src image.Image) func(x, y int) (shade, int) {
	w := src.Bounds().Dx()
	at := func(x, y int) shade { return shade{RGBA64: color.RGBA64Model.Convert(src.At(x, y)).(color.RGBA64)} }
	if fast, ok := src.(image.RGBA64Image); ok {
		at = func(x, y int) shade { return shade{RGBA64: fast.RGBA64At(x, y)} }
	}
	if paletted, ok := src.(*image.Paletted); ok {
		at = func(x, y int) shade { return shade{paletted.RGBA64At(x, y), paletted.ColorIndexAt(x, y)} }
	}
	if pix, stride, depth := rawPixels(src); pix != nil {
		return func(x, y int) (shade, int) {
			return at(x, y), x + repeats(pix[y*stride:][x*depth:w*depth], depth)
		}
	}
	return func(x, y int) (shade, int) {
		s, end := at(x, y), x+1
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
	moved, n := row[depth:], 0
	for n+block <= len(moved) && bytes.Equal(row[n:n+block], moved[n:n+block]) {
		n += block
	}
	for n < len(moved) && row[n] == moved[n] {
		n++
	}
	return n/depth + 1
}

// isSoft reports whether most shades only blend the edges of others.
func (pic *picture) isSoft() bool {
	thin := pic.count(func(p patch) bool { return !p.solid() })
	return thin >= 4 && 2*thin > len(pic.patches)
}

func (pic *picture) count(holds func(patch) bool) (n int) {
	for _, p := range pic.patches {
		if holds(p) {
			n++
		}
	}
	return n
}

func (pic *picture) has(holds func(patch) bool) bool { return pic.count(holds) > 0 }
