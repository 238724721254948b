package plan

import "slices"

// A pass streams rows through some steps. Time moves down the rows of its finest grid:
// at time t, a lane has made its rows up to (t − delay) >> shift.
type pass struct {
	lanes   []lane // arguments first
	outputs []int  // steps
	longest int    // delay
}

// A lane is a step's part in a pass.
type lane struct {
	step   int
	kind   laneKind
	args   []int // lanes
	delay  int
	shift  int
	lag    int  // how far behind its newest rows its readers reach
	last   int  // the last lane that reads it
	output bool // it writes the step's whole map
}

type laneKind uint8

const (
	source laneKind = iota // a map, an image or a number that is at hand
	computed
	copied // an output that other lanes read too, and so make beyond this worker's rows
)

func (p *Plan) newPass(outputs []int) pass {
	b := passBuilder{plan: p, pass: pass{outputs: outputs}, index: map[int]int{}, rank: p.steps[outputs[0]].rank}
	for _, i := range outputs {
		b.add(i)
	}
	for _, i := range outputs {
		if at := b.index[i]; b.lanes[at].last == 0 {
			b.lanes[at].output = true
		} else {
			b.push(lane{step: i, kind: copied, args: []int{at}, output: true}, 0, 0, 0)
		}
	}
	return b.pass
}

type passBuilder struct {
	pass
	plan  *Plan
	index map[int]int // from steps to lanes
	rank  int
}

func (b *passBuilder) add(i int) int {
	if at, ok := b.index[i]; ok {
		return at
	}
	s, l := &b.plan.steps[i], lane{step: i}
	if s.isStreamed() && s.rank == b.rank {
		l.kind, l.args = computed, slices.Clone(s.args)
		for k, arg := range s.args {
			l.args[k] = b.add(arg)
		}
	}
	if f := s.filter; f != nil && l.kind == computed {
		b.push(l, f.Before+2*f.Shift, f.After-f.Shift, f.Shift)
	} else {
		b.push(l, 0, 0, 0)
	}
	b.index[i] = len(b.lanes) - 1
	return b.index[i]
}

// push adds a lane that reads its arguments some rows behind and ahead of its own.
func (b *passBuilder) push(l lane, behind, ahead, halvings int) {
	for _, arg := range l.args {
		from := &b.lanes[arg]
		l.delay, l.shift = max(l.delay, from.delay+ahead<<from.shift), max(l.shift, from.shift+halvings)
	}
	for _, arg := range l.args {
		from := &b.lanes[arg]
		from.lag, from.last = max(from.lag, (l.delay-from.delay)>>from.shift+behind), len(b.lanes)
	}
	b.lanes, b.longest = append(b.lanes, l), max(b.longest, l.delay+1<<l.shift)
}
