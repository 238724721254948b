// Package export writes a program as a Python module or an ONNX model, which run without dorsal.
//
// Both know only the primitives of package plan, and get every other operator from its lowered graph.
// Both take their sums in the engine's order, so that most steps give the engine's own bits.
package export

import (
	"fmt"
	"slices"

	"dorsal/eval/plan"
	"dorsal/lang"
)

// colours is how many channels every photo has.
const colours = 3

// A graph is the lowered results of a program.
type graph struct {
	maps  []*plan.Node // the one map of a finder, or the chance of each class
	cores []*plan.Node // those that an outliner has
}

func lower(l *plan.Lowerer, p *lang.Program) (graph, error) {
	if !p.IsOutliner() {
		body, err := l.Lower(p, p.Body)
		return graph{maps: []*plan.Node{body}}, err
	}
	outputs, err := l.Outputs(p)
	cores := slices.DeleteFunc(outputs.Cores, func(n *plan.Node) bool { return n == nil })
	return graph{outputs.Chances, cores}, err
}

// countReaders returns how often each node is an argument.
func countReaders(roots ...*plan.Node) map[plan.Key]int {
	readers := map[plan.Key]int{}
	for n := range plan.Walk(roots...) {
		for _, arg := range n.Args() {
			readers[arg.Key()]++
		}
	}
	return readers
}

// channels returns how many of a photo's channels the nodes need. It refuses what neither format can compute.
func channels(p *lang.Program, roots []*plan.Node) (int, error) {
	count := colours
	for n := range plan.Walk(roots...) {
		switch op := n.Op().(type) {
		case plan.Stentiford:
			return 0, refuse(p, "stentiford", "its result depends on dorsal's own random numbers")
		case plan.Noise:
			return 0, refuse(p, "noise", "its result depends on dorsal's own random numbers")
		case plan.ExtraBand:
			if lang.ChannelOf(op.Name) == 0 {
				return 0, refuse(p, "the band "+op.Name, "an export sees only the channels of one photo")
			}
			count = max(count, lang.ChannelOf(op.Name))
		}
	}
	return count, nil
}

func refuse(p *lang.Program, what, why string) error {
	return fmt.Errorf("cannot export %s, because it uses %s: %s", p.Name, what, why)
}

// channelIndex returns the place, from 0, of the photo's channel that an op reads.
func channelIndex(op plan.Op) int {
	if band, ok := op.(plan.ExtraBand); ok {
		return lang.ChannelOf(band.Name) - 1
	}
	return op.(plan.Channel).Index
}
