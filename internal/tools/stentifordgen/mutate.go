package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Where forks mutate, a record holds the mutation between its layers and its fork, and each entry has a flag.
// The mutation starts as an entry does.
const (
	entryFlag        = entrySize // a slot's is set if the mutation changes it, and the mutation's if it drops
	flaggedEntrySize = entryFlag + 8
	mutationColour   = flaggedEntrySize            // of the trial's window at the new offset
	mutationSlot     = mutationColour + 4*channels // the place of its neighbour
	mutationSize     = mutationSlot + 4

	emptySlot = 0xff // the number in a slot that holds no offset
)

// mutate emits the kernel that runs trials in which forks mutate. The rule is in ops/stentiford/mutate.go.
// It needs more masks than shuffle does, so it takes one vector of lanes at a time through all the trials.
func (e *emitter) mutate() {
	const signature = "func(matches *byte, neighbours []byte, cells, records *byte, " +
		"size int, trials []uint16, eps, slack int, competent *byte)"
	e.function("mutate", signature, func() {
		s := shuffler{emitter: e, vectors: 1}
		s.setConstants()
		empty := e.bytesOf(emptySlot)
		s.eachEps(func(s shuffler) {
			first := e.GP64()
			e.XORQ(first, first)
			e.loop("lanes", first, operand.U8(lanes), e.width, func() { s.mutatingTrials(first, empty) })
		})
	})
}

// mutatingTrials runs the trials for the vector of lanes that begins with the first.
func (s shuffler) mutatingTrials(first reg.Register, empty reg.VecVirtual) {
	shifted := func(name string) reg.Register {
		r := s.argument(name)
		s.ADDQ(first, r)
		return r
	}
	s.cells = shifted("cells")
	s.neighbours, s.endNeighbours = s.slice("neighbours", cellSize)
	s.ADDQ(first, s.neighbours)
	s.record = s.GP64()
	s.fork = s.GP64()
	competent := s.loadMask(at(shifted("competent"), 0))
	trial, end := s.slice("trials", 2)
	s.loop("trial", trial, end, 2, func() {
		s.findRecord(trial, s.argument("records"), s.argument("size"))
		alike := s.matching(s.compareCentres())
		parent, mutant := s.compareForks(alike, empty)
		s.count(parent, at(shifted("matches"), 0))

		// An offset that is new must mismatch where the parent matches. A drop need only go on mismatching.
		wanted := s.maskOf(s.maskXor, s.flag(s.mutation(entryFlag)), parent)
		tried := s.maskOf(s.maskAnd, competent, s.maskOf(s.maskAnd, alike, wanted))
		kept := s.maskOf(s.maskAndNot, tried, mutant)
		s.keepMutant(kept)

		lost := s.maskOf(s.maskAndNot, parent, kept)
		s.eachSlot(func(neighbour, cell reg.Register) { s.assign(lost, neighbour, cell, at(s.fork, 0)) })
		s.maskAndNot(s.maskOf(s.maskOr, competent, alike), lost, competent)
	})
	s.storeMask(competent, at(shifted("competent"), 0))
}

// mutation returns where a record holds a part of its mutation.
func (s shuffler) mutation(part int) operand.Mem { return s.table(s.layers(), 0).Offset(part) }

// eachSlot calls body with a neighbour and the cell of the trial's fork, while s.fork points at their entry.
func (s shuffler) eachSlot(body func(neighbour, cell reg.Register)) {
	s.LEAQ(s.mutation(mutationSize), s.fork)
	s.eachNeighbour(flaggedEntrySize, body)
}

// matching returns the mask of the lanes whose greatest excess is a match.
func (s shuffler) matching(worst row) reg.Register {
	mask := s.mask()
	s.atMost(worst[0], s.tolerance(), mask)
	return mask
}

// compareForks returns the lanes, of those that are alike at the centre, whose fork matches, and whose mutant does.
func (s shuffler) compareForks(alike reg.Register, empty reg.VecVirtual) (parent, mutant reg.Register) {
	newOffset := s.compareCell(s.mutation(mutationColour), at(s.place(s.cells, s.mutation(entryCell)), 0))
	mutant = s.maskOf(s.maskAnd, alike, s.matching(newOffset))
	parent = s.maskOf(s.maskAnd, alike, alike)
	s.eachSlot(func(neighbour, _ reg.Register) {
		indexes := s.fresh(s.move, at(neighbour, numbers))
		var worst row
		s.lookUp(row{indexes}, neighbour, func(c int, there row) {
			worst = s.raise(worst, there, func(int) operand.Op { return at(neighbour, c*lanes) })
		})
		matched := s.maskOf(s.maskOr, s.matching(worst), s.equal(indexes, empty))
		s.maskAnd(parent, matched, parent)
		s.maskAnd(mutant, s.maskOf(s.maskOr, matched, s.flag(at(s.fork, entryFlag))), mutant)
	})
	return parent, mutant
}

func (s shuffler) keepMutant(kept reg.Register) {
	neighbour := s.place(s.neighbours, s.mutation(mutationSlot))
	s.assign(kept, neighbour, s.place(s.cells, s.mutation(entryCell)), s.mutation(0))
}

// assign gives an offset, by its cell and its number, to the lanes of a neighbour that are under the mask.
func (s shuffler) assign(mask, neighbour, cell reg.Register, number operand.Mem) {
	s.replace(mask, s.fresh(s.VPBROADCASTD, number), at(neighbour, numbers))
	for c := range channels {
		s.replace(mask, at(cell, c*lanes), at(neighbour, c*lanes))
	}
}
