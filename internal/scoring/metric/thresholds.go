package metric

import (
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// A thresholdIndex counts values against rising thresholds. It cuts their range into
// so many even slots that most hold none, and most values need no search.
type thresholdIndex struct {
	thresholds []float32
	slots      scale
	below      []int32 // how many thresholds lie in the slots before each
}

// A count is how many values equal a threshold, and how many lie between it and the next.
type count struct{ at, above int }

// newThresholdIndex takes distinct thresholds, and about how many values there will be.
func newThresholdIndex(thresholds []float32, values int) thresholdIndex {
	n := min(64*len(thresholds), values/2+1)
	slots := stretched(ops.Map{W: len(thresholds), H: 1, Pix: thresholds})
	x := thresholdIndex{thresholds, slots, make([]int32, n+2)}
	x.slots.gain *= float64(n)
	for _, threshold := range thresholds {
		x.below[int(x.slots.of(threshold))+1]++
	}
	for slot := range n + 1 {
		x.below[slot+1] += x.below[slot]
	}
	return x
}

func (x thresholdIndex) tally(values []float32) []count {
	last := len(x.thresholds) - 1
	counts := make([]count, last+1)
	lo := x.thresholds[0]
	hi := x.thresholds[last]
	for _, v := range values {
		if v < lo {
			continue
		}
		if v > hi {
			counts[last].above++
			continue
		}
		slot := int(x.slots.of(v))
		first, end := int(x.below[slot]), int(x.below[slot+1])
		if first == end {
			counts[first-1].above++
		} else if i, found := slices.BinarySearch(x.thresholds[first:end], v); found {
			counts[first+i].at++
		} else {
			counts[first+i-1].above++
		}
	}
	return counts
}

func (x thresholdIndex) tallyMap(m ops.Map) []count {
	bands := parallel.Gather(m.W, m.H, func(y0, y1 int) []count { return x.tally(m.Rows(y0, y1).Pix) })
	for _, band := range bands[1:] {
		for i, c := range band {
			bands[0][i].at += c.at
			bands[0][i].above += c.above
		}
	}
	return bands[0]
}
