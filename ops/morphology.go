package ops

import "dorsal/internal/base/kernel"

// Dilate returns filters that, one after another, give the maximum over a square of side 2·radius + 1.
func Dilate(radius int) []*Filter { return inStages(radius, kernel.Greatest, kernel.Greatest5) }

// Erode is [Dilate] for the minimum.
func Erode(radius int) []*Filter { return inStages(radius, kernel.Least, kernel.Least5) }

// inStages covers a wide window with five narrow ones, so that time grows with the logarithm of the radius.
func inStages(radius int, ofAll, ofFive rowsKernel) []*Filter {
	five := pass{kernel: ofFive}
	switch radius {
	case 0, 1, 3:
		return []*Filter{centred(radius, pass{kernel: ofAll}, pass{kernel: ofAll})}
	case 2:
		return []*Filter{centred(radius, five, five)}
	}
	narrow := max((radius+2)/5, 2)
	reach := radius - narrow
	wide := centred(reach, five, five)
	wide.sparse = []int{0, reach / 2, reach, 2*reach - reach/2, 2 * reach}
	return append(inStages(narrow, ofAll, ofFive), wide)
}

// Dilated returns a new map, which is m after [Dilate].
func (m Map) Dilated(radius int) Map {
	var scratch Scratch
	for _, stage := range Dilate(radius) {
		out := NewMap(m.W, m.H)
		stage.Apply(out, m, &scratch)
		m = out
	}
	return m
}
