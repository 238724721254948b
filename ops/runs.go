package ops

import (
	"image"
	"slices"
)

// Merge returns the mask that runs cover, in any order and overlapping or not. It spoils runs.
func Merge(size image.Point, runs []Run) Mask {
	slices.SortFunc(runs, Run.Compare)
	joined := runs[:0]
	for _, r := range runs {
		joined = Extend(joined, r)
	}
	return Mask{W: size.X, H: size.Y, Runs: slices.Clone(joined)} // masks last, so they keep no spare room
}

// Compare orders runs by their first pixels, row by row.
func (r Run) Compare(other Run) int {
	if r.Y != other.Y {
		return int(r.Y - other.Y)
	}
	return int(r.X0 - other.X0)
}

// Extend appends r, which starts no earlier than the last of runs, joining the two if they touch.
func Extend(runs []Run, r Run) []Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Y == r.Y && runs[last].X1 >= r.X0 {
		runs[last].X1 = max(runs[last].X1, r.X1)
		return runs
	}
	return append(runs, r)
}

// Union returns the pixels of a picture of that size that are in any of the masks.
func Union(size image.Point, masks ...Mask) Mask {
	var runs []Run
	for _, mask := range masks {
		runs = append(runs, mask.Runs...)
	}
	return Merge(size, runs)
}

// Box returns the pixels of the run.
func (r Run) Box() image.Rectangle { return image.Rect(int(r.X0), int(r.Y), int(r.X1), int(r.Y)+1) }

// Crossing returns the range of the runs that share a pixel with r. They are in row order, and do not overlap.
func Crossing(runs []Run, r Run) (first, end int) {
	first, _ = slices.BinarySearchFunc(runs, r, func(other, r Run) int {
		if other.Y < r.Y || other.Y == r.Y && other.X1 <= r.X0 {
			return -1
		}
		return 1
	})
	end = first
	for end < len(runs) && runs[end].Y == r.Y && runs[end].X0 < r.X1 {
		end++
	}
	return first, end
}

// Intersect returns the pixels that are in both masks. It is quickest where m is the smaller.
func (m Mask) Intersect(other Mask) Mask {
	both := Mask{W: m.W, H: m.H}
	for _, r := range m.Runs {
		first, end := Crossing(other.Runs, r)
		for _, o := range other.Runs[first:end] {
			both.Runs = append(both.Runs, Run{r.Y, max(r.X0, o.X0), min(r.X1, o.X1)})
		}
	}
	return both
}

// Subtract returns the pixels of m that are not in hole.
func (m Mask) Subtract(hole Mask) Mask {
	rest := Mask{W: m.W, H: m.H}
	for _, r := range m.Runs {
		first, end := Crossing(hole.Runs, r)
		for _, h := range hole.Runs[first:end] {
			if h.X0 > r.X0 {
				rest.Runs = append(rest.Runs, Run{r.Y, r.X0, h.X0})
			}
			r.X0 = h.X1
		}
		if r.X0 < r.X1 {
			rest.Runs = append(rest.Runs, r)
		}
	}
	return rest
}

// Size returns that of the picture.
func (m Mask) Size() image.Point { return image.Pt(m.W, m.H) }

// Bounds returns the least rectangle that holds the target.
func (m Mask) Bounds() image.Rectangle {
	var box image.Rectangle
	for _, r := range m.Runs {
		box = box.Union(r.Box())
	}
	return box
}

// Above returns the pixels whose values exceed floor.
func (m Map) Above(floor float32) Mask { return Above(m.Size(), m.Pix, floor) }

// Above returns the pixels of a plane whose values exceed floor.
func Above[T float32 | uint8](size image.Point, plane []T, floor T) Mask {
	mask := Mask{W: size.X, H: size.Y}
	marks := make([]byte, size.X)
	for y := range size.Y {
		for x, v := range plane[y*size.X:][:len(marks)] {
			var mark byte
			if v > floor {
				mark = 1
			}
			marks[x] = mark
		}
		mask.AppendRow(y, marks)
	}
	return mask
}

// Interleave returns the runs of all the masks in row order, and the mask of each.
func Interleave(masks []Mask) (runs []Run, owners []int) {
	type owned struct {
		Run
		owner int
	}
	height := 0
	for _, mask := range masks {
		if n := len(mask.Runs); n > 0 {
			height = max(height, int(mask.Runs[n-1].Y)+1)
		}
	}
	next := make([]int, height+1) // a counting sort by row leaves only each row to sort
	for _, mask := range masks {
		for _, r := range mask.Runs {
			next[r.Y+1]++
		}
	}
	for y := range height {
		next[y+1] += next[y]
	}
	all := make([]owned, next[height])
	for i, mask := range masks {
		for _, r := range mask.Runs {
			all[next[r.Y]] = owned{r, i}
			next[r.Y]++
		}
	}
	first := 0
	for _, end := range next {
		slices.SortFunc(all[first:end], func(a, b owned) int { return int(a.X0 - b.X0) })
		first = end
	}
	runs = make([]Run, len(all))
	owners = make([]int, len(all))
	for k, r := range all {
		runs[k] = r.Run
		owners[k] = r.owner
	}
	return runs, owners
}
