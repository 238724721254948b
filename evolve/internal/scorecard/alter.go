package scorecard

import (
	"image"
	"math/rand/v2"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// changes are a set of the ways in which a copy may differ from its photo. Checkpoints hold these numbers.
type changes uint8

const (
	mirror changes = 1 << iota
	zoom
	light  // brightness and gamma
	colour // cast and saturation

	allChanges = mirror | zoom | light | colour
)

// An alteration is data augmentation. It makes another photo that a camera might have taken
// of the same scene: perhaps mirrored, from another distance, and under other light.
type alteration struct {
	frame             focus.Frame
	w, h              int // of the scaled photo
	dx, dy            int // where the frame lies on it
	mirror            bool
	gains             [3]float64
	gamma, saturation float64
}

func newAlteration(rng *rand.Rand, frame focus.Frame, allowed changes) alteration {
	// around draws a factor near 1. It draws for any change, so that the others do not depend on which are allowed.
	around := func(change changes, middle, spread float64) float64 {
		factor := middle * portable.Exp(2*spread*(float64(rng.Float64())-0.5))
		if allowed&change == 0 {
			return 1
		}
		return factor
	}
	a := alteration{frame: frame, mirror: allowed&mirror != 0}
	scale := around(zoom, 0.85, 0.6)
	a.w, a.h = max(1, int(scale*float64(frame.W))), max(1, int(scale*float64(frame.H)))
	roomX, roomY := a.w-frame.W, a.h-frame.H
	if allowed&zoom == 0 {
		// A small shift makes the copy lie otherwise on the cells.
		roomX, roomY = min(ops.Cell, frame.W/4), min(ops.Cell, frame.H/4)
	}
	a.dx, a.dy = int(rng.Float64()*float64(roomX)), int(rng.Float64()*float64(roomY))
	brightness := around(light, 1, 0.6)
	for c := range a.gains {
		a.gains[c] = brightness * around(colour, 1, 0.1)
	}
	a.gamma = around(light, 1, 0.3)
	a.saturation = around(colour, 0.95, 0.4)
	return a
}

// upright returns the part of the copy that shows the photo itself, and no reflection of it.
func (a alteration) upright() image.Rectangle {
	r := image.Rect(0, 0, a.w, a.h).Sub(image.Pt(a.dx, a.dy))
	if a.mirror {
		r.Min.X, r.Max.X = a.frame.W-r.Max.X, a.frame.W-r.Min.X
	}
	return r
}

// reflect returns the pixel, of n, that stands at i when the photo is mirrored beyond its edges.
func reflect(i, n int) int {
	i = (i%(2*n) + 2*n) % (2 * n)
	return min(i, 2*n-1-i)
}

// columns returns the column of the scaled photo that each of the copy's shows.
func (a alteration) columns() []int {
	columns := make([]int, a.frame.W)
	for x := range columns {
		columns[x] = reflect(x+a.dx, a.w)
	}
	if a.mirror {
		slices.Reverse(columns)
	}
	return columns
}

func move[T uint16 | float32](a alteration, dst, scaled []T) {
	columns := a.columns()
	for y := range a.frame.H {
		from, to := scaled[reflect(y+a.dy, a.h)*a.w:], dst[y*a.frame.W:][:len(columns)]
		for x, column := range columns {
			to[x] = from[column]
		}
	}
}

func (a alteration) photo(p stream.Photo) stream.Photo {
	altered := stream.Photo{Name: p.Name, Size: image.Pt(a.frame.W, a.frame.H), Header: p.Header}
	altered.Load = func() (*ops.Image, error) {
		im, err := p.Load()
		if err != nil {
			return nil, err
		}
		scaled, out := im.Resize(a.w, a.h), ops.NewImage(a.frame.W, a.frame.H)
		for c, plane := range out.Planes() {
			move(a, plane, scaled.Planes()[c])
		}
		out.Extra = ops.NewChannels(out.Size(), len(scaled.Extra))
		for c, plane := range out.Extra {
			move(a, plane, scaled.Extra[c])
		}
		a.relight(out, slices.Equal(im.R, im.G) && slices.Equal(im.R, im.B))
		return out, nil
	}
	if p.Band != nil {
		altered.Band = func(name string) (ops.Map, error) {
			band, err := p.Band(name)
			if err != nil {
				return ops.Map{}, err
			}
			out := ops.NewMap(a.frame.W, a.frame.H)
			move(a, out.Pix, band.Resize(a.w, a.h).Pix)
			return out, nil
		}
	}
	return altered
}

// relight gives a grey image no colour cast, since its camera never would.
func (a alteration) relight(im *ops.Image, grey bool) {
	if grey {
		a.gains[1], a.gains[2] = a.gains[0], a.gains[0]
	}
	var curves [3][4097]uint16
	for i := 1; i <= 4096; i++ {
		v := portable.Exp(a.gamma * portable.Log(float64(i)/4096))
		for c, gain := range a.gains {
			curves[c][i] = uint16(65535 * min(v*gain, 1))
		}
	}
	const piece = 4096
	var steps [3][piece]uint16
	for at := 0; at < len(im.R); at += piece {
		n := min(piece, len(im.R)-at)
		kernel.Saturate(steps[0][:n], steps[1][:], steps[2][:], im.R[at:], im.G[at:], im.B[at:], int32(a.saturation*256))
		for c, plane := range im.Planes() {
			levels, curve := plane[at:][:n], &curves[c]
			for i, step := range steps[c][:n] {
				levels[i] = curve[step]
			}
		}
	}
}

// mask moves each run to where the scaled photo, and its reflections, show it.
func (a alteration) mask(m ops.Mask) ops.Mask {
	rows := make([][]ops.Run, a.h)
	for _, run := range m.Resize(a.w, a.h).Runs {
		rows[run.Y] = append(rows[run.Y], run)
	}
	out := ops.Mask{W: a.frame.W, H: a.frame.H}
	columns := a.columns()
	scaled := make([]byte, a.w)
	moved := make([]byte, out.W)
	for y := range out.H {
		runs := rows[reflect(y+a.dy, a.h)]
		if len(runs) == 0 {
			continue
		}
		clear(scaled)
		for _, run := range runs {
			for x := run.X0; x < run.X1; x++ {
				scaled[x] = 1
			}
		}
		for x, column := range columns {
			moved[x] = scaled[column]
		}
		out.AppendRow(y, moved)
	}
	return out
}
