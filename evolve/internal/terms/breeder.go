package terms

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dorsal/evolve"
	"dorsal/lang"
)

// A breeder proposes terms.
type breeder struct {
	pixels []*palette
	cells  *palette
	kinds  []string // of view that the sets allow. New trees are read through the first, which costs least
}

func newBreeder(c Config) (*breeder, error) {
	b := &breeder{}
	efi := c.Roles[len(c.Roles)-1]
	for _, role := range c.Roles {
		g, err := evolve.NewGrammar(role, c.Uses)
		if err != nil {
			return nil, err
		}
		p := &palette{functions: g.Functions, terminals: g.Terminals, role: role, isLeaf: role.IsTerminal}
		if role.Name == lang.EFI {
			p.isLeaf = func(n *lang.Node) bool { return n.Kind != lang.ListNode || kindOf(n) != "" }
			b.cells = p
			break
		}
		if slices.Contains(role.Functions, "reduce") {
			p.functions = append(p.functions, evolve.Function{Name: "reduce", Arity: 1})
		}
		if len(p.terminals) > 1 { // the estimator takes longer than all the terms of a formula together
			p.terminals = slices.DeleteFunc(p.terminals, func(n *lang.Node) bool { return n.Head() == "stentiford" })
		}
		b.pixels = append(b.pixels, p)
	}
	for _, kind := range [...]string{"VM", "CS", "CM"} {
		if slices.ContainsFunc(efi.Leaves, func(leaf string) bool { return strings.HasPrefix(leaf, kind+"_") }) {
			b.kinds = append(b.kinds, kind)
		}
	}
	if len(b.pixels) == 0 || len(b.kinds) == 0 {
		return nil, errors.New("the EFI of these sets uses no tree, so no term can be grown")
	}
	return b, nil
}

// startingTerms returns the summands of the programs' EFIs, without their weights.
func (b *breeder) startingTerms(programs []*lang.Program) (terms []term, err error) {
	for _, p := range programs {
		if p.Sets == nil {
			return nil, fmt.Errorf("cannot start from %s: it is a model, and has no trees to breed", p.Name)
		}
		summands := []*lang.Node{p.Body}
		if p.Body.Head() == "+" {
			summands = mapArguments(p.Body)
		}
		for _, n := range summands {
			if factors := mapArguments(n); n.Head() == "*" && len(factors) > 1 {
				n = lang.Call("*", factors...)
			} else if n.Head() == "*" && len(factors) == 1 {
				n = factors[0]
			}
			t := newTerm(withTrees(n, p))
			if !b.allows(t) {
				return nil, fmt.Errorf("cannot start from %s: the run's sets do not allow all of %s", p.Name, t.text)
			}
			terms = append(terms, t)
		}
	}
	return terms, nil
}

func (b *breeder) allows(t term) bool {
	for _, view := range views(t.Node) {
		allowsTree := func(p *palette) bool { return p.allows(view.Items[1]) }
		if !slices.Contains(b.kinds, kindOf(view)) || !slices.ContainsFunc(b.pixels, allowsTree) {
			return false
		}
	}
	return len(views(t.Node)) > 0 && b.cells.allows(t.Node)
}
