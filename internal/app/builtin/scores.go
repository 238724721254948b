package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/itti"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// entrantParam takes what can be scored: programs, and folders of maps.
func entrantParam() lang.Param {
	return lang.Arg("program", lang.ProgramType, lang.ProgramType.List(), lang.StringType)
}

// MetricsOption returns the option that asks for the field's metrics, or does without them.
func MetricsOption() lang.Param {
	return lang.Option("metrics", "whether to add the field's metrics, as is done unasked where the labels are fixations").OneOf("yes", "no")
}

// CompareOptions returns the options of compare.
func CompareOptions() []lang.Param {
	return []lang.Param{testOption("data to score on"), HoldoutOption(), MetricsOption()}
}

func (s *Session) scores() []eval.Builtin {
	return append([]eval.Builtin{
		define("score", lang.TableType, s.score, "How well a program, each of a list, or a folder of maps named after the photos, finds the targets of a dataset.", "(score ADS_T26 (scenes 4))",
			entrantParam(), dataParam(), MetricsOption()),
		define("compare", lang.TableType, s.compare, "The scores on test data of the classic models, one of them trained on DATA, and of any programs or folders of maps.", "(compare (scenes 2) ADS_T26 :test (scenes 2 :seed 9))",
			append([]lang.Param{dataParam(), entrantParam().Repeated().Or(nil)}, CompareOptions()...)...),
		define("train-itti", lang.ProgramType, s.trainItti, "Itti and Koch's trained strategy: their feature maps, weighted to find the targets of a dataset.", "(train-itti (scenes 4))", dataParam()),
		define("figure", lang.NumberType, figure, "One number of a table of scores, under the name that --json gives it. A row goes by its number or its program's name.", `(figure (score ADS_T26 (scenes 4)) "fitness")`,
			lang.Arg("table", lang.TableType), lang.Arg("name", lang.StringType), lang.Arg("row", lang.StringType).Count(1, lang.MaxSeed).Or(lang.Num(1))),
	}, metrics()...)
}

// Score scores programs on a dataset, without the field's metrics.
func (s *Session) Score(ctx context.Context, set *dataset.Set, programs ...*lang.Program) (*Table, error) {
	return s.scorePrograms(ctx, set, programs, false)
}

func (s *Session) scorePrograms(ctx context.Context, set *dataset.Set, programs []*lang.Program, withMetrics bool) (_ *Table, err error) {
	var scores []score.Scores
	metrics := make([]score.Metrics, len(programs))
	if withMetrics && len(programs) > 0 {
		scores, metrics, err = score.WithMetrics(ctx, set, s.Resources, programs...)
	} else {
		scores, err = score.Programs(ctx, set, s.Resources, programs...)
	}
	if err != nil {
		return nil, err
	}
	return &Table{len(set.Items), set.WithTarget(), scores, metrics, set}, s.explainBlanks(ctx, set, programs, scores)
}

// explainBlanks says which programs were blind to some photos because a band is constant in them.
func (s *Session) explainBlanks(ctx context.Context, set *dataset.Set, programs []*lang.Program, scores []score.Scores) error {
	if len(programs) > 100 {
		return nil // among random programs blanks are common, and each explanation reads a photo
	}
	photos := score.Photos(slices.DeleteFunc(slices.Clone(set.Items), func(item dataset.Item) bool { return !item.HasTarget() }), s.Bands)
	for k := range programs {
		var blank []int
		for i, o := range scores[k].Outcomes {
			if o.Blank {
				blank = append(blank, i)
			}
		}
		if len(blank) == 0 {
			continue
		}
		why, err := stream.WhyBlank(ctx, programs[k], photos[blank[0]])
		if err != nil {
			return err
		}
		if why != "" {
			s.Note("warning: %s is blank in %d of %s; in %s, %s", programs[k].Name, len(blank), text.Count(len(photos), "photo"), photos[blank[0]].Name, why)
		}
	}
	return nil
}

func (s *Session) score(ctx context.Context, args eval.Args) (eval.Value, error) {
	set, err := dataArg(ctx, args, "data")
	if err != nil {
		return nil, err
	}
	if s.Announce(set); set.HasSplit() {
		s.Note("scoring every part of its split, the training photos too; --split test, or (test DATA), scores one")
	}
	return s.tabulate(ctx, set, nil, args)
}

func programsArg(args eval.Args, name string) (programs []*lang.Program) {
	for _, p := range eval.Each[eval.Program](args, name) {
		programs = append(programs, p.Program)
	}
	return programs
}

// tabulate scores some programs, and after them those of [entrantParam] and then its folders.
func (s *Session) tabulate(ctx context.Context, set *dataset.Set, first []*lang.Program, args eval.Args) (*Table, error) {
	folders, err := s.foldersArg(set, args)
	if err != nil {
		return nil, err
	}
	programs := slices.Concat(first, programsArg(args, "program"))
	withMetrics := args.Text("metrics") == "yes" || args.Text("metrics") == "" && score.HasFixations(set)
	table, err := s.scorePrograms(ctx, set, programs, withMetrics)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		verdict, err := folder.Score(ctx, withMetrics)
		if err != nil {
			return nil, err
		}
		if verdict.Warning != "" {
			s.Note("warning: %s", verdict.Warning)
		}
		table.Programs, table.metrics = append(table.Programs, verdict.Scores), append(table.metrics, verdict.Metrics)
	}
	return table, nil
}

func (s *Session) foldersArg(set *dataset.Set, args eval.Args) (folders []*score.Folder, err error) {
	for _, name := range eval.Each[eval.String](args, "program") {
		where := eval.LocalPath(string(name))
		if info, err := os.Stat(where); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder of maps: for a program in a file, write (load FILE)", where)
		}
		folder, err := score.OpenFolder(where, set, s.Resources)
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// Compare carries out the arguments of compare. It also returns the strategy that it trained.
func (s *Session) Compare(ctx context.Context, args eval.Args) (*Table, *lang.Program, error) {
	train, test, err := s.TrainAndTest(ctx, args)
	if err != nil {
		return nil, nil, err
	}
	if test == nil {
		return nil, nil, errors.New("one model learns from the data, so the scores need other photos: give test data, or a holdout")
	}
	models, err := itti.Strategies(ctx, train, s.Resources)
	if err != nil {
		return nil, nil, err
	}
	trained := models[len(models)-1]
	for _, name := range [...]string{"spectral-residual", "stentiford", "centre", "random"} {
		models = append(models, examples.Library{}.Find(name).Program)
	}
	table, err := s.tabulate(ctx, test, models, args)
	return table, trained, err
}

func (s *Session) compare(ctx context.Context, args eval.Args) (eval.Value, error) {
	table, _, err := s.Compare(ctx, args)
	return table, err
}

func (s *Session) trainItti(ctx context.Context, args eval.Args) (eval.Value, error) {
	train, _, err := s.TrainAndTest(ctx, args)
	if err != nil {
		return nil, err
	}
	p, err := itti.Train(ctx, train, s.Resources)
	return eval.Program{Program: p}, err
}
