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

// Union returns the pixels of a picture of that size that are in any of the masks.
func Union(size image.Point, masks ...ops.Mask) ops.Mask {
	var runs []ops.Run
	for _, mask := range masks {
		runs = append(runs, mask.Runs...)
	}
	return Merge(size, runs)
}

// Subtract returns the pixels of mask that are not in hole.
func Subtract(mask, hole ops.Mask) ops.Mask {
	rest := ops.Mask{W: mask.W, H: mask.H}
	holes := hole.Runs
	for _, r := range mask.Runs {
		for len(holes) > 0 && (holes[0].Y < r.Y || holes[0].Y == r.Y && holes[0].X1 <= r.X0) {
			holes = holes[1:]
		}
		for _, h := range holes {
			if h.Y > r.Y || h.X0 >= r.X1 {
				break
			}
			if h.X0 > r.X0 {
				rest.Runs = append(rest.Runs, ops.Run{Y: r.Y, X0: r.X0, X1: h.X0})
			}
			r.X0 = h.X1
		}
		if r.X0 < r.X1 {
			rest.Runs = append(rest.Runs, r)
		}
	}
	return rest
}

// Paste returns a picture of that size with the patch laid at corner, and clipped.
func Paste(patch ops.Mask, corner, size image.Point) ops.Mask {
	mask := ops.Mask{W: size.X, H: size.Y}
	for _, r := range patch.Runs {
		at := runBox(r).Add(corner).Intersect(image.Rectangle{Max: size})
		if !at.Empty() {
			mask.Runs = append(mask.Runs, ops.Run{Y: int32(at.Min.Y), X0: int32(at.Min.X), X1: int32(at.Max.X)})
		}
	}
	return mask
}

func runBox(r ops.Run) image.Rectangle { return image.Rect(int(r.X0), int(r.Y), int(r.X1), int(r.Y)+1) }

// Above returns the pixels of a map whose values exceed floor.
func Above(m ops.Map, floor float32) ops.Mask {
	mask := ops.Mask{W: m.W, H: m.H}
	row := make([]byte, m.W)
	for y := range m.H {
		clear(row)
		for x, v := range m.Row(y) {
			if v > floor {
				row[x] = 1
			}
		}
		mask.AppendRow(y, row)
	}
	return mask
}

// Bounds returns the least rectangle that holds the mask's target.
func Bounds(mask ops.Mask) image.Rectangle {
	var box image.Rectangle
	for _, r := range mask.Runs {
		box = box.Union(runBox(r))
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

// Pixels returns a mask for each pixel of a mask.
func Pixels(mask ops.Mask) (pixels []ops.Mask) {
	for _, r := range mask.Runs {
		for x := r.X0; x < r.X1; x++ {
			pixels = append(pixels, ops.Mask{W: mask.W, H: mask.H, Runs: []ops.Run{{Y: r.Y, X0: x, X1: x + 1}}})
		}
	}
	return pixels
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
