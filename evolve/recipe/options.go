package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// An option is a setting that is written as a number or a word. Its row in
// [options] gives it to the language and the commands, and to all that is stored.
type option struct {
	lang.Param
	field
	only string // the method that it belongs to; "" for both
	// before is for an option that is newer than format 2. It is the value that
	// does what dorsal did without the option, and stands in for it in older files.
	before string
}

// A field reads and writes an option's place in a recipe.
type field struct {
	get func(r *Recipe) *lang.Node
	set func(r *Recipe, literal *lang.Node)
}

// setsOption has no row, since its value is a declaration. It is stored by name beside the others.
const setsOption = "sets"

var options = []option{
	{
		Param: count("generations", "how long to run", 1, MaxGenerations),
		field: number(func(r *Recipe) *int { return &r.Generations }),
	},
	{
		Param: count("population", "programs, or under terms new trees, bred at a time", 2, 100_000),
		field: number(func(r *Recipe) *int { return &r.Population }),
	},
	{
		Param: lang.SizeOption().OneOf("auto", "own"),
		field: number(func(r *Recipe) *int { return &r.Size }).named("auto", AutoSize).named("own", lang.OwnSize),
	},
	{
		Param:  lang.RangeOption(AutoRange, OwnRange),
		field:  field{get: getRange, set: setRange},
		before: OwnRange,
	},
	{
		Param: lang.Option(fitnessOption, "the goal of the search").
			OneOf(measures()...).Calling(score.FitnessCallback()),
		field: field{get: getFitness, set: setFitness},
	},
	{
		Param: count("selection", "how parents are chosen; a number is the size of a tournament", 1, 1000).
			OneOf(Roulette, Tournament, Lexicase, Pareto),
		field: field{get: getSelection, set: setSelection},
		only:  Paper,
	},
	{
		Param: lang.Option("niching", "how programs that behave alike are kept from taking over").
			OneOf(NoNiching, Sharing, Crowding),
		field:  word(func(r *Recipe) *string { return &r.Niching }),
		only:   Paper,
		before: NoNiching,
	},
	{
		Param: lang.Option("grid", "where detect works: on the cells, or on the pixels with an outliner").
			OneOf(AutoGrid, Cells, Pixels),
		field:  word(func(r *Recipe) *string { return &r.Grid }),
		only:   Terms,
		before: Cells,
	},
	{
		Param: count("terms", "the most terms in one map's formula", 1, MostTerms).OneOf("auto"),
		field: number(func(r *Recipe) *int { return &r.MaxTerms }).named("auto", 0),
		only:  Terms,
	},
	{
		Param: count("nodes", "the most nodes in one map's formula", 8, 1000).OneOf("auto"),
		field: number(func(r *Recipe) *int { return &r.MaxNodes }).named("auto", 0),
		only:  Terms,
	},
	{
		Param: share("chromosome-crossover", "swapping whole trees"),
		field: number(func(r *Recipe) *float64 { return &r.ChromosomeCrossover }),
		only:  Paper,
	},
	{
		Param: share("gene-crossover", "swapping subtrees"),
		field: number(func(r *Recipe) *float64 { return &r.GeneCrossover }),
		only:  Paper,
	},
	{
		Param: share("chromosome-mutation", "growing all trees anew"),
		field: number(func(r *Recipe) *float64 { return &r.ChromosomeMutation }),
		only:  Paper,
	},
	{
		Param: share("gene-mutation", "growing one subtree anew"),
		field: number(func(r *Recipe) *float64 { return &r.GeneMutation }),
		only:  Paper,
	},
	{
		Param: count("min-depth", "the depth of the first generation's shallowest trees", 1, 12),
		field: number(func(r *Recipe) *int { return &r.MinDepth }),
		only:  Paper,
	},
	{
		Param: count("max-depth", "the depth of its deepest, and of new subtrees", 1, 12),
		field: number(func(r *Recipe) *int { return &r.MaxDepth }),
		only:  Paper,
	},
	{
		Param: count("dynamic-depth", "the depth that only a new best program may exceed", 1, 20),
		field: number(func(r *Recipe) *int { return &r.DynamicDepth }),
		only:  Paper,
	},
	{
		Param: count("depth-limit", "the depth that no child may exceed", 1, 20),
		field: number(func(r *Recipe) *int { return &r.DepthLimit }),
		only:  Paper,
	},
}

func count(name, help string, lo, hi float64) lang.Param {
	return lang.Option(name, help).Count(lo, hi)
}

func share(name, operator string) lang.Param {
	return lang.Option(name, "the share of children made by "+operator).Between(0, 1)
}

func number[T int | float64](in func(*Recipe) *T) field {
	return field{
		get: func(r *Recipe) *lang.Node { return lang.Num(float64(*in(r))) },
		set: func(r *Recipe, literal *lang.Node) { *in(r) = T(literal.Number) },
	}
}

func word(in func(*Recipe) *string) field {
	return field{
		get: func(r *Recipe) *lang.Node { return lang.Sym(*in(r)) },
		set: func(r *Recipe, literal *lang.Node) { *in(r) = literal.Text },
	}
}

func getRange(r *Recipe) *lang.Node {
	if r.Range == AutoRange || r.Range == OwnRange {
		return lang.Sym(r.Range)
	}
	return lang.Str(lang.RangeOf(r.Range).String())
}

func setRange(r *Recipe, literal *lang.Node) { r.Range = literal.Text }

func getSelection(r *Recipe) *lang.Node {
	if size, err := strconv.Atoi(r.Selection); err == nil {
		return lang.Num(float64(size))
	}
	return lang.Sym(r.Selection)
}

func setSelection(r *Recipe, literal *lang.Node) {
	r.Selection = literal.Text
	if literal.Kind == lang.NumberNode {
		r.Selection = strconv.Itoa(int(literal.Number)) // however it was written
	}
}

// named returns f with a word that stands for one of its numbers.
func (f field) named(word string, number float64) field {
	return field{
		get: func(r *Recipe) *lang.Node {
			if f.get(r).Equal(lang.Num(number)) {
				return lang.Sym(word)
			}
			return f.get(r)
		},
		set: func(r *Recipe, literal *lang.Node) {
			if literal.Text == word {
				literal = lang.Num(number)
			}
			f.set(r, literal)
		},
	}
}

func optionsOf(method string) []option {
	return slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.only != "" && o.only != method })
}

// Options returns the settings that [Recipe.Set] takes.
func Options() (params []lang.Param) {
	for _, o := range options {
		if o.only != "" {
			o.Help += " (" + o.only + " only)"
		}
		params = append(params, o.Param)
	}
	return params
}

// Set changes one of [Options] to a literal that it admits. The option then counts as given, even at its default.
func (r *Recipe) Set(name string, literal *lang.Node) error {
	o := findOption(name)
	if o.only != "" && o.only != r.Method {
		return notOfMethod(name, o.only, r.Method)
	}
	o.set(r, literal)
	r.markGiven(name)
	return nil
}

func notOfMethod(option, its, this string) error {
	return fmt.Errorf("%s is an option of the %s recipe, and this is %s", option, its, this)
}

// MethodOf returns the one method that an option belongs to, or "" if it belongs to both.
func MethodOf(name string) string { return findOption(name).only }

func findOption(name string) option {
	return options[slices.IndexFunc(options, func(o option) bool { return o.Name == name })]
}

// UseSets is [Recipe.Set] for the sets.
func (r *Recipe) UseSets(sets *lang.Sets) {
	r.Sets = sets
	r.markGiven(setsOption)
}

func (r *Recipe) markGiven(name string) {
	r.defaults = maps.Clone(r.defaults)
	delete(r.defaults, name)
}

// values returns each option of the recipe's method, as a user would write it.
func (r Recipe) values() map[string]string {
	values := map[string]string{setsOption: r.Sets.Name}
	for _, o := range optionsOf(r.Method) {
		values[o.Name] = o.get(&r).Text
	}
	return values
}
