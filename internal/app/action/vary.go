package action

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"dorsal/evolve"
	"dorsal/internal/base/text"
	"dorsal/internal/formula"
	"dorsal/lang"
)

// A Variation asks for one child of a program or two, by one of the paper's operators.
type Variation struct {
	Seed       uint64
	Chromosome bool // the operator works on whole trees, and not on subtrees
	Levels     int  // the most that a new subtree has
}

// PaperLevels returns the most levels of a new subtree in the paper's recipe.
func PaperLevels() int { return evolve.PaperSettings().MaxDepth }

// Mutate returns the program with a new subtree, or with all its trees new.
func (v Variation) Mutate(p *lang.Program) (*lang.Program, error) {
	shares := evolve.Shares{GeneMutation: 1}
	if v.Chromosome {
		shares = evolve.Shares{ChromosomeMutation: 1}
	}
	name := fmt.Sprintf("%s-mutant-%d", p.Name, v.Seed)
	return v.child(name, "A mutant of "+p.Name, p, func(rng *rand.Rand) (*lang.Program, error) {
		parent, err := withEveryTree(rng, p.Effective(), v.Levels)
		if err != nil {
			return nil, err
		}
		return v.vary(rng, shares, parent, parent.Written())
	})
}

// Cross returns the first program with subtrees, or whole trees, of the second. Trees are paired by name.
func (v Variation) Cross(first, second *lang.Program) (*lang.Program, error) {
	if a, b := kindOf(first), kindOf(second); a != b {
		return nil, fmt.Errorf("cannot cross %s, which is %s, with %s, which is %s", first.Name, a, second.Name, b)
	}
	shares := evolve.Shares{GeneCrossover: 1}
	if v.Chromosome {
		shares = evolve.Shares{ChromosomeCrossover: 1}
	}
	if _, err := second.Using(first.Uses); err != nil {
		return nil, err
	}
	host, err := first.Using(second.Uses)
	if err != nil {
		return nil, err
	}
	others := slices.Clone(second.Written())
	for i := range others {
		others[i].Body = formula.WithoutComments(others[i].Body)
	}
	host.Trees = mergedTrees(first.Trees, others[:len(second.Trees)])
	host.Bands = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Bands, second.Bands))))
	names := lang.TreeNames(first.Written())
	mates := slices.DeleteFunc(others, func(t lang.Tree) bool { return !slices.Contains(names, t.Name) })
	name := fmt.Sprintf("%s-x-%s-%d", first.Name, second.Name, v.Seed)
	origin := fmt.Sprintf("A cross of %s with %s", first.Name, second.Name)
	return v.child(name, origin, first, func(rng *rand.Rand) (*lang.Program, error) {
		return v.vary(rng, shares, host, mates)
	})
}

// kindOf says what a program's result comes from. Only programs of one kind have trees to pair.
func kindOf(p *lang.Program) string {
	switch {
	case p.Sets == nil:
		return "a model"
	case !p.IsOutliner():
		return "a finder"
	}
	return "an outliner of " + text.List(lang.TreeNames(p.Outputs()), "and")
}

// mergedTrees returns the first list with those of the second that it lacks, each before the trees that may use it.
func mergedTrees(first, second []lang.Tree) []lang.Tree {
	merged := slices.Clone(first)
	at := len(merged)
	for _, t := range slices.Backward(second) {
		if i := slices.IndexFunc(merged, func(own lang.Tree) bool { return own.Name == t.Name }); i >= 0 {
			at = min(at, i)
		} else {
			merged = slices.Insert(merged, at, t)
		}
	}
	return merged
}

// withEveryTree grows the visual trees that fixed sets name and the program leaves out,
// as evolution does for a program that it starts from. A mutation of the EFI may then use them.
func withEveryTree(rng *rand.Rand, p *lang.Program, levels int) (*lang.Program, error) {
	if p.Sets == nil || p.Sets.Open != nil {
		return p, nil
	}
	whole := *p
	whole.Trees = nil
	for _, role := range p.Sets.Visual {
		body := p.Tree(role.Name)
		if body == nil {
			g, err := evolve.NewGrammar(role, p.Uses)
			if err != nil {
				return nil, err
			}
			body = g.Grow(rng, levels, false)
		}
		whole.Trees = append(whole.Trees, lang.Tree{Name: role.Name, Body: body})
	}
	return &whole, nil
}

// vary applies an operator to those of a program's trees that have a mate of the same name.
func (v Variation) vary(
	rng *rand.Rand, shares evolve.Shares, first *lang.Program, mates []lang.Tree,
) (*lang.Program, error) {
	var grammars []*evolve.Grammar
	var own, others evolve.Chromosome
	for _, t := range first.Written() {
		mate := slices.IndexFunc(mates, func(m lang.Tree) bool { return m.Name == t.Name })
		if mate < 0 {
			continue
		}
		g, err := evolve.NewGrammar(first.RoleOf(t.Name), first.Uses)
		if err != nil {
			return nil, err
		}
		grammars = append(grammars, g)
		own = append(own, t.Body)
		others = append(others, mates[mate].Body)
	}
	child := first
	operator := evolve.PaperVariation{Shares: shares, Levels: v.Levels}
	for i, tree := range operator.Vary(rng, grammars, own, others).Trees {
		child = formula.WithTree(child, grammars[i].Role.Name, tree)
	}
	return child, nil
}

// child draws until it has a program that passes the checker, and whose formula is not its first parent's.
// Most draws do, but a subtree of an outliner or a model may not fit where it lands.
func (v Variation) child(
	name, origin string, parent *lang.Program, draw func(*rand.Rand) (*lang.Program, error),
) (*lang.Program, error) {
	const draws = 200
	for slot := range draws {
		drawn, err := draw(evolve.Stream(v.Seed, 0, slot))
		if err != nil {
			return nil, err
		}
		drawn = drawn.Effective()
		if hasOnlyTreesOf(drawn, parent) {
			continue
		}
		drawn.Name = name
		child, err := derived(drawn, parent, fmt.Sprintf("%s, by seed %d.", origin, v.Seed))
		if err == nil {
			return child, nil
		}
	}
	return nil, fmt.Errorf("none of %d draws gave a valid program that differs from %s", draws, parent.Name)
}

func hasOnlyTreesOf(child, parent *lang.Program) bool {
	return !slices.ContainsFunc(child.Written(), func(t lang.Tree) bool {
		old, ok := formula.WholeTree(parent, t.Name)
		return !ok || !old.Equal(t.Body)
	})
}
