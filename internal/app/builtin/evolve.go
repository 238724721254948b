package builtin

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/lang"
)

func evolutionBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("evolve", lang.ProgramType, s.with(evolve),
			"Breeds a program that finds the targets of a dataset. Ctrl-C gives the best so far.",
			"(evolve (scenes 3) :recipe paper :generations 2 :seed 1)"),
		define("population", lang.ProgramType.List(), s.with(population),
			"Evolves as evolve does, by the paper recipe unless given another of its kind, "+
				"and gives the programs of the last generation, the fittest first.",
			"(population (scenes 3) :population 4 :generations 2)"),
		define("fit", lang.ProgramType, s.with(fit),
			"A program with the same terms, and with the weights and the calibration that suit a dataset.",
			"(model red :size 160 (- I_r I_g)) (fit red (scenes 4))"),
		define("recipe", lang.RecipeType, s.with(nameRecipe),
			"Names the settings of a run, for :recipe and for --recipe FILE:NAME. "+
				"It stands at the top level, with its name bare.",
			"(recipe large :from paper :sets traffic :population 100)"),
	}
}

// DeclareEvolve declares the options of evolve. Once they are set, the function that it returns fills in the recipe.
func DeclareEvolve(p *eval.Params, r *action.EvolveRequest) (resolve func(*lang.Scope) error) {
	var base eval.Value
	var changes recipeChanges
	DeclareTest(p, &r.Split, "data to score the winner on; it never steers the run")
	p.Value(&base, recipeOption("recipe", "the settings to begin with"))
	p.Uint64(&r.Seed, lang.Seed())
	const timeHelp = `how long to run, such as "90s" or "5m", in place of the recipe's count of generations`
	limit := lang.Option("time", timeHelp, lang.StringType, lang.NumberType).Vetted(parses(parseTime))
	p.Func(limit, func(v eval.Value) {
		r.Limit, _ = parseTime(eval.AsLiteral(v).Text) // it has been vetted
	})
	p.Path(&r.Checkpoint, lang.Option("checkpoint", "a file to resume from, and to keep up to date", lang.StringType))
	p.Path(&r.Front, lang.Option("front", "a folder for the best script of each size (terms only)", lang.StringType))
	p.Path(&r.Report, lang.Option("report", "an HTML file for the report of a study, of this one run", lang.StringType))
	p.Text(&r.Name, lang.Option("name", "the program's name", lang.StringType).Or(lang.Str(action.DefaultName)))
	changes.declare(p)
	return func(scope *lang.Scope) (err error) {
		switch {
		case base != nil:
		case r.KeepsLastGeneration:
			base = eval.String(recipe.Paper)
		default:
			r.ImpliedBy = changes.paperOnly()
		}
		r.Recipe, err = changes.apply(scope, base)
		if r.Limit > 0 && changes.settings["generations"] == nil {
			r.Recipe.Generations = recipe.MaxGenerations
		}
		return err
	}
}

func evolve(s *Session, p *eval.Params) eval.Run {
	return evolving(s, p, action.EvolveRequest{}, func(e *action.EvolveResult) eval.Value {
		return programValue(e.Program)
	})
}

func population(s *Session, p *eval.Params) eval.Run {
	return evolving(s, p, action.EvolveRequest{KeepsLastGeneration: true}, func(e *action.EvolveResult) eval.Value {
		return listOf(e.LastGeneration, programValue)
	})
}

// evolving prepares a built-in that makes a run, and gives some part of its result.
func evolving(s *Session, p *eval.Params, r action.EvolveRequest, part func(*action.EvolveResult) eval.Value) eval.Run {
	declareData(p, &r.Split.Data)
	resolve := DeclareEvolve(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		if err := resolve(s.Scope); err != nil {
			return nil, err
		}
		e, err := action.Evolve(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		s.NoteRun(e)
		if e.Failure != nil {
			s.Note("warning: %v", e.Failure)
		}
		return part(e), nil
	}
}

// parseTime reads the time option of a run. A bare number is seconds.
func parseTime(written string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	d, err := time.ParseDuration(written)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("the time is written like 90s, 5m or 2h, not %q", written)
	}
	return d, nil
}
