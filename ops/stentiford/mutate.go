package stentiford

import "math/rand/v2"

// A mutation writes an offset into one slot of a fork, which adds a neighbour or moves one.
// Writing the centre drops a neighbour, since the centre is compared in any case.
//
// It applies to a competent fork: one that has mismatched where the centres matched. The mutant meets the same
// window as its parent, and takes its place if it mismatches where the parent matches, or if it has dropped a
// neighbour and still mismatches. The trial is counted by the parent alone. A parent that matches and is not
// replaced by its mutant is drawn anew, as it would be without mutation.
type mutation struct {
	slot int // or noSlot, in a trial that has no mutation
	to   offset
}

const noSlot = -1

// slots returns the room in a fork. A new fork fills m of them, and holds the centre in the rest.
func (o Options) slots() int {
	if o.Mutate > 0 {
		return 2 * o.M
	}
	return o.M
}

// drops reports whether the mutation empties a slot.
func (o Options) drops(m mutation) bool { return m.slot != noSlot && m.to == o.centre() }

func (t *trials) drawMutation(rng *rand.Rand) mutation {
	m := mutation{slot: rng.IntN(t.slots()), to: t.drawOffset(rng)}
	if rng.IntN(3) == 0 {
		m.to = t.centre()
	}
	if rng.Float64() >= t.Mutate {
		return mutation{slot: noSlot, to: t.centre()}
	}
	return m
}

// runMutating is [gather.run] for forks that mutate. Sets of lanes are bits.
func (r *gather) runMutating(g *group, b *batch, trials []uint16) {
	neighbours := r.neighboursOf(g)
	competent := &r.competent[g.number]
	for _, j := range trials {
		match := func(neighbours []neighbour) uint64 {
			return r.match(&g.centres, neighbours, b.centres[j], b.windows[j].pix, b.windows[j].stride, r.slack())
		}
		alike := match(r.centreAlone[:])
		if alike == 0 {
			continue
		}
		matched := match(neighbours)
		for _, l := range r.members(matched) {
			g.matches[l%lanes]++
		}

		m := b.mutations[j]
		tried := *competent & matched
		if r.drops(m) {
			tried = *competent & alike &^ matched
		}
		var kept uint64
		if m.slot != noSlot && tried != 0 {
			slot := &neighbours[m.slot]
			parent := *slot
			slot.assign(g, r.members(tried), m.to)
			kept = tried &^ match(neighbours)
			*slot = parent
			slot.assign(g, r.members(kept), m.to)
		}

		lost := matched &^ kept
		r.assignFork(g, r.members(lost), b.fork(int(j)))
		*competent = (*competent | alike) &^ lost
	}
}
