package scorecard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// Status implements [Search]. An outliner's fitness is 20 times the mean Dice of its cards on their points.
func (o *outliner) Status() Status {
	cards := make([]finished, len(o.learners))
	dice := 0.0
	for g, l := range o.learners {
		cards[g].card = l.rounded()
		var own overlap
		own.add(l.Problem, l.logOdds(l.card))
		dice += own.dice() / float64(len(cards))
	}
	return Status{
		Generation: o.generation,
		Tried:      o.generation * o.Trees,
		Programs:   []*lang.Program{o.program(cards, o.plainClasses())},
		Fitness:    []float64{focus.Attempts * dice},
		Merit:      fmt.Sprintf("stage %d, Dice about %.2f of 1 in training", len(o.drafts)+1, dice),
	}
}

// An overlap is the weight of the points that a card rightly takes for targets, and of those that it has wrong.
type overlap struct{ both, wrong float64 }

func (v *overlap) add(problem *fit.Problem, logOdds []float32) {
	for i := range problem.Photos {
		photo := &problem.Photos[i]
		for c, z := range photo.Of(logOdds) {
			if z > 0 {
				v.both += float64(photo.Target[c])
				v.wrong += float64(photo.Background[c])
			} else {
				v.wrong += float64(photo.Target[c])
			}
		}
	}
}

func (v overlap) dice() float64 { return 2 * v.both / max(float64(2*v.both)+v.wrong, 1e-30) }

func (o *outliner) plainClasses() []lang.Class {
	return lists.Map(o.style.classes, func(c classStyle) lang.Class { return c.Class })
}

// Result implements [Search].
func (o *outliner) Result(ctx context.Context) (*Result, error) {
	result := &Result{Program: o.Status().Programs[0], Found: o.found}
	result.NoEstimate = "it is computed only for finders; --holdout keeps some photos to test on"
	result.IsEmpty = !slices.ContainsFunc(o.learners, func(l *learner) bool { return len(l.rules) > 0 })
	cards, err := o.finishStage(ctx)
	if err != nil {
		return result, err
	}
	classes, err := o.calibrate(ctx, cards)
	if err != nil {
		return result, err
	}
	result.Program = o.program(cards, classes)
	return result, nil
}

// pixelSum returns a card's sum for an outliner, in which it must give a map even with no rule.
func (f finished) pixelSum() formula.Sum {
	sum := f.sum()
	sum.Bias = roundTo(sum.Bias, 1)
	if len(sum.Terms) == 0 {
		sum.Terms = []formula.Term{{Factors: []*lang.Node{newView(lang.Sym("I_int"), 1)}}}
	}
	return sum
}

// program writes out the drafts, and then the cards of the last stage with each class's cores before it.
func (o *outliner) program(last []finished, classes []lang.Class) *lang.Program {
	names := o.treeNames()
	worths := map[string][]string{}
	var trees []lang.Tree
	add := func(stage, g int, f finished, class *lang.Class) {
		sum := f.pixelSum()
		sum.Chance = stage == len(o.drafts)
		renamed := rewritten(sum.Node(), func(n *lang.Node) *lang.Node {
			if isDraft(n) {
				return lang.Sym(names[n.Text])
			}
			return nil
		})
		body := withTrees(renamed, &trees, pixelTerminal)
		name := names[draftName(stage, g)]
		trees = append(trees, lang.Tree{Name: name, Body: body, Class: class})
		worths[name] = f.worths
	}
	for stage, cards := range o.drafts {
		for g, f := range cards {
			add(stage, g, f, nil)
		}
	}
	for _, class := range classes {
		if g := slices.Index(o.goals, goal{class.Name, true}); g >= 0 {
			add(len(o.drafts), g, last[g], nil)
			class.Cores = trees[len(trees)-1].Name
		}
		g := slices.Index(o.goals, goal{class: class.Name})
		add(len(o.drafts), g, last[g], &class)
	}
	p := o.newProgram()
	p.SetTrees(trees)
	return withWorths(formula.Named(p), worths)
}

// pixelTerminal names a view in an outliner. A band or a draft needs no tree of its own.
func pixelTerminal(view *lang.Node, dimension string) string {
	switch tree := view.Items[1]; {
	case tree.Kind == lang.SymbolNode:
		return tree.Text
	case dimension != "":
		return lang.TreePrefix + dimension
	}
	return ""
}

// treeNames returns the name in the script for each [draftName], such as EFI_nucleus_cores_draft.
func (o *outliner) treeNames() map[string]string {
	names := map[string]string{}
	taken := map[string]bool{}
	for stage := range len(o.drafts) + 1 {
		for g, goal := range o.goals {
			name := lang.PixelPrefix + identifier(goal.class)
			if goal.cores {
				name += "_cores"
			}
			switch {
			case stage == len(o.drafts):
			case len(o.drafts) == 1:
				name += "_draft"
			default:
				name += fmt.Sprint("_draft", stage+1)
			}
			for taken[name] || o.Uses.Find(name) != nil || slices.Contains(o.Bands, name) {
				name += "_"
			}
			taken[name] = true
			names[draftName(stage, g)] = name
		}
	}
	return names
}

// identifier returns a class's name with only letters, digits and _.
func identifier(class string) string {
	words := strings.FieldsFunc(class, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := fmt.Sprintf("%.30s", strings.Join(words, "_"))
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return "class" + name
	}
	return name
}
