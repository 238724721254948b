package focus

import (
	"dorsal/internal/base/kernel"
	"dorsal/ops"
)

// thresholds is how many shares of the winner's value the fitness tries: 0, 0.05, …, 0.95.
const thresholds = 20

// A flood grows the region around the winner through all thresholds at once, from the highest down.
// Its grid has a border of cells that are never open, so that no step needs a test for the edge.
type flood struct {
	rank  []uint16 // how many thresholds a cell exceeds; 0 once it has been reached
	cells []floodCell
}

type floodCell struct {
	index int32 // in the map
	next  int   // links the cells that wait at one rank
}

func (s *Scanner) prepareFlood() {
	w, h := s.left.W, s.left.H
	n := (w + 1) * (h + 2)
	s.flood = flood{make([]uint16, n), make([]floodCell, n)}
	for cell := range w * h {
		s.flood.cells[(cell/w+1)*(w+1)+cell%w] = floodCell{index: int32(cell)}
	}
}

// Fitness takes, for each threshold, the 4-connected cells around the first winner that are above it.
// It returns the sum of their F-measures against the target, and how many of them touch it.
// The saliency map must be from [Target.Stretch].
func (s *Scanner) Fitness(saliency ops.Map, t *Target) (fMeasure float64, hits int) {
	winner := saliency.Peak()
	if saliency.Pix[winner] <= 0 {
		return 0, 0
	}
	if s.flood.rank == nil {
		s.prepareFlood()
	}
	rank := s.flood.rank
	cells := s.flood.cells[:len(s.flood.rank)]
	stride := saliency.W + 1
	kernel.StepsBelow(rank[stride:], saliency.Pix, thresholds, saliency.W, saliency.H, stride)
	var waiting [thresholds + 1]int
	var region, overlap int
	level := uint16(thresholds)
	reach := func(i int) {
		if r := rank[i]; r > 0 {
			first := &waiting[min(r, level)]
			rank[i] = 0
			cells[i].next = *first
			*first = i
		}
	}
	reach((winner/saliency.W+1)*stride + winner%saliency.W)
	for ; level > 0; level-- {
		for i := waiting[level]; i != 0; i = waiting[level] {
			cell := &cells[i]
			waiting[level] = cell.next
			region += int(t.Labelled[cell.index])
			overlap += int(t.Pixels[cell.index])
			reach(i - stride)
			reach(i + stride)
			reach(i - 1)
			reach(i + 1)
		}
		if overlap > 0 {
			fMeasure += float64(2*overlap) / float64(region+t.Area)
			hits++
		}
	}
	return fMeasure, hits
}
