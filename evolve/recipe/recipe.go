// Package recipe runs evolution on a dataset: it holds the settings of a run, the
// methods that they choose between, and the checkpoints from which a run resumes.
package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dorsal/evolve"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// The built-in recipes. Every other is one of them with some options changed.
const (
	Terms = "terms" // evolved terms with fitted weights; the default
	Paper = "paper" // brain programming as published
)

// The measures that a run may strive for.
const (
	FMeasure        = "f-measure"
	Hits            = "hits"
	FalseDetections = "false-detections"
	Detect          = "detect"
)

// AutoSize as a recipe's size chooses one from the size of the targets.
const AutoSize = -1

// A Recipe is all the settings of a run but its data and its seed.
type Recipe struct {
	Name   string
	Method string // Terms or Paper
	Sets   *lang.Sets
	Uses   lang.Uses // the defns that Sets and Start need
	Start  []*lang.Program

	Size        int
	Fitness     string
	Generations int
	evolve.Settings
	MaxTerms, MaxNodes int
}

// Builtin returns the recipe named [Terms] or [Paper].
func Builtin(name string) Recipe {
	r := Recipe{Name: name, Method: name, Sets: lang.PaperSets(), Size: lang.DefaultSize, Fitness: FMeasure, Generations: 30, Settings: evolve.PaperSettings()}
	if name == Terms {
		r.Sets, r.Size, r.Fitness, r.MaxTerms, r.MaxNodes = lang.ExtendedSets(), AutoSize, FalseDetections, 12, 150
		r.Generations = 18
	}
	return r
}

// FitnessOf reads the recipe's fitness off some scores. It is from 0 to 20 under every measure, and higher is better.
func (r Recipe) FitnessOf(s score.Scores) float64 {
	switch {
	case r.Fitness == FMeasure:
		return s.Fitness
	case r.Fitness == Hits:
		return s.Hits
	case r.Fitness == Detect && s.Detection != nil:
		return focus.Attempts * s.F1
	}
	return focus.Attempts - s.FalseDetections
}

// An option is a setting that is written as a number or a word.
type option struct {
	lang.Param
	only string // the method that it belongs to; "" for both
	get  func(r *Recipe) *lang.Node
	set  func(r *Recipe, literal *lang.Node)
}

func number[T int | float64](p lang.Param, only string, field func(*Recipe) *T) option {
	return option{p, only,
		func(r *Recipe) *lang.Node { return lang.Num(float64(*field(r))) },
		func(r *Recipe, literal *lang.Node) { *field(r) = T(literal.Number) }}
}

// named returns o with words that stand for some of its numbers.
func (o option) named(words map[string]float64) option {
	get, set := o.get, o.set
	o.get = func(r *Recipe) *lang.Node {
		for word, v := range words {
			if get(r).Number == v {
				return lang.Sym(word)
			}
		}
		return get(r)
	}
	o.set = func(r *Recipe, literal *lang.Node) {
		if literal.Kind == lang.StringNode {
			literal = lang.Num(words[literal.Text])
		}
		set(r, literal)
	}
	return o
}

func options() []option {
	count := func(name, help string, lo, hi float64) lang.Param { return lang.Option(name, help).Count(lo, hi) }
	share := func(name, help string, field func(*Recipe) *float64) option {
		return number(lang.Option(name, "the share of children made by "+help).Between(0, 1), Paper, field)
	}
	return []option{
		number(count("generations", "how long to run", 1, MaxGenerations), "", func(r *Recipe) *int { return &r.Generations }),
		number(count("population", "programs, or under terms new trees, bred at a time", 2, 100_000), "", func(r *Recipe) *int { return &r.Population }),
		number(lang.SizeOption().OneOf("auto", "own"), "", func(r *Recipe) *int { return &r.Size }).
			named(map[string]float64{"auto": AutoSize, "own": lang.OwnSize}),
		{lang.Option("fitness", "what to strive for").OneOf(FMeasure, Hits, FalseDetections, Detect), "",
			func(r *Recipe) *lang.Node { return lang.Sym(r.Fitness) },
			func(r *Recipe, literal *lang.Node) { r.Fitness = literal.Text }},
		number(count("selection", "how parents are chosen: the size of a tournament, or the wheel", 1, 1000).OneOf("roulette"), Paper, func(r *Recipe) *int { return &r.Tournament }).
			named(map[string]float64{"roulette": 0}),
		number(count("terms", "the most terms in the formula", 1, 50), Terms, func(r *Recipe) *int { return &r.MaxTerms }),
		number(count("nodes", "the most nodes in the program", 8, 1000), Terms, func(r *Recipe) *int { return &r.MaxNodes }),
		share("chromosome-crossover", "swapping whole trees", func(r *Recipe) *float64 { return &r.ChromosomeCrossover }),
		share("gene-crossover", "swapping subtrees", func(r *Recipe) *float64 { return &r.GeneCrossover }),
		share("chromosome-mutation", "growing all trees anew", func(r *Recipe) *float64 { return &r.ChromosomeMutation }),
		share("gene-mutation", "growing one subtree anew", func(r *Recipe) *float64 { return &r.GeneMutation }),
		number(count("min-depth", "of the first generation's shallowest trees", 1, 12), Paper, func(r *Recipe) *int { return &r.MinDepth }),
		number(count("max-depth", "of its deepest, and of new subtrees", 1, 12), Paper, func(r *Recipe) *int { return &r.MaxDepth }),
		number(count("dynamic-depth", "which only a new best may exceed", 1, 20), Paper, func(r *Recipe) *int { return &r.DynamicDepth }),
		number(count("depth-limit", "which no child may exceed", 1, 20), Paper, func(r *Recipe) *int { return &r.DepthLimit }),
	}
}

// MaxGenerations stands for no limit but that of time.
const MaxGenerations = 1_000_000_000

// Options returns the settings that [Recipe.Set] takes.
func Options() (params []lang.Param) {
	for _, o := range options() {
		if o.only != "" {
			o.Help += " (" + o.only + " only)"
		}
		params = append(params, o.Param)
	}
	return params
}

// Set changes one of [Options] to a literal that it admits.
func (r *Recipe) Set(name string, literal *lang.Node) error {
	all := options()
	o := all[slices.IndexFunc(all, func(o option) bool { return o.Name == name })]
	if o.only != "" && o.only != r.Method {
		return fmt.Errorf("%s is an option of the %s recipe, and this is %s", name, o.only, r.Method)
	}
	o.set(r, literal)
	return nil
}

// Check reports settings that contradict each other.
func (r Recipe) Check() error {
	switch {
	case r.MinDepth > r.MaxDepth:
		return fmt.Errorf("min-depth %d is over max-depth %d", r.MinDepth, r.MaxDepth)
	case r.ChromosomeCrossover+r.GeneCrossover+r.ChromosomeMutation+r.GeneMutation == 0:
		return errors.New("the shares of crossover and mutation are all 0, so no child can be made")
	case r.Method == Paper && r.Fitness == Detect:
		return errors.New("the detect fitness needs a confidence, which only the terms recipe gives")
	}
	return nil
}

// String returns the method, and the options that differ from its own: "paper :population 100".
func (r Recipe) String() string {
	words, base := []string{r.Method}, Builtin(r.Method)
	if r.Sets != base.Sets {
		words = append(words, ":sets", r.Sets.Name)
	}
	for _, o := range options() {
		if value := o.get(&r); !value.Equal(o.get(&base)) {
			words = append(words, o.Label(), value.String())
		}
	}
	if len(r.Start) > 0 {
		list := lang.Call("list")
		for _, p := range r.Start {
			list.Items = append(list.Items, lang.Sym(p.Name))
		}
		words = append(words, ":start", list.String())
	}
	return strings.Join(words, " ")
}

// Definitions returns a script of what the recipe takes from its user: defns, sets, and programs to start from.
func (r Recipe) Definitions() string {
	var forms []*lang.Node
	for _, d := range r.Uses {
		forms = append(forms, d.Form)
	}
	forms = append(forms, r.Sets.Forms()...)
	for _, p := range r.Start {
		forms = append(forms, p.Form())
	}
	var script strings.Builder
	for _, form := range forms {
		script.WriteString(form.String() + "\n")
	}
	return script.String()
}
