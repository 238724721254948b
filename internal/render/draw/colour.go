package draw

import (
	"image/color"
	"math"
)

// A colour is written 0xRRGGBB.
type colour uint32

const (
	black   colour = 0x000000
	white   colour = 0xffffff
	ink     colour = 0x1c2129
	faint   colour = 0x5f6875
	rule    colour = 0xc9ced6
	page    colour = 0xf3f4f6
	amber   colour = 0xffd21f
	cyan    colour = 0x2fe0f0
	magenta colour = 0xff2fd0
)

// RGBA implements [color.Color].
func (c colour) RGBA() (r, g, b, a uint32) {
	p := c.bytes()
	return color.RGBA{p[0], p[1], p[2], p[3]}.RGBA()
}

func (c colour) bytes() [4]uint8 { return [4]uint8{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

// blend lays c over the pixel at the start of pix, with an opacity from 0 to 1.
func (c colour) blend(pix []uint8, opacity float64) {
	mix := func(under, over uint8) uint8 {
		return uint8(float64(under) + opacity*float64(int(over)-int(under)) + 0.5)
	}
	p := pixel(pix, 0)
	over := c.bytes()
	p[0], p[1], p[2] = mix(p[0], over[0]), mix(p[1], over[1]), mix(p[2], over[2])
}

// A palette holds opaque pixels for the levels of a colour scale.
type palette [256][4]uint8

// sequential follows viridis, whose lightness rises evenly.
func sequential() *palette {
	return through(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725)
}

// diverging runs from blue through white to red.
func diverging() *palette {
	return through(0x0b2f6b, 0x1d5aa8, 0x3f8ccb, 0x8fc0e4, 0xf7f7f7, 0xf4a888, 0xdf6247, 0xb02a2a, 0x690a1c)
}

// spectrum has only strong colours, which stand out from a grey photo.
func spectrum() *palette { return through(0x2a5cff, 0x12c8e6, 0x3fdc4a, 0xffe01a, 0xff8a12, 0xf01818) }

func through(stops ...colour) *palette {
	var p palette
	for level := range p {
		at := float64(level*(len(stops)-1)) / 255
		below := min(int(at), len(stops)-2)
		p[level] = stops[below].bytes()
		stops[below+1].blend(p[level][:], at-float64(below))
	}
	return &p
}

// A ramp turns a range of values into the levels 0 to 255.
type ramp struct{ lo, gain float64 }

// rounding is the share of a map's magnitude that may be rounding error.
const rounding = 1e-5

// newRamp gives level 0 throughout for a range that is only rounding error.
func newRamp(lo, hi float32) ramp {
	span := float64(hi) - float64(lo)
	if span <= rounding*float64(max(hi, -lo)) {
		return ramp{}
	}
	return ramp{float64(lo), 255 / span}
}

// level takes a value within the ramp's range.
func (r ramp) level(v float32) uint8 { return uint8((float64(v)-r.lo)*r.gain + 0.5) }

func round(v float64) int { return int(math.Floor(v + 0.5)) }
