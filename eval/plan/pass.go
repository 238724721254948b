package plan

import (
	"math"
	"slices"
)

// A pass streams rows through some steps on one grid, by line buffering. Time moves down
// its rows: at time t, a lane has made those before t − delay.
type pass struct {
	lanes   []lane // arguments first
	outputs []int  // steps
	longest int    // delay
	effort  int    // about how many additions of maps it is worth
}

// A lane is a step's part in a pass.
type lane struct {
	step   int
	kind   laneKind
	args   []int // lanes
	reach  int   // how many rows of them it reads on each side of its own
	delay  int
	lag    int  // how far behind its newest rows its readers reach
	last   int  // the last lane that reads it
	output bool // it writes the step's whole map
}

type laneKind uint8

const (
	source    laneKind = iota // a map, an image or a number that is at hand
	converted                 // a channel of an image
	enlarging                 // from a whole map on a coarser grid
	combined                  // pointwise
	filtering
	reducing // it has no ring, and counts the rows that it reads
	copied   // an output that other lanes read too, and so make beyond this worker's rows
)

func (s *step) laneKind() laneKind {
	switch {
	case s.isChannel():
		return converted
	case s.isEnlargement():
		return enlarging
	case s.filter != nil:
		return filtering
	case s.steps > 0:
		return reducing
	}
	return combined
}

func (p *Plan) newPass(outputs []int) pass {
	b := passBuilder{
		pass:       pass{outputs: outputs},
		plan:       p,
		index:      map[int]int{},
		reductions: map[int][]int{},
		rank:       p.steps[outputs[0]].rank,
	}
	for _, i := range outputs {
		if s := &p.steps[i]; s.steps > 0 {
			b.reductions[s.args[0]] = append(b.reductions[s.args[0]], i)
		}
	}
	for _, i := range outputs {
		b.add(i)
	}
	for _, i := range outputs {
		if at := b.index[i]; b.lanes[at].last == 0 {
			b.lanes[at].output = true
		} else {
			b.push(lane{step: i, kind: copied, args: []int{at}, output: true})
		}
	}
	b.postpone()
	return b.pass
}

type passBuilder struct {
	pass
	plan       *Plan
	index      map[int]int   // from steps to lanes
	reductions map[int][]int // the outputs that reduce each step
	rank       int
}

func (b *passBuilder) add(i int) int {
	if at, ok := b.index[i]; ok {
		return at
	}
	s := &b.plan.steps[i]
	l := lane{step: i}
	if s.isStreamedAt(b.rank) {
		l.kind = s.laneKind()
		l.args = slices.Clone(s.args)
		for k, arg := range s.args {
			l.args[k] = b.add(arg)
		}
	}
	if l.kind == filtering {
		l.reach = s.filter.radius
	}
	if at, ok := b.index[i]; ok {
		return at // it is a reduction, and came with its argument
	}
	b.push(l)
	b.index[i] = len(b.lanes) - 1
	for _, reduction := range b.reductions[i] {
		b.add(reduction) // at once, while the rows are in the cache
	}
	return b.index[i]
}

func (b *passBuilder) push(l lane) {
	for _, arg := range l.args {
		l.delay = max(l.delay, b.lanes[arg].delay+l.reach)
	}
	l.delay += (2 - l.delay) & 3 // in step with the reducers
	for _, arg := range l.args {
		b.lanes[arg].last = len(b.lanes)
	}
	if l.kind != source {
		b.effort += 1 + l.reach + b.plan.steps[l.step].steps
	}
	b.lanes = append(b.lanes, l)
	b.longest = max(b.longest, l.delay)
}

// postpone has each lane make its rows only when a reader needs them, so that few wait in rings. It sets the lags.
func (b *passBuilder) postpone() {
	first := slices.Repeat([]int{math.MaxInt}, len(b.lanes)) // the least and the greatest delay at which it is read
	last := make([]int, len(b.lanes))
	for k := len(b.lanes) - 1; k >= 0; k-- {
		l := &b.lanes[k]
		if !l.output {
			l.delay += (first[k] - l.delay) &^ 3
			l.lag = last[k] - l.delay
		}
		for _, arg := range l.args {
			first[arg] = min(first[arg], l.delay-l.reach)
			last[arg] = max(last[arg], l.delay+l.reach)
		}
	}
}
