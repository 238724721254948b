package plan

import (
	"math"
	"slices"
)

// A Plan is the order in which a graph is computed. It serves images of any size,
// and is safe for concurrent use.
type Plan struct {
	steps   []step // arguments first
	slots   []int  // the steps that Run is given
	stages  []stage
	results int
	ready   []int // the roots that need no computing
}

// A step is one distinct node of the graph.
type step struct {
	*Node
	args   []int
	given  bool // it is a slot, or known
	rank   int  // how many times the stream is broken before it
	effort int  // how many loops make it from the image, if all are pointwise; else more than cheapEffort
	stored bool // it is written out in full
	read   bool
	roots  []int // the results that it is
}

func (s *step) isStreamed() bool { return !s.given && s.Node.isStreamed() }

// cheapEffort is enough for any band. To make one again costs less than to write it out and read it back.
const cheapEffort = 12

func (s *step) isCheap() bool { return s.effort <= cheapEffort }

// isStreamedAt reports whether a pass of some rank that reads s makes its rows itself.
func (s *step) isStreamedAt(rank int) bool {
	return s.isStreamed() && (s.rank == rank || s.isCheap() && !s.stored)
}

// readsWhole reports whether s needs its arguments written out in full.
func (s *step) readsWhole() bool { return s.whole != nil || s.isEnlargement() }

// A stage streams some maps, runs the whole-map operators that waited
// for them, and frees what no later stage reads.
type stage struct {
	pass    pass
	wholes  []int
	release []int
}

// Compile plans the computation of the roots. The values of the slots are given when it runs.
func Compile(roots, slots []*Node) *Plan {
	p := &Plan{results: len(roots)}
	index := map[Key]int{}
	for _, slot := range slots {
		index[slot.key] = len(p.steps)
		p.slots = append(p.slots, len(p.steps))
		p.steps = append(p.steps, step{Node: slot, given: true, effort: cheapEffort + 1})
	}
	for i, root := range roots {
		s := &p.steps[p.add(root, index)]
		s.stored = true
		s.roots = append(s.roots, i)
	}
	p.postpone()
	p.markStored()
	p.schedule()
	p.planReleases()
	return p
}

func (p *Plan) add(n *Node, index map[Key]int) int {
	if i, ok := index[n.key]; ok {
		return i
	}
	n = n.fused(func(between *Node) bool {
		i, ok := index[between.key]
		return ok && i < len(p.slots)
	})
	s := step{Node: n, given: n.known != nil, args: make([]int, len(n.args))}
	for k, arg := range n.args {
		s.args[k] = p.add(arg, index)
		s.rank = max(s.rank, p.steps[s.args[k]].rankFor(n))
	}
	s.effort = p.effortOf(&s)
	index[n.key] = len(p.steps)
	p.steps = append(p.steps, s)
	return len(p.steps) - 1
}

func (p *Plan) effortOf(s *step) int {
	switch {
	case s.given && s.IsNumber():
		return 0
	case s.isChannel():
		return 1
	case s.row == nil:
		return cheapEffort + 1
	}
	effort := 1
	for _, arg := range s.args {
		effort += p.steps[arg].effort
	}
	return min(effort, cheapEffort+1)
}

// rankFor returns the earliest rank at which a reader can have s. A reduction ends its stream.
func (s *step) rankFor(reader *Node) int {
	if !s.given && (s.whole != nil || s.steps > 0 && reader.isStreamed() || reader.isEnlargement()) {
		return s.rank + 1
	}
	return s.rank
}

// postpone moves each streamed step to the rank of its first reader, so that it need not be written out to wait.
// Reductions stay where they are, since they are small.
func (p *Plan) postpone() {
	due := slices.Repeat([]int{math.MaxInt}, len(p.steps))
	for i := len(p.steps) - 1; i >= 0; i-- {
		s := &p.steps[i]
		if s.isStreamed() && s.steps == 0 && s.roots == nil && !s.isCheap() {
			s.rank = due[i]
		}
		latest := s.rank
		if s.isEnlargement() {
			latest--
		}
		for _, arg := range s.args {
			due[arg] = min(due[arg], latest)
		}
	}
}

func (p *Plan) markStored() {
	for i := range p.steps {
		reader := &p.steps[i]
		for _, arg := range reader.args {
			s := &p.steps[arg]
			s.read = true
			s.stored = s.stored || reader.readsWhole() || s.rank < reader.rank && !s.isCheap()
		}
	}
}

func (p *Plan) schedule() {
	var outputs, wholes [][]int // by rank
	for i, s := range p.steps {
		for len(outputs) <= s.rank {
			outputs = append(outputs, nil)
			wholes = append(wholes, nil)
		}
		switch {
		case s.given && s.roots != nil:
			p.ready = append(p.ready, i)
		case s.isStreamed() && s.stored:
			outputs[s.rank] = append(outputs[s.rank], i)
		case !s.given && s.whole != nil:
			wholes[s.rank] = append(wholes[s.rank], i)
		}
	}
	madeIn := make([]int, len(p.steps))
	for rank := range outputs {
		first := len(p.stages)
		p.stages = append(p.stages, stage{})
		for _, group := range p.group(outputs[rank]) {
			for _, i := range group {
				madeIn[i] = len(p.stages)
			}
			p.stages = append(p.stages, stage{pass: p.newPass(group)})
		}
		for _, i := range wholes[rank] {
			at := first
			for _, arg := range p.steps[i].args {
				at = max(at, madeIn[arg])
			}
			p.stages[at].wholes = append(p.stages[at].wholes, i)
		}
	}
}

func (p *Plan) planReleases() {
	last := make([]int, len(p.steps))
	for at, st := range p.stages {
		for _, l := range st.pass.lanes {
			last[l.step] = at
		}
		for _, i := range st.wholes {
			last[i] = at
			for _, arg := range p.steps[i].args {
				last[arg] = at
			}
		}
	}
	for i, s := range p.steps {
		if !s.given && (s.stored || s.whole != nil) {
			p.stages[last[i]].release = append(p.stages[last[i]].release, i)
		}
	}
}

// ReadsSlot reports whether the plan needs the value of a slot.
func (p *Plan) ReadsSlot(k int) bool { return p.steps[p.slots[k]].read }

// Load returns the most memory that the plan holds at once, counted in maps of the photo's size.
func (p *Plan) Load() (peak float64) {
	held := 0.0
	for _, st := range p.stages {
		for _, i := range slices.Concat(st.pass.outputs, st.wholes) {
			held += p.steps[i].share()
		}
		peak = max(peak, held)
		for _, i := range st.release {
			held -= p.steps[i].share()
		}
	}
	return peak
}

func (n *Node) share() float64 {
	if n.IsNumber() {
		return 0
	}
	return 1 / float64(int(1)<<(2*(n.level-1)))
}
