// Package region turns outlines into runs of pixels, and joins, parts and turns such runs.
package region

import (
	"cmp"
	"image"
	"slices"

	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// Merge returns the mask that runs cover, in any order and overlapping or not. It spoils runs.
func Merge(size image.Point, runs []ops.Run) ops.Mask {
	slices.SortFunc(runs, func(a, b ops.Run) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X0, b.X0)) })
	joined := runs[:0]
	for _, r := range runs {
		joined = Extend(joined, r)
	}
	return ops.Mask{W: size.X, H: size.Y, Runs: slices.Clone(joined)} // masks last, so they keep no spare room
}

// Extend appends r, which starts no earlier than the last of runs, joining the two if they touch.
func Extend(runs []ops.Run, r ops.Run) []ops.Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Y == r.Y && runs[last].X1 >= r.X0 {
		runs[last].X1 = max(runs[last].X1, r.X1)
		return runs
	}
	return append(runs, r)
}

// Bounds returns the least rectangle that holds the mask's target.
func Bounds(mask ops.Mask) image.Rectangle {
	var box image.Rectangle
	for _, r := range mask.Runs {
		box = box.Union(image.Rect(int(r.X0), int(r.Y), int(r.X1), int(r.Y)+1))
	}
	return box
}

// Parts returns the 8-connected parts of a mask, in the order of their first pixels.
func Parts(mask ops.Mask) []ops.Mask {
	var parts []ops.Mask
	for i, part := range Connect(mask.Runs) {
		if part == len(parts) {
			parts = append(parts, ops.Mask{W: mask.W, H: mask.H})
		}
		parts[part].Runs = append(parts[part].Runs, mask.Runs[i])
	}
	return parts
}

// Connect returns the number of each run's 8-connected part, counting from 0
// in order of appearance. The runs are in row order, and may touch.
func Connect(runs []ops.Run) []int {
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
	above := 0
	for i, r := range runs {
		parent[i] = i
		if i > 0 && runs[i-1].Y == r.Y && runs[i-1].X1 == r.X0 {
			join(i, i-1)
		}
		for runs[above].Y < r.Y-1 || runs[above].Y == r.Y-1 && runs[above].X1 < r.X0 {
			above++
		}
		for j := above; runs[j].Y < r.Y && runs[j].X0 <= r.X1; j++ {
			join(i, j)
		}
	}
	part, count := make([]int, len(runs)), 0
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

// Turn sets upright a mask that was drawn on a photo as stored.
func Turn(mask ops.Mask, o imagefile.Orientation) ops.Mask {
	if o == imagefile.Upright {
		return mask
	}
	stored := image.Pt(mask.W, mask.H)
	turned := ops.Mask{W: o.Size(stored).X, H: o.Size(stored).Y}
	box := Bounds(mask)
	if box.Empty() {
		return turned
	}
	before, after := make([]byte, box.Dx()*box.Dy()), make([]byte, box.Dx()*box.Dy())
	for _, r := range mask.Runs {
		row := before[(int(r.Y)-box.Min.Y)*box.Dx():]
		for x := r.X0; x < r.X1; x++ {
			row[int(x)-box.Min.X] = 1
		}
	}
	imagefile.Turn(o, after, before, 0, box.Size())
	corner := image.Rectangle{o.Place(box.Min, stored), o.Place(box.Max.Sub(image.Pt(1, 1)), stored)}.Canon().Min
	for y, row := range slices.Collect(slices.Chunk(after, o.Size(box.Size()).X)) {
		turned.AppendRow(corner.Y+y, row)
	}
	for i := range turned.Runs {
		turned.Runs[i].X0 += int32(corner.X)
		turned.Runs[i].X1 += int32(corner.X)
	}
	return turned
}
