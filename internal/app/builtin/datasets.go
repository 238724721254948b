package builtin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/lang"
)

// dataParam takes a dataset, or the path that dataset would read with no options.
func dataParam() lang.Param { return lang.Arg("data", lang.DatasetType, lang.StringType) }

func testOption(help string) lang.Param {
	return lang.Option("test", help, lang.DatasetType, lang.StringType)
}

// HoldoutOption returns the option that splits a set which has no split of its own.
func HoldoutOption() lang.Param {
	return lang.Option("holdout", "the share of each folder's photos to test on, where the set has no split of its own").Between(0.01, 0.99)
}

// DatasetOptions returns the options that settle how a folder is read.
func DatasetOptions() []lang.Param {
	return []lang.Param{
		lang.Option("images", "the folder of photos", lang.StringType),
		lang.Option("labels", "the folder or file of labels", lang.StringType),
		lang.Option("layout", "the format of the labels").OneOf(dataset.Layouts()...),
		lang.Option("class", "the classes that are targets, by name or number", lang.StringType, lang.NumberType, lang.StringType.List(), lang.NumberType.List()),
		lang.Option("split", "only this part of a set that has its own split").OneOf(dataset.Train, dataset.Val, dataset.Test),
	}
}

func (s *Session) datasets() []eval.Builtin {
	holdout := HoldoutOption().Or(lang.Num(0.3))
	return []eval.Builtin{
		define("dataset", lang.DatasetType, s.dataset, "The photos and labels of a folder, as a labelling tool wrote them.", `(dataset "sample")`,
			append([]lang.Param{lang.Arg("path", lang.StringType)}, DatasetOptions()...)...),
		define("scenes", lang.DatasetType, scenes, "Generated scenes, each with one red can to find.", "(scenes 20 :seed 101)",
			lang.Arg("count").Count(1, 100_000).Or(lang.Num(20)), lang.Seed()),
		define("popout", lang.DatasetType, popout, "Generated pictures in which one thing stands out: of one kind, or of every kind.", "(popout size :count 2)",
			lang.Arg("kind").OneOf(sample.PopoutKinds()...).Or(nil), lang.Option("count", "of each kind").Count(1, 1000).Or(lang.Num(1)), lang.Seed()),
		define("train", lang.DatasetType, s.part(0), "The part of a dataset to train on.", "(train (scenes 10))", dataParam(), holdout),
		define("test", lang.DatasetType, s.part(1), "The part of a dataset to test on.", "(test (scenes 10) :holdout 0.5)", dataParam(), holdout),
		define("masks", lang.MapType.List(), s.masks, "The targets of a dataset's photos: 1 on them, and 0 elsewhere.", "(nth (masks (scenes 2)) 1)", dataParam()),
		define("inspect", lang.PictureType, s.inspect, "What was understood of a dataset, and a contact sheet with its labels drawn on.", "(inspect (scenes 4))", dataParam()),
	}
}

// OpenData reads a dataset as the arguments of [DatasetOptions] say.
// "sample" and "popout" are built in, unless there are files of those names.
func OpenData(ctx context.Context, where string, args eval.Args) (*dataset.Set, error) {
	if _, err := os.Stat(where); errors.Is(err, fs.ErrNotExist) {
		switch where {
		case "sample":
			return Sample(), nil
		case "popout":
			return popouts(sample.PopoutKinds(), 3, 1)
		}
	}
	options := dataset.Options{Layout: args.Text("layout"), Split: args.Text("split")}
	if args.Text("images") != "" {
		options.Images = path(args, "images")
	}
	if args.Text("labels") != "" {
		options.Labels = path(args, "labels")
	}
	for _, class := range eval.Each[eval.Value](args, "class") {
		options.Classes = append(options.Classes, eval.AsLiteral(class).Text)
	}
	return dataset.Open(ctx, where, options)
}

func isBuiltInData(where string) bool { return where == "" || where == "sample" || where == "popout" }

func (s *Session) dataset(ctx context.Context, args eval.Args) (eval.Value, error) {
	set, err := OpenData(ctx, path(args, "path"), args)
	if err != nil {
		return nil, err
	}
	s.ledger.read(set.Files...)
	return eval.Dataset{Set: set}, nil
}

// dataArg returns a dataset argument, or nil if it was left out.
func dataArg(ctx context.Context, args eval.Args, name string) (*dataset.Set, error) {
	switch v := args.Value(name).(type) {
	case eval.Dataset:
		return v.Set, nil
	case eval.String:
		return OpenData(ctx, path(args, name), nil)
	}
	return nil, nil
}

// Announce says what was understood of a dataset, before work on it begins.
func (s *Session) Announce(set *dataset.Set) {
	s.Note("%s", set.Summary())
	for _, warning := range set.Warnings {
		s.Note("warning: %s", warning)
	}
}

// TrainAndTest returns the sets that the arguments data, test and holdout ask for. test may be nil.
// A set's own test and val parts are never trained on.
func (s *Session) TrainAndTest(ctx context.Context, args eval.Args) (train, test *dataset.Set, err error) {
	if train, err = dataArg(ctx, args, "data"); err != nil {
		return nil, nil, err
	}
	if test, err = dataArg(ctx, args, "test"); err != nil {
		return nil, nil, err
	}
	switch holdout := args.Number("holdout"); {
	case test != nil && holdout > 0:
		return nil, nil, errors.New("give either test data or a holdout, not both")
	case test == nil && (holdout > 0 || train.HasSplit()):
		train, test, err = train.TrainTest(holdout)
	case train.HasSplit():
		train = train.Part(dataset.Train)
	}
	if err == nil && test != nil && test.HasSplit() {
		_, test, err = test.TrainTest(0)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.Announce(train); test == nil {
		return train, nil, nil
	}
	s.Announce(test)
	shared, err := dataset.Shared(train, test)
	if len(shared) > 0 {
		s.Note("warning: %s in both the training and the test data, such as %s and %s: the test scores will flatter",
			text.Count(len(shared), "photo"), shared[0][0].Path, shared[0][1].Path)
	}
	return train, test, err
}

func (s *Session) part(which int) action {
	return func(ctx context.Context, args eval.Args) (eval.Value, error) {
		set, err := dataArg(ctx, args, "data")
		if err != nil {
			return nil, err
		}
		train, test, err := set.TrainTest(args.Number("holdout"))
		return eval.Dataset{Set: [...]*dataset.Set{train, test}[which]}, err
	}
}

func (s *Session) masks(ctx context.Context, args eval.Args) (eval.Value, error) {
	set, err := dataArg(ctx, args, "data")
	if err != nil {
		return nil, err
	}
	var bytes int64
	for _, item := range set.Items {
		if bytes += 4 * int64(item.Mask.W) * int64(item.Mask.H); bytes > s.Memory.Size() {
			return nil, fmt.Errorf("the masks of %s do not fit in the memory budget as maps", set.Name)
		}
	}
	return listOf(set.Items, func(item dataset.Item) eval.Value { return eval.NewMap(plan.MapValue(item.Mask.Map())) }), nil
}

// Sample returns the built-in dataset: 16 scenes to train on, and 24 to test on.
func Sample() *dataset.Set {
	items := sceneItems(40, 1)
	for i := range items {
		if items[i].Split = dataset.Test; i < 16 {
			items[i].Split = dataset.Train
		}
	}
	return dataset.New("sample", "generated", items)
}

func sceneItems(count int, first uint64) (items []dataset.Item) {
	for seed := first; len(items) < count; seed++ {
		scene := sample.Scene(seed)
		items = append(items, dataset.Generated(fmt.Sprintf("scene-%05d", seed), scene.Mask, scene.Paint))
	}
	return items
}

func scenes(ctx context.Context, args eval.Args) (eval.Value, error) {
	count, seed := args.Int("count"), uint64(args.Number("seed"))
	items := make([]dataset.Item, count)
	err := parallel.For(ctx, count, func(_, i int) error {
		copy(items[i:], sceneItems(1, seed+uint64(i)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return eval.Dataset{Set: dataset.New(fmt.Sprintf("(scenes %d :seed %d)", count, seed), "generated", items)}, nil
}

func popout(ctx context.Context, args eval.Args) (eval.Value, error) {
	kinds := sample.PopoutKinds()
	if kind := args.Text("kind"); kind != "" {
		kinds = []string{kind}
	}
	set, err := parallel.Abandoning(ctx, func() (*dataset.Set, error) { return popouts(kinds, args.Int("count"), uint64(args.Number("seed"))) })
	return eval.Dataset{Set: set}, err
}

func popouts(kinds []string, count int, first uint64) (*dataset.Set, error) {
	var items []dataset.Item
	for _, kind := range kinds {
		for seed := first; seed < first+uint64(count); seed++ {
			picture, err := sample.Popout(kind, seed)
			if err != nil {
				return nil, err
			}
			items = append(items, dataset.Generated(fmt.Sprintf("%s-%d", kind, seed), picture.Mask, picture.Paint))
		}
	}
	if len(kinds) == 1 {
		return dataset.New(kinds[0], "generated", items), nil
	}
	return dataset.New("popout", "generated", items), nil
}
