package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// ExperimentOptions returns the options of experiment.
func ExperimentOptions() []lang.Param {
	recipes, seed := recipeOption("recipe", "the recipes to run side by side"), lang.Seed()
	recipes.Types, seed.Help = append(recipes.Types, lang.RecipeType.List(), lang.StringType.List()), "of run 1; each later run has the next"
	return slices.Concat([]lang.Param{
		testOption("data to score the winners on; it never steers a run"), HoldoutOption(), recipes,
		lang.Option("runs", "of each recipe").Count(1, study.MaxRuns).Or(lang.Num(30)), seed,
	}, RecipeOptions())
}

// Who carries out the runs of an experiment, if not the session itself.
const (
	BySlurm       = "slurm"
	BySlurmDryRun = "slurm-dry-run" // nobody: the scripts are shown, and nothing is written
	ByWorkers     = "workers"       // which the user starts
)

func (s *Session) studies() []eval.Builtin {
	folder := lang.Arg("folder", lang.StringType)
	return []eval.Builtin{
		define("experiment", lang.StringType, s.experiment, "Carries out many runs in a folder, or those that it still lacks, and writes their report. It gives a summary.",
			`(experiment (scenes 3) "study" :test (scenes 3 :seed 101) :recipe paper :runs 2 :generations 2)`,
			slices.Concat([]lang.Param{dataParam(), folder}, ExperimentOptions(), []lang.Param{
				lang.Option("by", "leave the runs to a Slurm cluster, or to workers that you start").OneOf(BySlurm, BySlurmDryRun, ByWorkers),
				lang.Option("sbatch", "options for sbatch", lang.StringType, lang.StringType.List()),
			})...),
		define("report", lang.StringType, s.report, "Writes the report of an experiment anew, from the runs that its folder holds. It gives a summary.", `(report "study")`, folder),
	}
}

func (s *Session) experiment(ctx context.Context, args eval.Args) (eval.Value, error) {
	cluster, err := s.cluster(args)
	if err != nil {
		return nil, err
	}
	st, err := s.prepareStudy(ctx, args)
	if err != nil {
		return nil, err
	}
	tasks := st.Missing(1, args.Int("runs"))
	if cluster != nil {
		return submit(ctx, *cluster, st, tasks, args.Text("by") == BySlurmDryRun)
	}
	if err := st.Save(); err != nil {
		return nil, err
	}
	if all := args.Int("runs") * len(st.Recipes); len(tasks) < all {
		s.Note("%s holds %d of the %s already", st.Folder, all-len(tasks), text.Count(all, "run"))
	}
	if args.Text("by") == ByWorkers {
		return eval.String(fmt.Sprintf("%s is ready for workers 1 to %d", text.Line(st.Folder), args.Int("runs"))), nil
	}
	return s.finishStudy(ctx, st, tasks)
}

func (s *Session) finishStudy(ctx context.Context, st *study.Study, tasks []study.Task) (eval.Value, error) {
	failures := s.carryOut(ctx, st, tasks)
	if ctx.Err() != nil {
		s.Note("the same command goes on from here")
		return nil, context.Cause(ctx)
	}
	summary, err := s.writeReport(ctx, st)
	if err == nil && failures != nil {
		err = fmt.Errorf("%s failed; the report has the rest", text.Count(len(failures), "run"))
	}
	return eval.String(summary), err
}

func (s *Session) prepareStudy(ctx context.Context, args eval.Args) (st *study.Study, err error) {
	e := study.Experiment{Bands: s.Bands, Seed: uint64(args.Number("seed")), Runs: args.Int("runs"), Version: Version()}
	if args.Text("folder") == "" {
		return nil, errors.New("an experiment needs the name of a folder")
	}
	if e.Recipes, err = s.recipesArg(args); err != nil {
		return nil, err
	}
	if e.Train, e.Test, err = s.TrainAndTest(ctx, args); err != nil {
		return nil, err
	}
	if e.Test == nil {
		return nil, errors.New("an experiment needs photos to test on: give --test DATA, or --holdout 0.3")
	}
	for _, set := range []*dataset.Set{e.Train, e.Test} {
		if _, err := score.NewScorer(set, s.Resources); err != nil {
			return nil, err
		}
	}
	return study.Prepare(ctx, path(args, "folder"), e)
}

func (s *Session) recipesArg(args eval.Args) (recipes []recipe.Recipe, err error) {
	for _, base := range eval.Each[eval.Value](args, "recipe") {
		if name, ok := base.(eval.String); ok && name != recipe.Terms && name != recipe.Paper {
			return nil, fmt.Errorf("there is no built-in recipe %q: there are %s and %s", name, recipe.Terms, recipe.Paper)
		}
		r, err := s.ChangedRecipe(base, args)
		if err != nil {
			return nil, err
		}
		recipes = append(recipes, r)
	}
	if recipes == nil {
		return nil, errors.New("an experiment needs at least one recipe")
	}
	return recipes, nil
}

// Work carries out one run of each recipe of a study, unless it is finished.
func (s *Session) Work(ctx context.Context, folder string, number int) error {
	st, err := study.Open(folder)
	if err != nil {
		return err
	}
	if number > st.Runs {
		return fmt.Errorf("%s has %s, so there is no run %d", folder, text.Count(st.Runs, "run"), number)
	}
	tasks := st.Missing(number, number)
	if tasks == nil {
		s.Note("run %d is finished already", number)
	}
	failures := s.carryOut(ctx, st, tasks)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errors.Join(failures...)
}

// carryOut goes on after a run has failed, since the others may not.
func (s *Session) carryOut(ctx context.Context, st *study.Study, tasks []study.Task) (failures []error) {
	if len(tasks) > 0 && st.Version != Version() {
		s.Note("warning: %s was begun by dorsal %s, and this is %s, whose runs may differ", st.Folder, st.Version, Version())
	}
	worker := study.Worker{Study: st, Generator: generated, Memory: s.Memory, Name: s.Builtin("evolve").Defaults().Text("name"), Version: Version()}
	progress := s.newProgress()
	for i := 0; i < len(tasks) && ctx.Err() == nil; i++ {
		begun := false
		run, err := worker.Do(ctx, tasks[i], func(status recipe.Status) {
			if !begun && status.Number > 1 {
				s.Note("%s resumes at generation %d", tasks[i], status.Number)
			}
			begun = true
			progress.show((float64(i)+status.Done)/float64(len(tasks)), fmt.Sprintf("%s, generation %d, best %.3f", tasks[i], status.Number, status.Best), "")
		})
		if progress.clear(); err != nil {
			failures = append(failures, fmt.Errorf("%s failed: %w", tasks[i], err))
		} else {
			s.Note("%s, %.1f s: false detections %.2f in training, %.2f in test", run.Task, run.Seconds, run.Train.FalseDetections, run.Test.FalseDetections)
		}
	}
	return failures
}

// generated makes a photo of scenes or popout again, from the kind and the seed in its name.
func generated(name string) (dataset.Item, error) {
	cut := strings.LastIndexByte(name, '-')
	seed, err := strconv.ParseUint(name[cut+1:], 10, 64)
	if cut < 0 || err != nil {
		return dataset.Item{}, fmt.Errorf("%s has no file, and is not a generated photo", name)
	}
	if name[:cut] == "scene" {
		return sceneItems(1, seed)[0], nil
	}
	set, err := popouts([]string{name[:cut]}, 1, seed)
	if err != nil {
		return dataset.Item{}, err
	}
	return set.Items[0], nil
}

// cluster returns how the arguments hand the runs to Slurm, or nil if they do not.
func (s *Session) cluster(args eval.Args) (*study.Slurm, error) {
	c := study.Slurm{Memory: s.Memory.Size()}
	for _, option := range eval.Each[eval.String](args, "sbatch") {
		c.Options = append(c.Options, string(option))
	}
	if by := args.Text("by"); by != BySlurm && by != BySlurmDryRun {
		if c.Options != nil {
			return nil, errors.New("options for sbatch need :by slurm")
		}
		return nil, nil
	}
	var err error
	if c.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	return &c, c.Check()
}

func submit(ctx context.Context, cluster study.Slurm, st *study.Study, tasks []study.Task, dryRun bool) (eval.Value, error) {
	scripts, err := cluster.Plan(st, tasks)
	if err != nil {
		return nil, err
	}
	if dryRun {
		return eval.String(strings.TrimSpace(scripts.Runs + "\n" + scripts.Report)), nil
	}
	if err := st.Save(); err != nil {
		return nil, err
	}
	runs, report, err := scripts.Submit(ctx)
	if runs == "" {
		return eval.String(fmt.Sprintf("every run is finished; job %s writes the report", report)), err
	}
	return eval.String(fmt.Sprintf("job %s does %s, and then job %s writes the report", runs, text.Count(len(tasks), "run"), report)), err
}
