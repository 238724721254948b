package dataset

import (
	"cmp"
	"image"
	"slices"

	"dorsal/ops"
)

// merged returns the mask that runs cover, in any order and overlapping or not. It reuses runs.
func merged(size image.Point, runs []ops.Run) ops.Mask {
	slices.SortFunc(runs, func(a, b ops.Run) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X0, b.X0)) })
	mask := ops.Mask{W: size.X, H: size.Y, Runs: runs[:0]}
	for _, r := range runs {
		mask.Runs = extend(mask.Runs, r)
	}
	return mask
}

// extend appends r, which starts no earlier than the last of runs, joining the two if they touch.
func extend(runs []ops.Run, r ops.Run) []ops.Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Y == r.Y && runs[last].X1 >= r.X0 {
		runs[last].X1 = max(runs[last].X1, r.X1)
		return runs
	}
	return append(runs, r)
}

func union(size image.Point, objects []Object) ops.Mask {
	if len(objects) == 1 {
		return objects[0].Mask
	}
	var runs []ops.Run
	for _, o := range objects {
		runs = append(runs, o.Mask.Runs...)
	}
	return merged(size, runs)
}

func newObject(mask ops.Mask, class string) Object {
	var box image.Rectangle
	for _, r := range mask.Runs {
		box = box.Union(image.Rect(int(r.X0), int(r.Y), int(r.X1), int(r.Y)+1))
	}
	return Object{class, box, mask}
}

// objectsOf returns the 8-connected parts of a mask, in the order of their first pixels.
func objectsOf(mask ops.Mask, class string) []Object {
	var parts []ops.Mask
	partOf := make([]int, len(mask.Runs))
	for i, first := range firstConnected(mask.Runs) {
		if first == i {
			partOf[i] = len(parts)
			parts = append(parts, ops.Mask{W: mask.W, H: mask.H})
		}
		part := &parts[partOf[first]]
		part.Runs = append(part.Runs, mask.Runs[i])
	}
	objects := make([]Object, len(parts))
	for i, part := range parts {
		objects[i] = newObject(part, class)
	}
	return objects
}

// firstConnected returns for each run the first run that it is connected to, by union-find.
func firstConnected(runs []ops.Run) []int {
	parent := make([]int, len(runs))
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	above := 0
	for i, r := range runs {
		parent[i] = i
		for runs[above].Y < r.Y-1 || runs[above].Y == r.Y-1 && runs[above].X1 < r.X0 {
			above++
		}
		for j := above; runs[j].Y < r.Y && runs[j].X0 <= r.X1; j++ {
			a, b := root(i), root(j)
			parent[max(a, b)] = min(a, b)
		}
	}
	for i := range parent {
		parent[i] = root(i)
	}
	return parent
}
