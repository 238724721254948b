package ops

import (
	"math"

	"dorsal/internal/base/parallel"
)

// Distance is the exact Euclidean distance transform of Meijster, Roerdink and Hesselink. Where src is above ½,
// dst is the distance to the nearest sample that is not, and at most limit. Elsewhere it is 0.
// Samples lie spacing apart.
func Distance(dst, src Map, spacing, limit float64) {
	far := float32(math.Ceil(limit / spacing))
	parallel.Rows(src.H, src.W, func(x0, x1 int) { distanceDown(dst, src, x0, x1, far) })
	parallel.Rows(src.W, src.H, func(y0, y1 int) {
		e := envelope{make([]int, src.W), make([]int, src.W), make([]int, src.W)}
		for y := y0; y < y1; y++ {
			row := dst.Row(y)
			for x := 0; x < len(row); x++ {
				// No distance reaches across the ground, so each run is done alone, with the ground at its ends.
				start := x
				for x < len(row) && row[x] > 0 {
					x++
				}
				if x > start {
					e.distanceAcross(row[max(start-1, 0):min(x+1, len(row))], spacing, limit)
				}
			}
		}
	})
}

// distanceDown sets columns x0 to x1 of dst to the distance from the ground within each column, and at most far.
func distanceDown(dst, src Map, x0, x1 int, far float32) {
	last := make([]float32, x1-x0)
	for x := range last {
		last[x] = far
	}
	for y := range src.H {
		row := dst.Row(y)[x0:x1]
		for x, v := range src.Row(y)[x0:x1] {
			row[x] = 0
			if v > 0.5 {
				row[x] = min(last[x]+1, far)
			}
		}
		last = row
	}
	for y := src.H - 2; y >= 0; y-- {
		row := dst.Row(y)[x0:x1]
		for x, below := range dst.Row(y + 1)[x0:x1] {
			if below+1 < row[x] {
				row[x] = below + 1
			}
		}
	}
}

// An envelope is the lower one of the parabolas (x − i)² + squares[i].
type envelope struct {
	squares []int
	centres []int // the i of each parabola that is lowest somewhere
	starts  []int // the x from which it is
}

func (e envelope) at(x, i int) int { return (x-i)*(x-i) + e.squares[i] }

// distanceAcross turns distances within columns into distances in the plane.
func (e envelope) distanceAcross(row []float32, spacing, limit float64) {
	top := -1
	for i, down := range row {
		e.squares[i] = int(down) * int(down)
		for top >= 0 && e.at(e.starts[top], e.centres[top]) > e.at(e.starts[top], i) {
			top--
		}
		start := 0
		if top >= 0 {
			j := e.centres[top]
			start = 1 + (e.at(0, i)-e.at(0, j))/(2*(i-j))
		}
		if start < len(row) {
			top++
			e.centres[top] = i
			e.starts[top] = start
		}
	}
	for x := len(row) - 1; x >= 0; x-- {
		row[x] = float32(min(spacing*math.Sqrt(float64(e.at(x, e.centres[top]))), limit))
		if x == e.starts[top] {
			top--
		}
	}
}
