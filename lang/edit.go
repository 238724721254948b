package lang

import (
	"fmt"
	"slices"
)

// maxTreeDepth leaves room, within the parser's limit, for the forms around a tree in a saved script.
const maxTreeDepth = 900

// CheckSize refuses a tree that has grown too large by sharing its branches. It stops at the limit.
func CheckSize(tree *Node) error {
	nodes := 0
	var fits func(n *Node, depth int) bool
	fits = func(n *Node, depth int) bool {
		nodes++
		return nodes <= MaxExpansion && depth <= maxTreeDepth &&
			!slices.ContainsFunc(n.Args(), func(arg *Node) bool { return !fits(arg, depth+1) })
	}
	if !fits(tree, 1) {
		return fmt.Errorf("this tree is over the limit of %d nodes, or of %d levels", MaxExpansion, maxTreeDepth)
	}
	return nil
}

// Join returns the definitions of both, unless they give one name two meanings.
func (u Uses) Join(other Uses) (Uses, error) {
	joined := slices.Clone(u)
	for _, d := range other {
		switch own := joined.Find(d.Name); {
		case own == nil:
			joined = append(joined, d)
		case !own.Form.Equal(d.Form):
			return nil, fmt.Errorf("%s has two different definitions: give one of them another name", d.Name)
		}
	}
	return joined, nil
}

// Using returns a copy of the program that also carries some definitions,
// unless one of them would change the meaning of a name that it mentions.
func (p *Program) Using(uses Uses) (*Program, error) {
	mentioned := p.Mentions()
	for _, d := range uses {
		if mentioned[d.Name] && p.Uses.Find(d.Name) == nil {
			return nil, fmt.Errorf("%s already has another meaning in %s: give it another name", d.Name, p.Name)
		}
	}
	joined, err := p.Uses.Join(uses)
	using := *p
	using.Uses = joined
	return &using, err
}

// Checked returns a program that was put together in Go as the checker reads it, with its unused trees too.
// So its definitions and its extra bands are those that its trees now need.
func (p *Program) Checked() (*Program, error) {
	var forms []*Node
	for _, d := range p.Uses {
		forms = append(forms, d.Form)
	}
	if p.Sets != nil {
		forms = append(forms, p.Sets.Forms()...)
	}
	for _, t := range p.Written() {
		if err := CheckSize(t.Body); err != nil {
			return nil, err
		}
	}
	statements, err := Check(append(forms, p.Form()), NewScope(nil, nil), nil)
	if err != nil {
		return nil, err
	}
	checked := statements[len(statements)-1].Binds[0].Program
	checked.Header = p.Header
	return checked, nil
}

// RoleOf returns what one of the program's trees may be made of, given the trees that stand before it.
// A model has no sets, and gets what the extended ones allow a visual tree.
func (p *Program) RoleOf(tree string) Role {
	if p.Sets == nil {
		role := *ExtendedSets().Open
		role.Name = tree
		role.Leaves = slices.Concat(role.Leaves, p.Bands)
		return role
	}
	place := &programContext{Program: p, current: tree, inEFI: tree == EFI || IsPixelTree(tree)}
	role, _ := p.Sets.Role(tree)
	role.Leaves = slices.DeleteFunc(union(role.Leaves, place.ownLeaves()), func(leaf string) bool {
		return IsView(leaf) && !slices.Contains(place.views(), leaf)
	})
	return role
}
