// Package recipe runs evolution on a dataset: it holds the settings of a run, the
// methods that they choose between, and the checkpoints from which a run resumes.
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// The built-in recipes. Every other is one of them with some options changed.
const (
	Terms = "terms" // evolved terms with fitted weights; the default
	Paper = "paper" // brain programming as published
)

// The grids that a run under [Detect] may work on.
const (
	AutoGrid = "auto" // the pixels where there are classes, dots or objects to count, and else the cells
	Cells    = "cells"
	Pixels   = "pixels"
)

// AutoSize as a recipe's size chooses one from the size of the targets.
const AutoSize = -1

// The words that a recipe takes for a range, besides LO:HI.
const (
	AutoRange = "auto" // measured, where the photos are floats or use little of theirs
	OwnRange  = "own"  // that of each file
)

// A Recipe is all the settings of a run but its data and its seed.
type Recipe struct {
	Name   string
	Method string // Terms or Paper
	Sets   *lang.Sets
	Uses   lang.Uses // the defns that Sets and Start need
	Start  []*lang.Program

	Size        int
	Range       string            // LO:HI, AutoRange or OwnRange
	Fitness     string            // a built-in measure, or the name of Own
	Own         *score.OwnFitness // nil for a built-in measure
	Grid        string
	Generations int
	evolve.Settings
	Selection          string // one of the words for it, or the size of a tournament
	Niching            string
	MaxTerms, MaxNodes int

	Records Records

	// defaults holds the value of each option that the user has not given. A run that
	// continues a stored one takes those from it. Copies of a recipe share the map.
	defaults map[string]string
}

// MaxGenerations stands for no limit but that of time.
const MaxGenerations = 1_000_000_000

// builtins holds today's defaults. What is stored does not depend on them, so a release may change them.
var builtins = map[string]func() Recipe{
	Paper: func() Recipe {
		return Recipe{
			Sets:        lang.PaperSets(),
			Size:        lang.DefaultSize,
			Range:       AutoRange,
			Fitness:     FMeasure,
			Generations: 30,
			Settings:    evolve.PaperSettings(),
			Selection:   Roulette,
			Niching:     NoNiching,
		}
	},
	Terms: func() Recipe {
		return Recipe{
			Sets:        lang.ExtendedSets(),
			Size:        AutoSize,
			Range:       AutoRange,
			Fitness:     FalseDetections,
			Generations: 18,
			Settings:    evolve.Settings{Population: 60},
			Grid:        AutoGrid,
		}
	},
}

// Builtin returns the recipe named [Terms] or [Paper].
func Builtin(name string) Recipe {
	r := builtins[name]()
	r.Name = name
	r.Method = name
	r.defaults = r.values()
	return r
}

// MostTerms is the most that a formula may be allowed.
const MostTerms = 50

// KeepFront makes the recipe one whose result has a front of sizes, which only a finder of terms has.
func (r *Recipe) KeepFront() error {
	switch {
	case r.Method != Terms:
		return fmt.Errorf("only the %s recipe keeps a front of sizes", Terms)
	case r.Fitness == Outline || r.Fitness == Detect && r.Grid == Pixels:
		return errors.New("an outliner keeps no front of sizes; --terms bounds the rules of each of its maps")
	case r.Fitness == Detect:
		return r.Set("grid", lang.Str(Cells))
	}
	return nil
}

// Check reports settings that contradict each other.
func (r Recipe) Check() error {
	if err := cmp.Or(r.checkRecords(), r.checkOwnNames()); err != nil {
		return err
	}
	switch {
	case r.Method != Paper:
	case r.MinDepth > r.MaxDepth:
		return fmt.Errorf("min-depth %d is over max-depth %d", r.MinDepth, r.MaxDepth)
	case r.ChromosomeCrossover+r.GeneCrossover+r.ChromosomeMutation+r.GeneMutation == 0:
		return errors.New("the shares of crossover and mutation are all 0, so no child can be made")
	case r.Selection == Lexicase && r.Niching == Sharing:
		return errors.New("lexicase compares programs on one photo at a time, so sharing would change nothing; " +
			"leave it out, or take crowding")
	case r.Fitness == Detect || r.Fitness == Outline:
		return fmt.Errorf("the %s fitness needs a confidence, which only the terms recipe gives", r.Fitness)
	}
	return nil
}

// String returns the method, and the options that differ from today's defaults: "paper :population 100".
func (r Recipe) String() string {
	words := []string{r.Method}
	for _, n := range r.arguments(Builtin(r.Method).defaults) {
		words = append(words, n.String())
	}
	return strings.Join(words, " ")
}

// Declaration returns a form that declares the recipe under a name.
// It gives every option, so that it means the same when the defaults change.
func (r Recipe) Declaration(name string) *lang.Node {
	head := []*lang.Node{lang.Sym(name), lang.Key("from"), lang.Sym(r.Method)}
	return lang.Call("recipe", append(head, r.arguments(nil)...)...)
}

// arguments returns each option's keyword and value, unless that is the value in omit.
func (r Recipe) arguments(omit map[string]string) (arguments []*lang.Node) {
	if r.Sets.Name != omit[setsOption] || r.Sets.Forms() != nil {
		arguments = append(arguments, lang.Key(setsOption), lang.Sym(r.Sets.Name))
	}
	for _, o := range optionsOf(r.Method) {
		if value := o.get(&r); value.Text != omit[o.Name] {
			arguments = append(arguments, lang.Key(o.Name), value)
		}
	}
	if len(r.Start) > 0 {
		names := lists.Map(r.Start, func(p *lang.Program) *lang.Node { return lang.Sym(p.Name) })
		arguments = append(arguments, lang.Key("start"), lang.Call("list", names...))
	}
	return arguments
}

// Forms returns the declarations of the user's that the recipe's options name: its sets, its fitness, and their defns.
func (r Recipe) Forms() []*lang.Node {
	forms := r.setsForms()
	for _, d := range r.ownUses() {
		if !slices.ContainsFunc(forms, d.Form.Equal) {
			forms = append(forms, d.Form)
		}
	}
	return forms
}

func (r Recipe) setsForms() []*lang.Node {
	return append(lists.Map(r.Uses, func(d *lang.Definition) *lang.Node { return d.Form }), r.Sets.Forms()...)
}

// Definitions returns a script of what the recipe takes from its user: [Recipe.Forms], and programs to start from.
func (r Recipe) Definitions() string {
	forms := r.Forms()
	for _, p := range r.Start {
		forms = append(forms, p.Form())
	}
	var script strings.Builder
	for _, form := range forms {
		script.WriteString(form.String() + "\n")
	}
	return script.String()
}
