package builtin

import (
	"context"
	"fmt"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/lang"
)

func recipeOption(name, help string) lang.Param {
	return lang.Option(name, help, lang.RecipeType).OneOf(recipe.Terms, recipe.Paper).Or(lang.Str(recipe.Terms))
}

// recipeChanges are the options that change a recipe.
type recipeChanges struct {
	sets     *lang.Sets
	start    []*lang.Program // not nil if it was given
	settings map[string]*lang.Node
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
	c.settings = map[string]*lang.Node{}
	for _, option := range recipe.Options() {
		p.Func(option, func(v eval.Value) { c.settings[option.Name] = eval.AsLiteral(v) })
	}
}

// apply returns a recipe, or the built-in one of that name, as the options change it.
func (c *recipeChanges) apply(scope *lang.Scope, base eval.Value) (r recipe.Recipe, err error) {
	switch base := base.(type) {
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
		if literal := c.settings[option.Name]; literal != nil {
			if err := r.Set(option.Name, literal); err != nil {
				return r, err
			}
		}
	}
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
