package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/itti"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// Entrants are what is to be scored.
type Entrants struct {
	Programs []*lang.Program
	Folders  []string   // of maps, named after the photos
	Range    lang.Range // in which the programs read the photos, in place of their own; zero for none
	// Metrics says whether to add the field's metrics. If nil, they are added where the labels are fixations.
	Metrics *bool
}

// inRange returns the programs, with any range that was asked for.
func (e Entrants) inRange() []*lang.Program {
	return lists.Map(e.Programs, func(p *lang.Program) *lang.Program {
		ranged := *p
		ranged.Range = cmp.Or(e.Range, p.Range)
		return &ranged
	})
}

// A ScoreRequest asks how well programs find the targets of a dataset.
type ScoreRequest struct {
	Entrants
	Data     Data
	Holdout  float64 // if above 0, only the part that a run with this holdout tests on is scored
	PerImage string  // a CSV file for a row for each photo; "" for none
	Sheet    string  // a file for the picture of an outliner's worst photos; "" for none
	// MaxEscapes asks for a threshold that passes at most this share of the photos with a target. It may be nil.
	MaxEscapes *float64
}

// Score returns a row for each program, and then for each folder.
func Score(ctx context.Context, env Env, r ScoreRequest) (*Table, error) {
	set, err := r.Data.Open(ctx)
	if err == nil && r.Holdout > 0 {
		_, set, err = set.TrainTest(ctx, env.Memory, r.Holdout)
	}
	if err != nil {
		return nil, err
	}
	folders, err := openFolders(env, set, r.Folders)
	if err != nil {
		return nil, err
	}
	if err := r.planOutputs(); err != nil {
		return nil, err
	}
	r.Programs = chooseClasses(r.Programs, r.Data.Options.Classes)
	env.emit(DataOpened{Set: set})
	if set.HasSplit() {
		env.emit(ScoringEveryPart{})
	}
	table, err := tabulate(ctx, env, set, r.Entrants, folders)
	if err == nil {
		err = table.addSortings(r.MaxEscapes)
	}
	if err == nil && r.PerImage != "" {
		err = fileio.Write(r.PerImage, table.WriteCSV)
	}
	if err != nil || r.Sheet == "" {
		return table, err
	}
	sheet, err := table.MistakeSheet(ctx, env)
	if err != nil {
		return table, err
	}
	return table, imagefile.Write(r.Sheet, sheet)
}

func (r ScoreRequest) planOutputs() error {
	if r.Sheet != "" && (len(r.Programs) != 1 || !r.Programs[0].IsOutliner()) {
		return errors.New("a sheet of mistakes is of one program that outlines, such as evolve --fitness outline gives")
	}
	var outputs fileio.Outputs
	return cmp.Or(
		claim(&outputs, lang.TableType, r.PerImage, "the table"),
		claim(&outputs, lang.PictureType, r.Sheet, "the sheet"),
	)
}

// chooseClasses keeps outliners from reporting the classes that the labels leave out, if they have those chosen.
func chooseClasses(programs []*lang.Program, classes []string) []*lang.Program {
	return lists.Map(programs, func(p *lang.Program) *lang.Program {
		if only, err := p.Only(classes); err == nil {
			return only
		}
		return p
	})
}

// A CompareRequest asks for the scores of the classic models, and of any entrants, on test data.
type CompareRequest struct {
	Entrants
	Split  Split
	Output string // a file for the strategy that is trained; "" for none
}

// Compare returns the table even with an error, if only the saving failed.
func Compare(ctx context.Context, env Env, r CompareRequest) (*Table, error) {
	train, test, err := r.Split.open(ctx, env)
	if err != nil {
		return nil, err
	}
	if test == nil {
		const cause = "one model learns from the data, so the scores need other photos"
		return nil, errors.New(cause + ": give test data, or a holdout")
	}
	folders, err := openFolders(env, test, r.Folders)
	if err != nil {
		return nil, err
	}
	if err := CheckOutput(lang.ProgramType, r.Output); err != nil {
		return nil, err
	}
	models, err := itti.Strategies(ctx, train, env.Resources, r.Range)
	if err != nil {
		return nil, err
	}
	trained := models[len(models)-1]
	for _, name := range [...]string{"spectral-residual", "stentiford", "centre", "random"} {
		models = append(models, examples.Library{}.Find(name).Program)
	}
	r.Programs = append(models, r.Programs...)
	table, err := tabulate(ctx, env, test, r.Entrants, folders)
	if err != nil || r.Output == "" {
		return table, err
	}
	return table, SaveProgram(r.Output, trained)
}

// TrainItti returns Itti and Koch's trained strategy for a dataset.
func TrainItti(ctx context.Context, env Env, data Data, r lang.Range) (*lang.Program, error) {
	train, _, err := Split{Data: data}.open(ctx, env)
	if err != nil {
		return nil, err
	}
	return itti.Train(ctx, train, env.Resources, r)
}

func openFolders(env Env, set *dataset.Set, paths []string) (folders []*score.Folder, err error) {
	for _, path := range paths {
		if info, err := fileio.Stat(path); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder of maps: for a program in a file, write (load FILE)", path)
		}
		folder, err := score.OpenFolder(path, set, env.Resources)
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func tabulate(ctx context.Context, env Env, set *dataset.Set, e Entrants, folders []*score.Folder) (*Table, error) {
	withMetrics := *cmp.Or(e.Metrics, new(score.HasFixations(set)))
	table, err := scorePrograms(ctx, env, set, e.inRange(), withMetrics)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		verdict, err := folder.Score(ctx, withMetrics)
		if err != nil {
			return nil, err
		}
		if verdict.Warning != "" {
			env.emit(Warning{verdict.Warning})
		}
		table.Rows = append(table.Rows, Row{Scores: verdict.Scores, Metrics: verdict.Metrics})
	}
	return table, nil
}

func scorePrograms(
	ctx context.Context, env Env, set *dataset.Set, programs []*lang.Program, withMetrics bool,
) (_ *Table, err error) {
	for _, p := range programs {
		warnOfCalibration(env, p)
		warnOfClasses(env, p, set)
	}
	var scores []score.Scores
	metrics := make([]score.Metrics, len(programs))
	if withMetrics && len(programs) > 0 {
		scores, metrics, err = score.WithMetrics(ctx, set, env.Resources, programs...)
	} else {
		scores, err = score.Programs(ctx, set, env.Resources, programs...)
	}
	if err != nil {
		return nil, err
	}
	table := &Table{Images: len(set.Items), WithTarget: set.WithTarget(), set: set, programs: programs}
	for i := range scores {
		table.Rows = append(table.Rows, Row{Scores: scores[i], Metrics: metrics[i]})
	}
	return table, warnOfBlanks(ctx, env, set, programs, scores)
}

// warnOfCalibration says why a program gives no confidence, if its script looks as though it would.
func warnOfCalibration(env Env, p *lang.Program) {
	if p.Rejected != nil {
		env.warn("%v", detect.Check(p))
	}
}

// warnOfClasses says so if an outliner's classes cannot be told in the labels.
func warnOfClasses(env Env, p *lang.Program, set *dataset.Set) {
	if !p.IsOutliner() {
		return
	}
	if unpaired := score.PairClasses(set.Items, p.Classes()).Unpaired; unpaired != nil {
		env.warn("%s has none of the labels' classes, such as %s and %s, so all are scored as one",
			p.Name, unpaired[0], unpaired[1])
	}
}

// warnOfBlanks says which programs were blind to some photos because a band is constant in them.
func warnOfBlanks(ctx context.Context, env Env, set *dataset.Set, programs []*lang.Program, all []score.Scores) error {
	if len(programs) > 100 {
		return nil // among random programs blanks are common, and each explanation reads a photo
	}
	targets := slices.DeleteFunc(slices.Clone(set.Items), func(item dataset.Item) bool { return !item.HasTarget() })
	photos := score.Photos(targets, env.Bands)
	for k, program := range programs {
		var blank []stream.Photo
		for i, o := range all[k].Outcomes {
			if o.Blank {
				blank = append(blank, photos[i])
			}
		}
		if len(blank) == 0 || program.IsOutliner() {
			continue
		}
		why, err := stream.WhyBlank(ctx, program, blank[0])
		if err != nil {
			return err
		}
		if why != "" {
			env.warn("%s is blank in %d of %s; in %s, %s",
				program.Name, len(blank), text.Count(len(photos), "photo"), blank[0].Name, why)
		}
	}
	return nil
}
