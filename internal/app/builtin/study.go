package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/internal/app/study"
	"dorsal/lang"
)

func studyBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("experiment", lang.StringType, s.with(experiment),
			"Carries out many runs in a folder, or those that it still lacks, and writes their report. "+
				"It gives a summary.",
			`(experiment (scenes 3) "study" :test (scenes 3 :seed 101) :recipe paper :runs 2 :generations 2)`),
		define("report", lang.StringType, s.with(report),
			"Writes the report of an experiment anew, from the runs that its folder holds. It gives a summary.",
			`(report "study")`),
	}
}

// DeclareExperiment declares the options that the command shares with
// the built-in. Once they are set, the function that it returns fills in the recipes.
func DeclareExperiment(p *eval.Params, r *action.ExperimentRequest) (resolve func(*lang.Scope) error) {
	var bases []eval.Value
	var changes recipeChanges
	DeclareTest(p, &r.Split, "data to score the winners on; it never steers a run")
	recipes := recipeOption("recipe", "the recipes to run side by side")
	recipes.Types = append(recipes.Types, lang.RecipeType.List(), lang.StringType.List())
	isGiven := false // an empty list is no reason to take the default
	p.Func(recipes, func(v eval.Value) {
		isGiven = true
		bases = append(bases, eval.Items(v)...)
	})
	p.Int(&r.Runs, lang.Option("runs", "the number of runs of each recipe").Count(1, study.MaxRuns).Or(lang.Num(30)))
	seed := lang.Seed()
	seed.Help = "the seed of run 1; each later run has the next"
	p.Uint64(&r.Seed, seed)
	changes.declare(p)
	return func(scope *lang.Scope) error {
		if !isGiven {
			bases = []eval.Value{nil}
			r.ImpliedBy = changes.paperOnly()
		}
		for _, base := range bases {
			changed, err := changes.apply(scope, base)
			if err != nil {
				return err
			}
			r.Recipes = append(r.Recipes, changed)
		}
		return nil
	}
}

func experiment(s *Session, p *eval.Params) eval.Run {
	var r action.ExperimentRequest
	declareData(p, &r.Split.Data)
	p.Path(&r.Folder, lang.Arg("folder", lang.StringType))
	resolve := DeclareExperiment(p, &r)
	by := lang.Option("by", "leave the runs to a Slurm cluster, or to workers that you start")
	p.Text((*string)(&r.By), by.OneOf(string(action.Slurm), string(action.SlurmDryRun), string(action.Workers)))
	p.Texts(&r.Sbatch, lang.Option("sbatch", "options for sbatch", lang.StringType, lang.StringType.List()))
	return func(ctx context.Context) (eval.Value, error) {
		if err := resolve(s.Scope); err != nil {
			return nil, err
		}
		result, err := action.Experiment(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		return eval.String(console.Experiment(result)), nil
	}
}

func report(s *Session, p *eval.Params) eval.Run {
	var folder string
	p.Path(&folder, lang.Arg("folder", lang.StringType))
	return func(ctx context.Context) (eval.Value, error) {
		result, err := action.Report(ctx, s.Env(), folder)
		if err != nil {
			return nil, err
		}
		return eval.String(console.Report(result)), nil
	}
}
