package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/lang"
)

func datasetBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("dataset", lang.DatasetType, openDataset,
			"The photos and labels of a folder, as a labelling tool wrote them.", `(dataset "sample")`),
		define("scenes", lang.DatasetType, scenes,
			"Generated scenes, each with one red can to find.", "(scenes 20 :seed 101)"),
		define("popout", lang.DatasetType, popout,
			"Generated pictures in which one thing stands out: of one kind, or of every kind.",
			"(popout size :count 2)"),
		define("train", lang.DatasetType, part(s, dataset.Train),
			"The part of a dataset to train on.", "(train (scenes 10))"),
		define("test", lang.DatasetType, part(s, dataset.Test),
			"The part of a dataset to test on.", "(test (scenes 10) :holdout 0.5)"),
		define("masks", lang.MapType.List(), s.with(masks),
			"The targets of a dataset's photos: 1 on them, and 0 elsewhere.", "(nth (masks (scenes 2)) 1)"),
		define("inspect", lang.PictureType, s.with(inspect),
			"What was understood of a dataset, and a contact sheet with its labels drawn on.",
			"(inspect (scenes 4))"),
	}
}

// dataOf returns what a dataset stands for, or the path that dataset would read with no options.
func dataOf(v eval.Value) action.Data {
	if data, ok := v.(Dataset); ok {
		return action.Data{Set: data.Set}
	}
	return action.Data{Path: eval.LocalPath(string(v.(eval.String)))}
}

func declareData(p *eval.Params, data *action.Data) {
	p.Func(lang.Arg("data", lang.DatasetType, lang.StringType), func(v eval.Value) { *data = dataOf(v) })
}

// HoldoutOption returns the option that splits a set which has no split of its own.
func HoldoutOption() lang.Param {
	const help = "the share of the photos to set aside for testing, if the set has no test part"
	return lang.Option("holdout", help).Between(0.01, 0.99)
}

// DeclareTest declares the two ways to give test data. help says what it is for.
func DeclareTest(p *eval.Params, split *action.Split, help string) {
	p.Func(lang.Option("test", help, lang.DatasetType, lang.StringType), func(v eval.Value) {
		split.Test = new(dataOf(v))
	})
	p.Float(&split.Holdout, HoldoutOption())
}

// DeclareDatasetOptions declares the options that settle how a folder is read.
func DeclareDatasetOptions(p *eval.Params, o *dataset.Options) {
	classes := []lang.Type{lang.StringType, lang.NumberType, lang.StringType.List(), lang.NumberType.List()}
	p.Path(&o.Images, lang.Option("images", "the folder of photos, or a pattern of their names", lang.StringType))
	p.Path(&o.Labels, lang.Option("labels", "the folder or file of labels, or a pattern of names", lang.StringType))
	p.Text(&o.Layout, lang.Option("layout", "the format of the labels").OneOf(dataset.Layouts()...))
	p.Texts(&o.Classes, lang.Option("class", "the classes that are targets, by name or number", classes...))
	p.Texts(&o.Ignore, lang.Option("ignore", "the classes that are neither target nor background", classes...))
	p.Text(&o.Values, lang.Option("values", "what the numbers of masks stand for, where the files do not tell").
		OneOf(dataset.ObjectValues, dataset.ClassValues))
	p.Text(&o.Target, lang.Option("target", "whether masks show their targets light on dark, or dark on light").
		OneOf(dataset.Light, dataset.Dark))
	p.Text(&o.Split, lang.Option("split", "only this part of a set that has its own split").
		OneOf(dataset.Train, dataset.Val, dataset.Test))
}

func openDataset(p *eval.Params) eval.Run {
	var data action.Data
	p.Path(&data.Path, lang.Arg("path", lang.StringType))
	DeclareDatasetOptions(p, &data.Options)
	return func(ctx context.Context) (eval.Value, error) {
		set, err := data.Open(ctx)
		return Dataset{set}, err
	}
}

func scenes(p *eval.Params) eval.Run {
	var count int
	var seed uint64
	p.Int(&count, lang.Arg("count").Count(1, 100_000).Or(lang.Num(20)))
	p.Uint64(&seed, lang.Seed())
	kind := declareReds(p)
	return func(ctx context.Context) (eval.Value, error) {
		set, err := action.Scenes(ctx, *kind, count, seed)
		return Dataset{set}, err
	}
}

func popout(p *eval.Params) eval.Run {
	kinds := sample.PopoutKinds()
	var count int
	var seed uint64
	p.Func(lang.Arg("kind").OneOf(kinds...).Or(nil), func(v eval.Value) { kinds = []string{string(v.(eval.String))} })
	p.Int(&count, lang.Option("count", "the number of each kind").Count(1, 1000).Or(lang.Num(1)))
	p.Uint64(&seed, lang.Seed())
	return func(ctx context.Context) (eval.Value, error) {
		set, err := action.Popouts(ctx, kinds, count, seed)
		return Dataset{set}, err
	}
}

func part(s *Session, name string) eval.Prepare {
	return func(p *eval.Params) eval.Run {
		var data action.Data
		var holdout float64
		declareData(p, &data)
		p.Float(&holdout, HoldoutOption().Or(lang.Num(0.3)))
		return func(ctx context.Context) (eval.Value, error) {
			set, err := data.Open(ctx)
			if err != nil {
				return nil, err
			}
			train, test, err := set.TrainTest(ctx, s.Memory, holdout)
			if name == dataset.Train {
				return Dataset{train}, err
			}
			return Dataset{test}, err
		}
	}
}

func masks(s *Session, p *eval.Params) eval.Run {
	var data action.Data
	declareData(p, &data)
	return func(ctx context.Context) (eval.Value, error) {
		set, err := data.Open(ctx)
		if err != nil {
			return nil, err
		}
		var bytes int64
		for _, item := range set.Items {
			bytes += 4 * int64(item.Mask.W) * int64(item.Mask.H)
		}
		if err := s.Memory.CheckFits("the masks of "+set.Name+", as maps,", bytes); err != nil {
			return nil, err
		}
		return listOf(set.Items, func(item dataset.Item) eval.Value { return mapValue(item.Mask.Map()) }), nil
	}
}

func inspect(s *Session, p *eval.Params) eval.Run {
	r := action.InspectRequest{Draw: true}
	declareData(p, &r.Data)
	DeclareRange(p, &r.Range)
	return func(ctx context.Context) (eval.Value, error) {
		in, err := action.Inspect(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		return Page(console.Inspection(in), in.Sheet), nil
	}
}
