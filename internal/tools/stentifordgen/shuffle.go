package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maxEps    = 7  // beyond it a byte cannot number the offsets
	tableSize = 16 // the bytes that a shuffle chooses among
	bankSize  = 8  // the layers of tables that a non-negative byte can reach
	headSize  = 16 // of a record, before its layers

	numbers = channels * lanes // where a neighbour holds the numbers of its offsets

	entryCell = 4 // where an entry of a record's fork holds the place of its cell, after the number of its offset
	entrySize = 8
)

// A row is a byte for each of the lanes that are worked on together.
type row []reg.VecVirtual

// row calls part for each register, with the offset of its bytes.
func (s shuffler) row(part func(i, offset int) reg.VecVirtual) (r row) {
	for i := range s.vectors {
		r = append(r, part(i, i*s.width))
	}
	return r
}

// A shuffler emits the loop over trials for one eps.
type shuffler struct {
	*emitter
	vectors                          int // in a row
	eps                              int
	cells, neighbours, endNeighbours reg.Register
	slack, step                      reg.VecVirtual

	record  reg.Register   // of this trial
	matched []reg.Register // masks of the lanes that matched in the last trial,
	fork    reg.Register   // and the fork that they are owed
}

// shuffle emits the kernel that runs trials by looking colours up with byte shuffles.
func (e *emitter) shuffle() {
	const signature = "func(matches *byte, neighbours []byte, cells, records *byte, " +
		"size int, trials []uint16, eps, slack int)"
	e.function("shuffle", signature, func() {
		s := shuffler{emitter: e, vectors: lanes / e.width, cells: e.argument("cells")}
		s.neighbours, s.endNeighbours = e.slice("neighbours", cellSize)
		s.setConstants()
		s.eachEps(shuffler.trials)
	})
}

func (s *shuffler) setConstants() {
	s.slack = s.spread(s.VPBROADCASTB, s.argument("slack"))
	s.step = s.bytesOf(s.indexStep())
}

// eachEps emits body for each eps, to run if that is the kernel's argument.
func (s shuffler) eachEps(body func(shuffler)) {
	for s.eps = 1; s.eps <= maxEps; s.eps++ {
		other := s.newLabel("other")
		s.CMPQ(s.argument("eps"), operand.U8(s.eps))
		s.JNE(operand.LabelRef(other))
		body(s)
		s.Label(other)
	}
}

func (s shuffler) side() int   { return 2*s.eps + 1 }
func (s shuffler) layers() int { return (s.side()*s.side() - 1 + tableSize - 1) / tableSize }

// table returns where a record holds a layer's table. Its fork comes after the last layer.
func (s shuffler) table(layer, channel int) operand.Mem {
	return at(s.record, headSize+(layer*channels+channel)*tableSize)
}

// trials hands out each new fork only as the next trial reads it, which
// saves loads, and spreads the stores among the arithmetic.
func (s shuffler) trials() {
	matches, records, size := s.argument("matches"), s.argument("records"), s.argument("size")
	trial, end := s.slice("trials", 2)
	s.record, s.fork = s.clone(records), s.GP64()
	s.LEAQ(s.table(s.layers(), 0), s.fork)
	for range s.vectors {
		s.matched = append(s.matched, s.emptyMask())
	}
	s.loop("trial", trial, end, 2, func() {
		s.findRecord(trial, records, size)
		worst := s.compareCentres()
		s.eachNeighbour(entrySize, func(neighbour, cell reg.Register) {
			s.lookUp(s.renewNumbers(neighbour), neighbour, func(c int, there row) {
				s.raise(worst, there, func(i int) operand.Op { return s.renewColours(neighbour, cell, c, i) })
			})
		})
		for i, v := range worst {
			s.atMost(v, s.tolerance(), s.matched[i])
			s.count(s.matched[i], at(matches, i*s.width))
		}
		s.LEAQ(s.table(s.layers(), 0), s.fork)
	})
	s.eachNeighbour(entrySize, func(neighbour, cell reg.Register) {
		for i := range s.renewNumbers(neighbour) {
			for c := range channels {
				s.renewColours(neighbour, cell, c, i)
			}
		}
	})
}

func (s shuffler) findRecord(trial, records, size reg.Register) {
	s.MOVWQZX(at(trial, 0), s.record)
	s.IMULQ(size, s.record)
	s.ADDQ(records, s.record)
}

// place returns base plus the double word at from.
func (s shuffler) place(base reg.Register, from operand.Mem) reg.Register {
	r := s.GP64()
	s.MOVL(from, r.As32())
	s.ADDQ(base, r)
	return r
}

// eachNeighbour calls body with a neighbour, and the cell that s.fork has in its place. It steps s.fork on.
func (s shuffler) eachNeighbour(step uint8, body func(neighbour, cell reg.Register)) {
	neighbour := s.clone(s.neighbours)
	s.loop("neighbour", neighbour, s.endNeighbours, cellSize, func() {
		body(neighbour, s.place(s.cells, at(s.fork, entryCell)))
		s.ADDQ(operand.U8(step), s.fork)
	})
}

func (s shuffler) renewNumbers(neighbour reg.Register) row {
	number := s.fresh(s.VPBROADCASTD, at(s.fork, 0))
	return s.row(func(i, offset int) reg.VecVirtual {
		return s.replace(s.matched[i], number, at(neighbour, numbers+offset))
	})
}

func (s shuffler) renewColours(neighbour, cell reg.Register, channel, i int) reg.VecVirtual {
	offset := channel*lanes + i*s.width
	return s.replace(s.matched[i], at(cell, offset), at(neighbour, offset))
}

// excess returns an unsigned byte that is at most the tolerance where a and b match.
// On NEON it is |a − b|. On x86 it is a − b + slack, where the difference
// saturates, so that black does not wrap round to white.
func (s shuffler) excess(a reg.VecVirtual, b operand.Op) reg.VecVirtual {
	if s.neon() {
		return s.fresh(s.native("SABD"), b, a)
	}
	return s.fresh(s.VPADDB, s.slack, s.fresh(s.VPSUBSB, b, a))
}

func (s shuffler) tolerance() reg.VecVirtual {
	if s.neon() {
		return s.slack
	}
	return s.fresh(s.VPADDB, s.slack, s.slack)
}

// raise lifts worst, which may be nil, to the excess of one row over another.
func (s shuffler) raise(worst, there row, here func(i int) operand.Op) row {
	if worst == nil {
		return s.row(func(i, _ int) reg.VecVirtual { return s.excess(there[i], here(i)) })
	}
	for i, v := range worst {
		s.VPMAXUB(s.excess(there[i], here(i)), v, v)
	}
	return worst
}

// compareCell returns the greatest excess in any channel of a colour in the record over each lane's in a cell.
func (s shuffler) compareCell(colour, cell operand.Mem) (worst row) {
	for c := range channels {
		there := slices.Repeat(row{s.fresh(s.VPBROADCASTD, colour.Offset(4*c))}, s.vectors)
		worst = s.raise(worst, there, func(i int) operand.Op { return cell.Offset(c*lanes + i*s.width) })
	}
	return worst
}

func (s shuffler) compareCentres() row {
	return s.compareCell(at(s.record, 0), at(s.cells, (s.eps*pitch(s.side())+s.eps)*cellSize))
}
