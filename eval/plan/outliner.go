package plan

import (
	"dorsal/lang"
)

// Outputs are the maps from which an outliner's objects are made, on the pixel grid. Each has one for each class.
type Outputs struct {
	Chances []*Node // in 0..1
	Cores   []*Node // nil for a class that has none
}

// Outputs lowers an outliner.
func (l *Lowerer) Outputs(p *lang.Program) (Outputs, error) {
	l.enter(p)
	var out Outputs
	for _, t := range p.Outputs() {
		chance, err := l.tree(t.Name)
		if err != nil {
			return Outputs{}, err
		}
		var cores *Node
		if t.Class.Cores != "" {
			if cores, err = l.tree(t.Class.Cores); err != nil {
				return Outputs{}, err
			}
			cores = atLevel(cores, 1)
		}
		out.Chances = append(out.Chances, chance)
		out.Cores = append(out.Cores, cores)
	}
	return out, nil
}

// Greatest returns the greatest chance of any class.
func (o Outputs) Greatest() *Node { return folding(greater)(call{operands: o.Chances}) }

// tree returns the map of one of the program's trees. That of an EFI_ tree lies on the pixel grid.
func (l *Lowerer) tree(name string) (*Node, error) {
	if n := l.named[name]; n != nil {
		return n, nil
	}
	outer := l.onPixels
	defer func() { l.onPixels = outer }()
	l.onPixels = lang.IsPixelTree(name)
	n, err := l.lower(l.program.Tree(name), nil)
	if err != nil {
		return nil, err
	}
	n = l.placed(n)
	if l.program.ClassOf(name) != nil {
		n = withinUnit(n)
	}
	l.named[name] = n
	return n, nil
}

// OnPixels returns a map brought to the pixel grid, as the value of an EFI_ tree is.
func OnPixels(n *Node) *Node { return atLevel(n, 1) }

// placed brings a map to the pixel grid, if it stands in an EFI_ tree.
func (l *Lowerer) placed(n *Node) *Node {
	if l.onPixels {
		return OnPixels(n)
	}
	return n
}

// toFinestLevel brings the maps among the nodes to the finest level that any of them lies on.
func toFinestLevel(nodes []*Node) {
	finest := maxLevel
	for _, n := range nodes {
		if !n.IsNumber() {
			finest = min(finest, n.level)
		}
	}
	for i, n := range nodes {
		if !n.IsNumber() {
			nodes[i] = atLevel(n, finest)
		}
	}
}
