package maskfile

import (
	"image/color"

	"dorsal/ops"
)

// A shade is a pixel's premultiplied colour.
type shade struct {
	color.RGBA64
	number int64 // its index in a palette, or its value in an array
}

func (s shade) level() int    { return int(max(s.R, s.G, s.B)) }
func (s shade) opacity() int  { return int(s.A) }
func (s shade) isGrey() bool  { return s.R == s.G && s.G == s.B }
func (s shade) isBlack() bool { return s.level() == 0 }
func (s shade) isWhite() bool { return s.isGrey() && s.R == white }

// A picture is a mask image cut into runs of one shade, of which there are few.
type picture struct {
	source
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
func cut(src source) (*picture, bool) {
	pic := &picture{source: src}
	known := map[shade]int32{}
	texture := 0
	maxTexture := max(src.size.X*src.size.Y/3, 512)
	ripple := white / 8 // what compression leaves in the black
	if src.step == 1 {
		ripple = 0 // a photo of 12 bits is all that dark
	}
	for y := range src.size.Y {
		for x := 0; x < src.size.X; {
			s, end := src.runAt(x, y)
			i, seen := known[s]
			if !seen {
				i = int32(len(pic.patches))
				known[s] = i
				pic.patches = append(pic.patches, patch{shade: s})
			}
			pic.patches[i].area += end - x
			pic.runs = append(pic.runs, ops.Run{Y: int32(y), X0: int32(x), X1: int32(end)})
			pic.patchOf = append(pic.patchOf, i)
			if s.A == white && ripple < s.level() && s.level() < white-white/8 {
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

// isSoft reports whether most shades only blend the edges of others.
func (pic *picture) isSoft() bool {
	thin := pic.count(func(p patch) bool { return !p.solid() })
	// Deep files that reach neither 8-bit white nor half their range number small objects.
	peak := pic.peak(shade.level)
	numbers := pic.step == 1 && peak != 255 && peak <= half
	return thin >= 4 && 2*thin > len(pic.patches) && !numbers && !pic.isPastWhite()
}

// isPastWhite reports whether an array has numbers that no shade of 16 bits could be.
func (pic *picture) isPastWhite() bool {
	return pic.has(func(p patch) bool { return p.number > white })
}

func (pic *picture) isGrey() bool { return pic.count(patch.isGrey) == len(pic.patches) }

func (pic *picture) count(holds func(patch) bool) (n int) {
	for _, p := range pic.patches {
		if holds(p) {
			n++
		}
	}
	return n
}

func (pic *picture) has(holds func(patch) bool) bool { return pic.count(holds) > 0 }
