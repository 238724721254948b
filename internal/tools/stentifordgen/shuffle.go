package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maxEps    = 7  // beyond it a byte cannot number the offsets
	tableSize = 16 // the bytes that a shuffle chooses among
	bankSize  = 8  // the tables that a non-negative byte can reach
	headSize  = 16 // of a record, before its tables
)

// A row is a byte for each lane, in one register or two.
type row []reg.VecVirtual

// row calls part with the offset of each register's bytes.
func (e *emitter) row(part func(offset int) reg.VecVirtual) (r row) {
	for offset := 0; offset < lanes; offset += e.width {
		r = append(r, part(offset))
	}
	return r
}

// A shuffler emits the loop over trials for one eps.
type shuffler struct {
	*emitter
	eps                  int
	cells, record        reg.Register
	firstTine, endOfTine reg.Register
	slack, step          reg.VecVirtual
}

// shuffle emits the kernel that runs trials by looking colours up with byte shuffles.
func (e *emitter) shuffle() {
	const signature = "func(matches *byte, tines []byte, cells, records *byte, size int, trials []uint16, eps, slack int)"
	e.function("shuffle", signature, func() {
		s := shuffler{emitter: e, cells: e.argument("cells"), record: e.GP64()}
		s.firstTine, s.endOfTine = e.slice("tines", cellSize)
		s.slack, s.step = e.spread(e.VPBROADCASTB, e.argument("slack")), e.bytesOf(tableSize)
		counts := e.row(func(int) reg.VecVirtual { return e.bytesOf(0) })
		for s.eps = 1; s.eps <= maxEps; s.eps++ {
			other := e.newLabel("other")
			e.CMPQ(e.argument("eps"), operand.U8(s.eps))
			e.JNE(operand.LabelRef(other))
			s.trials(counts)
			e.Label(other)
		}
		matches := e.argument("matches")
		for i, v := range counts {
			e.move(v, at(matches, i*e.width))
		}
	})
}

func (s shuffler) side() int   { return 2*s.eps + 1 }
func (s shuffler) tables() int { return (s.side()*s.side() - 1 + tableSize - 1) / tableSize }

func (s shuffler) trials(counts row) {
	records, size := s.argument("records"), s.argument("size")
	trial, end := s.slice("trials", 2)
	s.loop("trial", trial, end, 2, func() {
		s.MOVWQZX(at(trial, 0), s.record)
		s.IMULQ(size, s.record)
		s.ADDQ(records, s.record)
		worst := s.centreDistance()
		s.eachTine(func(tine reg.Register) {
			for c, colours := range s.lookUp(tine) {
				s.raise(worst, colours, at(tine, c*lanes))
			}
		})
		var matched []reg.Register
		for i, v := range worst {
			matched = append(matched, s.atMost(v, s.slack))
			s.count(matched[i], counts[i])
		}
		s.takeFork(matched)
	})
}

func (s shuffler) eachTine(body func(tine reg.Register)) {
	tine := s.clone(s.firstTine)
	s.loop("tine", tine, s.endOfTine, cellSize, func() { body(tine) })
}

// distance returns |a − b| for signed bytes, exactly up to 127.
func (s shuffler) distance(a reg.VecVirtual, b operand.Mem) reg.VecVirtual {
	return s.fresh(s.VPABSB, s.fresh(s.VPSUBSB, b, a))
}

// raise lifts worst to the distance between two rows.
func (s shuffler) raise(worst, a row, b operand.Mem) {
	for i, v := range worst {
		s.VPMAXUB(s.distance(a[i], b.Offset(i*s.width)), v, v)
	}
}

// centreDistance returns the greatest difference in any channel between each pixel and the trial's.
func (s shuffler) centreDistance() (worst row) {
	for c := range channels {
		there := s.fresh(s.VPBROADCASTD, at(s.record, 4*c))
		here := at(s.cells, (s.eps*pitch(s.side())+s.eps)*cellSize+c*lanes)
		if c == 0 {
			worst = s.row(func(offset int) reg.VecVirtual { return s.distance(there, here.Offset(offset)) })
		} else {
			s.raise(worst, s.row(func(int) reg.VecVirtual { return there }), here)
		}
	}
	return worst
}

// lookUp returns the colours of the trial's window at the offsets that a tine numbers.
//
// A shuffle gives 0 for a negative index. So as the indexes step down, each lane
// takes a byte from every table of its bank up to its own, and those XOR to its colour.
func (s shuffler) lookUp(tine reg.Register) (colours [channels]row) {
	var indexes row
	for table := range s.tables() {
		indexes = s.row(func(offset int) reg.VecVirtual {
			numbers := at(tine, channels*lanes+offset)
			switch table {
			case 0:
				return s.fresh(s.move, numbers)
			case bankSize:
				return s.fresh(s.xor, numbers, s.bytesOf(bankSize*tableSize))
			}
			return s.fresh(s.VPSUBSB, s.step, indexes[offset/s.width])
		})
		for c := range colours {
			bytes := s.fresh(s.broadcast16, at(s.record, headSize+(table*channels+c)*tableSize))
			for i, index := range indexes {
				if found := s.fresh(s.VPSHUFB, index, bytes); table == 0 {
					colours[c] = append(colours[c], found)
				} else {
					s.xor(found, colours[c][i], colours[c][i])
				}
			}
		}
	}
	return colours
}

// takeFork gives the record's fork to the lanes that matched.
func (s shuffler) takeFork(matched []reg.Register) {
	fork := at(s.record, headSize+s.tables()*channels*tableSize)
	s.eachTine(func(tine reg.Register) {
		number, cell := s.fresh(s.VPBROADCASTD, fork), s.GP64()
		s.MOVL(fork.Offset(4), cell.As32())
		s.ADDQ(s.cells, cell)
		for i, mask := range matched {
			s.replace(mask, number, at(tine, channels*lanes+i*s.width))
			for c := range channels {
				s.replace(mask, at(cell, c*lanes+i*s.width), at(tine, c*lanes+i*s.width))
			}
		}
		s.ADDQ(operand.U8(8), s.record)
	})
}
