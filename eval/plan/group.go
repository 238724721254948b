package plan

import (
	"cmp"
	"slices"
)

// maxRings bounds the row buffers that one pass keeps, so that they stay in the cache.
// What two passes share is made twice.
const maxRings = 64

// group sorts outputs into passes, each on one grid.
func (p *Plan) group(outputs []int) (groups [][]int) {
	const window = 1024 // outputs that are compared with each other
	slices.SortStableFunc(outputs, p.compareGrids)
	for len(outputs) > 0 {
		n := 1
		for n < min(len(outputs), window) && p.compareGrids(outputs[0], outputs[n]) == 0 {
			n++
		}
		groups = append(groups, p.cluster(outputs[:n])...)
		outputs = outputs[n:]
	}
	return groups
}

// cluster fills one pass after another, greedily. Each takes next the output that shares most with it, where
// a step counts for more the fewer other outputs are waiting for it: it may then never be made again.
func (p *Plan) cluster(outputs []int) (groups [][]int) {
	if len(outputs) == 1 {
		return [][]int{outputs}
	}
	cones := make([][]int, len(outputs))
	waiting := map[int][]int{}
	for k, i := range outputs {
		cones[k] = p.cone(i)
		for _, member := range cones[k] {
			waiting[member] = append(waiting[member], k)
		}
	}
	const placed = -1
	affinity := make([]float64, len(outputs))
	var members map[int]bool
	rings := maxRings
	for range outputs {
		if rings >= maxRings {
			groups = append(groups, nil)
			members = map[int]bool{}
			rings = 0
			for k := range affinity {
				affinity[k] = min(affinity[k], 0)
			}
		}
		next := slices.Index(affinity, slices.Max(affinity))
		groups[len(groups)-1] = append(groups[len(groups)-1], outputs[next])
		affinity[next] = placed
		if s := &p.steps[outputs[next]]; s.level == 1 || s.steps > 0 {
			rings++ // its whole map is held until the pass ends, or a reducer's sums are
		}
		for _, member := range cones[next] {
			if members[member] {
				continue
			}
			cost := 1.0
			members[member] = true
			if p.steps[member].filter != nil {
				cost = 4
				rings++
			}
			waiting[member] = slices.DeleteFunc(waiting[member], func(k int) bool { return affinity[k] == placed })
			for _, k := range waiting[member] {
				affinity[k] += cost / float64(len(waiting[member]))
			}
		}
	}
	return groups
}

// cone returns the steps that are streamed along with step i, i included.
func (p *Plan) cone(i int) []int {
	cone := []int{i}
	seen := map[int]bool{i: true}
	for next := 0; next < len(cone); next++ {
		for _, arg := range p.steps[cone[next]].args {
			if s := &p.steps[arg]; !seen[arg] && s.isStreamedAt(p.steps[i].rank) {
				cone = append(cone, arg)
				seen[arg] = true
			}
		}
	}
	return cone
}

// compareGrids orders steps by the grid on which their stream begins.
func (p *Plan) compareGrids(a, b int) int {
	x, y := &p.steps[p.unreduced(a)], &p.steps[p.unreduced(b)]
	return cmp.Or(x.level-y.level, slices.Compare(x.base[:], y.base[:]))
}

func (p *Plan) unreduced(i int) int {
	if s := &p.steps[i]; s.steps > 0 {
		return s.args[0]
	}
	return i
}
