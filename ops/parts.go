package ops

import (
	"image"
	"slices"
)

// A Connectivity says which pixels are neighbours.
type Connectivity int32

const (
	Four  Connectivity = iota // those that share a side
	Eight                     // those that share a corner too
)

// Parts returns the 8-connected parts of the target, in the order of their first pixels.
func (m Mask) Parts() []Mask { return m.split(Connect(m.Runs, Eight)) }

// split returns a mask for each number that the runs have. The numbers count from 0, in order of appearance.
func (m Mask) split(numbers []int) []Mask {
	var lengths []int
	for _, n := range numbers {
		if n == len(lengths) {
			lengths = append(lengths, 0)
		}
		lengths[n]++
	}
	parts := make([]Mask, len(lengths))
	room := make([]Run, len(m.Runs))
	for n, length := range lengths {
		parts[n] = Mask{W: m.W, H: m.H, Runs: room[:0:length]}
		room = room[length:]
	}
	for i, n := range numbers {
		parts[n].Runs = append(parts[n].Runs, m.Runs[i])
	}
	return parts
}

// Connect is connected-component labelling, by union-find. It returns the number of each run's
// part, counting from 0 in order of appearance. The runs are in row order, and may touch.
func Connect(runs []Run, by Connectivity) []int {
	parent := make([]int, len(runs))
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	join := func(i, j int) {
		a, b := root(i), root(j)
		parent[max(a, b)] = min(a, b)
	}
	reach := int32(by)
	above := 0
	for i, r := range runs {
		parent[i] = i
		if i > 0 && runs[i-1].Y == r.Y && runs[i-1].X1 == r.X0 {
			join(i, i-1)
		}
		for runs[above].Y < r.Y-1 || runs[above].Y == r.Y-1 && runs[above].X1+reach <= r.X0 {
			above++
		}
		for j := above; runs[j].Y < r.Y && runs[j].X0 < r.X1+reach; j++ {
			join(i, j)
		}
	}
	part := make([]int, len(runs))
	count := 0
	for i := range part {
		if first := root(i); first < i {
			part[i] = part[first]
		} else {
			part[i] = count
			count++
		}
	}
	return part
}

// Holes returns the 4-connected parts of the ground that do not reach the picture's border.
func (m Mask) Holes() (holes []Mask) {
	ground := m.Complement()
	for _, part := range ground.split(Connect(ground.Runs, Four)) {
		if box := part.Bounds(); box.Min.X > 0 && box.Min.Y > 0 && box.Max.X < m.W && box.Max.Y < m.H {
			holes = append(holes, part)
		}
	}
	return holes
}

// FillHoles gives each of some masks, which share no pixel, the holes of their union that it alone borders.
func FillHoles(size image.Point, masks []Mask) []Mask {
	runs, owners := Interleave(masks)
	added := make([][]Run, len(masks))
	for _, hole := range Merge(size, slices.Clone(runs)).Holes() {
		if owner, alone := soleNeighbour(hole, runs, owners); alone {
			added[owner] = append(added[owner], hole.Runs...)
		}
	}
	filled := slices.Clone(masks)
	for i, more := range added {
		if more != nil {
			filled[i] = Merge(size, append(more, masks[i].Runs...))
		}
	}
	return filled
}

// soleNeighbour returns an owner of the runs beside a hole, and whether there is no other.
func soleNeighbour(hole Mask, runs []Run, owners []int) (owner int, alone bool) {
	owner = -1
	for _, r := range hole.Runs {
		for _, beside := range [...]Run{{r.Y - 1, r.X0, r.X1}, {r.Y, r.X0 - 1, r.X1 + 1}, {r.Y + 1, r.X0, r.X1}} {
			first, end := Crossing(runs, beside)
			for _, other := range owners[first:end] {
				if owner >= 0 && other != owner {
					return owner, false
				}
				owner = other
			}
		}
	}
	return owner, true
}
