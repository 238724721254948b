package builtin

import (
	"cmp"
	"context"
	"fmt"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// A Recipe is the settings of a run.
type Recipe struct{ recipe.Recipe }

func (Recipe) Type() lang.Type { return lang.RecipeType }

func (r Recipe) String() string {
	return fmt.Sprintf("(recipe %s :from %s)", text.Line(r.Name), r.Recipe)
}

func recipeOption(name, help string) lang.Param {
	return lang.Option(name, help, lang.RecipeType).OneOf(recipe.Terms, recipe.Paper).Or(lang.Str(recipe.Terms))
}

// RecipeOptions returns the options that change a recipe.
func RecipeOptions() []lang.Param {
	return append([]lang.Param{
		lang.Option("sets", "what the trees may be made of", lang.SetsType),
		lang.Option("start", "programs to start from", lang.ProgramType, lang.ProgramType.List()),
	}, recipe.Options()...)
}

func (s *Session) recipe(_ context.Context, args eval.Args) (eval.Value, error) {
	name := args.Text("name")
	if name == recipe.Terms || name == recipe.Paper {
		return nil, fmt.Errorf("the %s recipe cannot be given another meaning", name)
	}
	r, err := s.ChangedRecipe(args.Value("from"), args)
	r.Name = name
	return Recipe{r}, err
}

// ChangedRecipe returns a recipe, or the built-in one of that name, as the arguments of [RecipeOptions] change it.
func (s *Session) ChangedRecipe(base eval.Value, args eval.Args) (r recipe.Recipe, err error) {
	if own, ok := base.(Recipe); ok {
		r = own.Recipe
	} else {
		r = recipe.Builtin(string(base.(eval.String)))
	}
	for _, p := range recipe.Options() {
		if literal := eval.AsLiteral(args.Value(p.Name)); literal != nil && err == nil {
			err = r.Set(p.Name, literal)
		}
	}
	if sets, ok := eval.Get[eval.Sets](args, "sets"); ok {
		r.Sets = sets.Sets
	}
	if args.Value("start") != nil {
		r.Start = programsArg(args, "start")
	}
	if err == nil {
		r.Sets, r.Uses, err = s.Scope.Renew(r.Sets)
	}
	return r, cmp.Or(err, r.Check())
}
