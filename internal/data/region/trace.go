package region

import (
	"image"

	"dorsal/ops"
)

// Trace returns the polygon, along the sides of its pixels, of an 8-connected mask that is not empty.
// Each hole is joined to the outside by a cut of no width, so filling the polygon gives exactly the mask.
func Trace(mask ops.Mask) []image.Point {
	b := boundary{runs: mask.Runs, next: make([]int, 2*len(mask.Runs)), previous: make([]int, 2*len(mask.Runs))}
	b.link()
	b.joinHoles()
	var corners []image.Point
	for side := 0; ; {
		from, to := b.ends(side)
		corners = appendCorner(appendCorner(corners, from), to)
		side = b.next[side]
		if side == 0 {
			break
		}
	}
	if last := corners[len(corners)-1]; last == corners[0] {
		corners = corners[1 : len(corners)-1] // the polygon closes in the middle of a straight side
	}
	return corners
}

// appendCorner adds a point, and drops the one before it if that lies on a straight line down or up.
func appendCorner(corners []image.Point, p image.Point) []image.Point {
	n := len(corners)
	switch {
	case n > 0 && corners[n-1] == p:
		return corners
	case n > 1 && corners[n-2].X == p.X && corners[n-1].X == p.X:
		corners = corners[:n-1]
	}
	return append(corners, p)
}

// A boundary is cycles of the sides of runs, joined by level lines.
// Side 2i is the left one of run i, and leads up. Side 2i + 1 is its right one, and leads down.
type boundary struct {
	runs           []ops.Run
	next, previous []int
}

func (b boundary) ends(side int) (from, to image.Point) {
	box := b.runs[side/2].Box()
	if side%2 == 0 {
		return image.Pt(box.Min.X, box.Max.Y), box.Min
	}
	return image.Pt(box.Max.X, box.Min.Y), box.Max
}

// link pairs, from left to right, the sides that end on each line between two rows.
func (b boundary) link() {
	// At a corner that two pixels share, the left side comes first, which keeps them together.
	place := func(side int) int {
		from, _ := b.ends(side)
		return 2*from.X + side%2
	}
	above, below := 0, 0 // the first sides of the two rows
	for y := b.runs[0].Y; above < len(b.next); y++ {
		end := below
		for end < len(b.next) && b.runs[end/2].Y == y {
			end++
		}
		var pair []int
		for i, j := above, below; i < below || j < end; {
			if j == end || i < below && place(i) <= place(j) {
				pair = append(pair, i)
				i++
			} else {
				pair = append(pair, j)
				j++
			}
			if len(pair) == 2 {
				b.join(pair[0], pair[1], int(y))
				pair = pair[:0]
			}
		}
		above, below = below, end
	}
}

// join leads whichever of two sides arrives on a line to the other.
func (b boundary) join(arriving, leaving, y int) {
	if _, to := b.ends(arriving); to.Y != y {
		arriving, leaving = leaving, arriving
	}
	b.next[arriving] = leaving
	b.previous[leaving] = arriving
}

// joinHoles makes one cycle of all. It cuts to each hole along the top of the run to the left of its first pixel.
func (b boundary) joinHoles() {
	seen := make([]bool, len(b.next))
	for first := range b.next {
		if seen[first] {
			continue
		}
		for side := first; !seen[side]; side = b.next[side] {
			seen[side] = true
		}
		if first > 0 {
			left := first - 1
			b.next[b.previous[first]] = b.next[left]
			b.next[left] = first
		}
	}
}
