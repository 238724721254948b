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
