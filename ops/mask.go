package ops

import (
	"bytes"
	"cmp"
	"image"
	"slices"
)

// A Mask marks the target's pixels in a picture. It is stored as runs, so
// that the labels of thousands of large photos fit in memory.
type Mask struct {
	W, H int
	Runs []Run // in row order, neither touching nor overlapping
}

// A Run is the pixels X0 to X1 of row Y, the end excluded.
type Run struct{ Y, X0, X1 int32 }

// AppendRow adds row y, below those already there. Its bytes are 1 on the target and 0 elsewhere.
func (m *Mask) AppendRow(y int, row []byte) {
	for x := 0; ; {
		gap := bytes.IndexByte(row[x:], 1)
		if gap < 0 {
			return
		}
		x += gap
		length := bytes.IndexByte(row[x:], 0)
		if length < 0 {
			length = len(row) - x
		}
		m.Runs = append(m.Runs, Run{int32(y), int32(x), int32(x + length)})
		x += length
	}
}

// Area returns the number of target pixels.
func (m Mask) Area() int {
	area := 0
	for _, r := range m.Runs {
		area += int(r.X1 - r.X0)
	}
	return area
}

// Contains reports whether a pixel is on the target.
func (m Mask) Contains(p image.Point) bool {
	_, found := slices.BinarySearchFunc(m.Runs, p, func(r Run, p image.Point) int {
		return cmp.Or(int(r.Y)-p.Y, max(int(r.X0)-p.X, 0), min(int(r.X1)-1-p.X, 0))
	})
	return found
}

// Complement returns the mask of all other pixels.
func (m Mask) Complement() Mask {
	out := Mask{W: m.W, H: m.H}
	runs := m.Runs
	for y := range int32(m.H) {
		x := int32(0)
		for ; len(runs) > 0 && runs[0].Y == y; runs = runs[1:] {
			if runs[0].X0 > x {
				out.Runs = append(out.Runs, Run{y, x, runs[0].X0})
			}
			x = runs[0].X1
		}
		if x < int32(m.W) {
			out.Runs = append(out.Runs, Run{y, x, int32(m.W)})
		}
	}
	return out
}

// Map returns 1 on the target and 0 elsewhere.
func (m Mask) Map() Map {
	out := NewMap(m.W, m.H)
	for _, r := range m.Runs {
		row := out.Row(int(r.Y))
		for x := r.X0; x < r.X1; x++ {
			row[x] = 1
		}
	}
	return out
}

// Resize returns the mask at another size, by nearest pixel. Each target pixel
// also marks the pixel that its centre falls in, so that shrinking loses no thin target.
func (m Mask) Resize(w, h int) Mask {
	if w == m.W && h == m.H {
		return m
	}
	// centre is the pixel, of to, in which the centre of pixel i, of from, falls.
	centre := func(i, from, to int) int { return (2*i + 1) * to / (2 * from) }
	// sampling is the first pixel, of to, whose centre falls in pixel i or later.
	sampling := func(i, from, to int) int { return (2*i*to + from - 1) / (2 * from) }
	out := Mask{W: w, H: h}
	if len(m.Runs) == 0 {
		return out
	}
	// Only the rows that the target reaches are drawn, since a photo may hold many small objects.
	top := int(m.Runs[0].Y) * h / m.H
	bottom := min(int(m.Runs[len(m.Runs)-1].Y+1)*h/m.H+1, h)
	marks := make([]byte, w*(bottom-top))
	mark := func(y, x0, x1 int) {
		for x := x0; x < x1; x++ {
			marks[(y-top)*w+x] = 1
		}
	}
	for _, run := range m.Runs {
		row, x0, x1 := int(run.Y), int(run.X0), int(run.X1)
		mark(centre(row, m.H, h), centre(x0, m.W, w), centre(x1-1, m.W, w)+1)
		for y := sampling(row, m.H, h); y < sampling(row+1, m.H, h); y++ {
			mark(y, sampling(x0, m.W, w), sampling(x1, m.W, w))
		}
	}
	for y := top; y < bottom; y++ {
		out.AppendRow(y, marks[(y-top)*w:][:w])
	}
	return out
}
