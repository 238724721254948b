package action

import (
	"cmp"
	"fmt"
	"slices"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/formula"
	"dorsal/lang"
)

// A Position is where a subtree stands in a program.
type Position struct {
	Tree   string // the name of a whole tree; or else
	Number int    // among [formula.Subtrees], counting from 1
}

func (at Position) String() string { return cmp.Or(at.Tree, fmt.Sprint("subtree ", at.Number)) }

func (at Position) find(p *lang.Program) (formula.Subtree, error) {
	if at.Tree == "" {
		all := formula.Subtrees(p)
		if at.Number > len(all) {
			return formula.Subtree{}, fmt.Errorf("%s has no %s; it has %d", p.Name, at, len(all))
		}
		return all[at.Number-1], nil
	}
	whole, ok := formula.WholeTree(p, at.Tree)
	if !ok {
		return whole, fmt.Errorf("%s has no tree %s; it has %s", p.Name, at, text.List(lang.TreeNames(p.Written()), "and"))
	}
	return whole, nil
}

// Subtree returns the one at a place.
func Subtree(p *lang.Program, at Position) (eval.Tree, error) {
	s, err := at.find(p)
	if err != nil {
		return eval.Tree{}, err
	}
	return treeOf(p, s), nil
}

// Subtrees returns them all, in the order of their numbers.
func Subtrees(p *lang.Program) []eval.Tree {
	return lists.Map(formula.Subtrees(p), func(s formula.Subtree) eval.Tree { return treeOf(p, s) })
}

func treeOf(p *lang.Program, s formula.Subtree) eval.Tree {
	return eval.Tree{Node: formula.WithoutComments(s.Node), Uses: p.Uses.Carried(s.Node)}
}

// An Edit puts a tree into a program.
type Edit struct {
	Program *lang.Program
	New     eval.Tree
	Sets    *lang.Sets // that the result is held to; nil for the program's own
}

// Replace puts the new tree wherever the old one stands.
func (e Edit) Replace(old *lang.Node) (*lang.Program, error) {
	edited, count := formula.Replace(e.Program, old, e.New.Node)
	if count > 0 {
		return e.finish(edited, abridged(old.String()))
	}
	if _, isTree := formula.WholeTree(e.Program, old.Text); isTree {
		return nil, fmt.Errorf("%s is the name of a tree: to replace it, write (graft PROGRAM %s NEW)", old, old)
	}
	return nil, fmt.Errorf("%s holds no %s", e.Program.Name, abridged(old.String()))
}

// Graft puts the new tree at one place. A visual tree that an ads lacks is added.
func (e Edit) Graft(at Position) (*lang.Program, error) {
	p := e.Program
	if _, isVisual := lang.Dimension(at.Tree); isVisual && p.Sets != nil && p.Tree(at.Tree) == nil {
		edited := *p
		edited.Trees = slices.Insert(slices.Clone(p.Trees), firstSum(p), lang.Tree{Name: at.Tree, Body: e.New.Node})
		return e.finish(&edited, at.String())
	}
	s, err := at.find(p)
	if err != nil {
		return nil, err
	}
	return e.finish(s.Graft(p, e.New.Node), at.String())
}

// firstSum returns how many trees stand before the EFI, or an outliner's first EFI_ tree.
func firstSum(p *lang.Program) int {
	first := formula.Sums(p)[0].Name
	return slices.Index(lang.TreeNames(p.Written()), first)
}

func (e Edit) finish(edited *lang.Program, old string) (*lang.Program, error) {
	if e.Sets != nil && edited.Sets == nil {
		return nil, fmt.Errorf("%s is a model, and has no sets", edited.Name)
	}
	edited.Sets = cmp.Or(e.Sets, edited.Sets)
	// A defn of the program's own may have been edited too, so the new tree brings only the others.
	using, err := e.Program.Using(e.New.Uses)
	if err != nil {
		return nil, err
	}
	edited.Uses = slices.Concat(edited.Uses, using.Uses[len(e.Program.Uses):])
	edited.Name += "-edited"
	if e.New.Kind != lang.ListNode {
		edited.Name = e.Program.Name + "-with-" + e.New.Text
	}
	origin := fmt.Sprintf("%s with %s for %s.", e.Program.Name, abridged(e.New.String()), old)
	return derived(edited, e.Program, origin)
}

// derived checks a program that was made from another, and rids it of what held only for that one: its calibration,
// its header with any scores, and its terms' worths. origin says how it was made.
func derived(edited, original *lang.Program, origin string) (*lang.Program, error) {
	fresh := uncalibrated(edited)
	fresh.Header = []string{"; " + text.Line(origin)}
	if original.IsOutliner() {
		fresh.Header = append(fresh.Header, "; Its weights and class settings suit the original: fit chooses them anew.")
	} else if original.Calibration != nil {
		fresh.Header = append(fresh.Header, "; It has no calibration: fit gives it one.")
	}
	checked, err := fresh.Checked()
	if err != nil {
		return nil, err
	}
	if err := plan.CheckGrids(checked); err != nil {
		return nil, err
	}
	return formula.Redescribed(checked, original), nil
}

func uncalibrated(p *lang.Program) *lang.Program {
	bare := *p
	bare.Calibration = nil
	bare.Rejected = nil
	return &bare
}

// abridged returns the beginning of a long expression.
func abridged(source string) string {
	const most = 48
	if runes := []rune(source); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return source
}
