package ops

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
)

// Distance is the exact Euclidean distance transform. Where src is above ½, dst is the distance to the nearest sample
// that is not, and at most limit. Elsewhere it is 0. Samples lie spacing apart, which is a power of two.
func Distance(dst, src Map, spacing, limit float64) {
	far := float32(math.Ceil(limit / spacing))
	parallel.Rows(src.H, src.W, func(x0, x1 int) { distanceDown(dst, src, x0, x1, far) })
	parallel.Rows(src.W, src.H, func(y0, y1 int) {
		squares := Aligned(src.W + 2*shallow)
		fill(squares, kernel.Limit) // beyond the border there is no ground
		e := envelope{make([]int, src.W), make([]int, src.W), make([]int, src.W)}
		for y := y0; y < y1; y++ {
			row := dst.Row(y)
			_, deepest := rangeOf(row)
			reach := int(deepest) // no nearer ground lies further across than this
			if reach > shallow {
				e.distanceOfRuns(row, spacing, limit)
				continue
			}
			kernel.Square(squares[shallow:][:len(row)], row)
			across := offsetSquares[shallow-reach:][:2*reach+1]
			kernel.Nearest(row, squares[shallow-reach:], across, float32(spacing), float32(limit))
		}
	})
}

// shallow is the depth up to which trying every offset in vectors is quicker than finding an envelope.
const shallow = 64

var offsetSquares = func() (squares [2*shallow + 1]float32) {
	for i := range squares {
		squares[i] = float32((i - shallow) * (i - shallow))
	}
	return squares
}()

// distanceDown sets columns x0 to x1 of dst to the distance from the ground within each column, and at most far.
func distanceDown(dst, src Map, x0, x1 int, far float32) {
	above := make([]float32, x1-x0)
	fill(above, far)
	for y := range src.H {
		row := dst.Row(y)[x0:x1]
		kernel.Deepen(row, src.Row(y)[x0:x1], above, far)
		above = row
	}
	for y := src.H - 2; y >= 0; y-- {
		kernel.Shallow(dst.Row(y)[x0:x1], dst.Row(y + 1)[x0:x1])
	}
}

// An envelope is the lower one of the parabolas (x − i)² + squares[i], after Meijster, Roerdink and Hesselink.
type envelope struct {
	squares []int
	centres []int // the i of each parabola that is lowest somewhere
	starts  []int // the x from which it is
}

func (e envelope) at(x, i int) int { return (x-i)*(x-i) + e.squares[i] }

// distanceOfRuns does each run alone, with the ground at its ends, since no distance reaches across the ground.
func (e envelope) distanceOfRuns(row []float32, spacing, limit float64) {
	for x := 0; x < len(row); x++ {
		start := x
		for x < len(row) && row[x] > 0 {
			x++
		}
		if x > start {
			e.distanceAcross(row[max(start-1, 0):min(x+1, len(row))], spacing, limit)
		}
	}
}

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
