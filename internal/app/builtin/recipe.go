package builtin

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/lang"
)

func recipeOption(name, help string) lang.Param {
	help += " (terms, unless an option is of paper only)"
	return lang.Option(name, help, lang.RecipeType).OneOf(recipe.Terms, recipe.Paper)
}

// recipeChanges are the options that change a recipe.
type recipeChanges struct {
	sets     *lang.Sets
	start    []*lang.Program // not nil if it was given
	settings map[string]eval.Value
	records  recipe.Records
}

func (c *recipeChanges) declare(p *eval.Params) {
	p.Func(lang.Option("sets", "what the trees may be made of", lang.SetsType), func(v eval.Value) {
		c.sets = v.(eval.Sets).Sets
	})
	start := lang.Option("start", "programs to start from", lang.ProgramType, lang.ProgramType.List())
	p.Func(start, func(v eval.Value) {
		if c.start == nil {
			c.start = []*lang.Program{}
		}
		for _, item := range eval.Items(v) {
			c.start = append(c.start, item.(eval.Program).Program)
		}
	})
	c.settings = map[string]eval.Value{}
	for _, option := range recipe.Options() {
		p.Func(option, func(v eval.Value) { c.settings[option.Name] = v })
	}
	p.Path(&c.records.Lineage, recordOption(recipe.LineageOption, ".csv",
		"with a row for each program bred: its parents, operator and fitness"))
	p.Path(&c.records.LastGeneration, recordOption(recipe.LastGenerationOption, ".dorsal",
		"for the programs of the last generation"))
}

func recordOption(name, extension, purpose string) lang.Param {
	help := fmt.Sprintf("a %s file %s (%s only)", extension, purpose, recipe.Paper)
	return lang.Option(name, help, lang.StringType).Vetted(func(file string) error {
		if !strings.EqualFold(filepath.Ext(file), extension) {
			return fmt.Errorf("the file for the %s must end in %s, and %q does not", name, extension, file)
		}
		return nil
	})
}

// paperOnly names an option that was given, and that only the paper's method has. It returns "" if there is none.
func (c *recipeChanges) paperOnly() string {
	for _, option := range recipe.Options() {
		switch c.settings[option.Name].(type) {
		case nil:
		case eval.Function:
			return "a fitness of your own"
		default:
			if recipe.MethodOf(option.Name) == recipe.Paper {
				return option.Name
			}
		}
	}
	if files := c.records.Files(); files != nil {
		return files[0].Option
	}
	return ""
}

// apply returns a recipe, or the built-in one of that name, as the options change it. The base may be nil.
func (c *recipeChanges) apply(scope *lang.Scope, base eval.Value) (r recipe.Recipe, err error) {
	switch base := base.(type) {
	case nil:
		return c.applyToDefault(scope)
	case Recipe:
		r = base.Recipe
	case eval.String:
		if base != recipe.Terms && base != recipe.Paper {
			return r, fmt.Errorf("there is no built-in recipe %q: there are %s and %s",
				base, recipe.Terms, recipe.Paper)
		}
		r = recipe.Builtin(string(base))
	}
	for _, option := range recipe.Options() {
		switch v := c.settings[option.Name].(type) {
		case nil:
		case eval.Function:
			err = r.UseFitness(v)
		default:
			err = r.Set(option.Name, eval.AsLiteral(v))
		}
		if err != nil {
			return r, err
		}
	}
	r.Records.Lineage = cmp.Or(c.records.Lineage, r.Records.Lineage)
	r.Records.LastGeneration = cmp.Or(c.records.LastGeneration, r.Records.LastGeneration)
	if c.sets != nil {
		r.UseSets(c.sets)
	}
	if c.start != nil {
		r.Start = c.start
	}
	r.Sets, r.Uses, err = scope.Renew(r.Sets)
	if err != nil {
		return r, err
	}
	return r, r.Check()
}

// applyToDefault changes the default recipe, or the paper's if an option needs that.
func (c *recipeChanges) applyToDefault(scope *lang.Scope) (recipe.Recipe, error) {
	option := c.paperOnly()
	if option == "" {
		return c.apply(scope, eval.String(recipe.Terms))
	}
	r, err := c.apply(scope, eval.String(recipe.Paper))
	if err != nil {
		return r, fmt.Errorf("%w\nthe recipe is paper, since the default one does not take %s", err, option)
	}
	return r, nil
}

func nameRecipe(s *Session, p *eval.Params) eval.Run {
	var name string
	var base eval.Value
	var changes recipeChanges
	p.Text(&name, lang.Arg("name", lang.StringType))
	p.Value(&base, recipeOption("from", "the recipe to change"))
	changes.declare(p)
	return func(context.Context) (eval.Value, error) {
		if name == recipe.Terms || name == recipe.Paper {
			return nil, fmt.Errorf("the %s recipe cannot be given another meaning", name)
		}
		r, err := changes.apply(s.Scope, base)
		r.Name = name
		return Recipe{r}, err
	}
}
