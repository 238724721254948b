package metric

import (
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// A ladder counts values against rising thresholds. It cuts their range into
// so many even slots that most hold none, and most values need no search.
type ladder struct {
	thresholds []float32
	slots      scale
	below      []int32 // how many thresholds lie in the slots before each
}

// A count is how many values equal a threshold, and how many lie between it and the next.
type count struct{ at, above int }

// newLadder takes distinct thresholds, and about how many values there will be.
func newLadder(thresholds []float32, values int) ladder {
	n := min(64*len(thresholds), values/2+1)
	l := ladder{thresholds, stretched(ops.Map{W: len(thresholds), H: 1, Pix: thresholds}), make([]int32, n+2)}
	l.slots.gain *= float64(n)
	for _, threshold := range thresholds {
		l.below[int(l.slots.of(threshold))+1]++
	}
	for slot := range n + 1 {
		l.below[slot+1] += l.below[slot]
	}
	return l
}

func (l ladder) tally(values []float32) []count {
	last := len(l.thresholds) - 1
	counts, lo, hi := make([]count, last+1), l.thresholds[0], l.thresholds[last]
	for _, v := range values {
		if v < lo {
			continue
		}
		if v > hi {
			counts[last].above++
			continue
		}
		slot := int(l.slots.of(v))
		first, end := int(l.below[slot]), int(l.below[slot+1])
		if first == end {
			counts[first-1].above++
		} else if i, found := slices.BinarySearch(l.thresholds[first:end], v); found {
			counts[first+i].at++
		} else {
			counts[first+i-1].above++
		}
	}
	return counts
}

func (l ladder) tallyMap(m ops.Map) []count {
	bands := parallel.Gather(m.W, m.H, func(y0, y1 int) []count { return l.tally(m.Rows(y0, y1).Pix) })
	for _, band := range bands[1:] {
		for i, c := range band {
			bands[0][i].at += c.at
			bands[0][i].above += c.above
		}
	}
	return bands[0]
}
