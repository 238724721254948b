package formula

import (
	"cmp"
	"slices"

	"dorsal/lang"
)

// A Pruning takes a branch out of a tree, which may change what the program computes.
// Equal prunings of a program and of its pruned copies concern the same branch.
type Pruning struct {
	tree    string
	call    *lang.Node
	keeps   *lang.Node // what takes the call's place, from beneath it
	without *lang.Node // or else the argument that it loses
}

// Prunings returns the ways to prune a program, those that take most first.
// A weighted sum may lose terms, factors and steps of its measurements, but keeps its weights and its ramps.
func Prunings(p *lang.Program) (all []Pruning) {
	d := newDescriber(p)
	keepsForm := IsWeightedSum(p)
	for _, t := range p.Written() {
		in := scope{inVisual: isVisual(t.Name)}
		for _, call := range branches(t.Body) {
			op := operatorOf(p, call)
			isForm := keepsForm && !in.inVisual && slices.Contains([]string{"chance", "+", "*", "ramp"}, op.Name)
			for _, arg := range call.Args() {
				if op.Commutative && (isForm && !arg.IsLiteral() || !isForm && len(call.Args()) > 2) {
					all = append(all, Pruning{tree: t.Name, call: call, without: arg})
				}
			}
			if isForm {
				continue
			}
			level := d.describe(call, in).level
			for _, branch := range branches(call)[1:] {
				if level > 0 && d.describe(branch, in).level == level {
					all = append(all, Pruning{tree: t.Name, call: call, keeps: branch})
				}
			}
		}
	}
	sizes := map[*lang.Node]int{}
	size := func(n *lang.Node) int {
		if sizes[n] == 0 {
			sizes[n] = n.Size()
		}
		return sizes[n]
	}
	taken := func(cut Pruning) int {
		if cut.without != nil {
			return size(cut.without)
		}
		return size(cut.call) - size(cut.keeps)
	}
	slices.SortStableFunc(all, func(a, b Pruning) int { return cmp.Compare(taken(b), taken(a)) })
	return all
}

// branches returns n and the expressions beneath it, but for those inside a let.
func branches(n *lang.Node) (all []*lang.Node) {
	replace(n, func(branch *lang.Node) *lang.Node {
		if branch.Kind != lang.KeywordNode {
			all = append(all, branch)
		}
		if branch.Head() == "let" {
			return branch
		}
		return nil
	})
	return all
}

// Apply returns the program pruned and simplified, or nil if that would leave its sets.
// Its calibration counts as fitted to it, which the caller must find true.
func (cut Pruning) Apply(p *lang.Program) *lang.Program {
	pruned := mapTrees(p, func(t lang.Tree) *lang.Node {
		return replace(t.Body, func(n *lang.Node) *lang.Node {
			switch {
			case t.Name != cut.tree:
				return n
			case n != cut.call:
				return nil
			case cut.keeps != nil:
				return cut.keeps
			}
			i := slices.Index(n.Args(), cut.without)
			return fold(n.Head(), slices.Delete(slices.Clone(n.Args()), i, i+1))
		})
	})
	if pruned.Check() != nil {
		return nil
	}
	return Simplify(pruned)
}
