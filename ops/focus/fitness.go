package focus

import "dorsal/ops"

// thresholds is how many shares of the winner's value the fitness tries: 0, 0.05, …, 0.95.
const thresholds = 20

// A flood grows the region around the winner through all thresholds at once, from the highest down.
// Its grid has a border of cells that are never open, so that no step needs a test for the edge.
type flood struct {
	rank    []uint8 // how many thresholds a cell exceeds; 0 once it has been reached
	cell    []int32 // the index in the map
	area    []int32
	next    []int32 // links the cells that wait at one rank
	waiting [thresholds + 1]int32
}

func (s *Scanner) prepareFlood() {
	w, h := s.left.W, s.left.H
	n := (w + 1) * (h + 2)
	s.flood = flood{rank: make([]uint8, n), cell: make([]int32, n), area: make([]int32, n), next: make([]int32, n)}
	for cell := range w * h {
		i, size := (cell/w+1)*(w+1)+cell%w, s.Pixels(cell).Size()
		s.flood.cell[i], s.flood.area[i] = int32(cell), int32(size.X*size.Y)
	}
}

// Fitness takes, for each threshold, the 4-connected cells around the first winner that are above it.
// It returns the sum of their F-measures against the target, and how many of them touch it.
// The saliency map must be stretched.
func (s *Scanner) Fitness(saliency ops.Map, t *Target) (fMeasure float64, hits int) {
	winner := saliency.Peak()
	if saliency.Pix[winner] <= 0 {
		return 0, 0
	}
	if s.flood.rank == nil {
		s.prepareFlood()
	}
	f, stride := &s.flood, int32(saliency.W+1)
	for y := range saliency.H {
		rank(f.rank[(y+1)*int(stride):], saliency.Row(y))
	}
	clear(f.waiting[:])
	start := int32(winner/saliency.W+1)*stride + int32(winner%saliency.W)
	f.waiting[thresholds], f.next[start], f.rank[start] = start, 0, 0
	var region, overlap int
	for level := uint8(thresholds); level > 0; level-- {
		for i := f.waiting[level]; i != 0; i = f.waiting[level] {
			f.waiting[level] = f.next[i]
			region += int(f.area[i])
			overlap += int(t.Pixels[f.cell[i]])
			for _, n := range [...]int32{i - stride, i - 1, i + 1, i + stride} {
				if r := min(f.rank[n], level); r > 0 {
					f.rank[n], f.next[n], f.waiting[r] = 0, f.waiting[r], n
				}
			}
		}
		if overlap > 0 {
			fMeasure += float64(2*overlap) / float64(region+t.Area)
			hits++
		}
	}
	return fMeasure, hits
}

// rank counts the thresholds that each value exceeds.
func rank(dst []uint8, values []float32) {
	for i, v := range values {
		nearest := int32(float32(v*thresholds) + 0.5)
		if v > float32(nearest)/thresholds {
			nearest++
		}
		dst[i] = uint8(nearest)
	}
}
