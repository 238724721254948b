package action

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
)

// Data names a dataset: one at hand, or else a path and how to read it.
type Data struct {
	Set     *dataset.Set
	Path    string
	Options dataset.Options
}

// IsBuiltIn reports whether a path stands for generated photos, as a few names do unless they name files.
func IsBuiltIn(path string) bool {
	return (path == "sample" || path == "smears" || path == "popout") && !fileio.Exists(path)
}

// Open reads the dataset.
func (d Data) Open(ctx context.Context) (*dataset.Set, error) {
	switch {
	case d.Set != nil:
		return d.Set, nil
	case IsBuiltIn(d.Path):
		return d.generate(ctx)
	}
	return dataset.Open(ctx, d.Path, d.Options)
}

// generate returns a built-in dataset, or the part of it that the options ask for.
func (d Data) generate(ctx context.Context) (set *dataset.Set, err error) {
	split := d.Options.Split
	if !reflect.DeepEqual(d.Options, dataset.Options{Split: split}) {
		return nil, fmt.Errorf("%s is generated, so of the options that say how to read a folder it takes only --split",
			d.Path)
	}
	switch d.Path {
	case "sample":
		set = Sample()
	case "smears":
		set = Smears()
	default:
		set, err = Popouts(ctx, sample.PopoutKinds(), 3, 1)
	}
	if err != nil || split == "" {
		return set, err
	}
	if part := set.Part(split); len(part.Items) > 0 {
		return part, nil
	}
	return nil, fmt.Errorf("%s: --split %s: the set puts no photo in that split", d.Path, split)
}

// A Split says what to train on and what to test on.
type Split struct {
	Data    Data
	Test    *Data   // nil for none
	Holdout float64 // the share of Data to test on, where it has no split of its own; 0 for none
}

// open returns the two sets, of which test may be nil. A set's own test and val parts are never trained on.
func (s Split) open(ctx context.Context, env Env) (train, test *dataset.Set, err error) {
	if s.Test != nil && s.Holdout > 0 {
		return nil, nil, errors.New("give either test data or a holdout, not both")
	}
	train, err = s.Data.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	isHeldOut := s.Holdout > 0 && !train.HasSplit() // such a split keeps copies together
	switch {
	case s.Test != nil:
		test, err = s.openTest(ctx)
		if train.HasSplit() {
			train = train.Part(dataset.Train)
		}
	case s.Holdout > 0 || train.HasSplit():
		train, test, err = train.TrainTest(ctx, env.Memory, s.Holdout)
	}
	if err == nil && test != nil && test.HasSplit() {
		_, test, err = test.TrainTest(ctx, env.Memory, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	env.emit(DataOpened{Set: train})
	if test == nil {
		return train, nil, nil
	}
	env.emit(DataOpened{Set: test})
	if isHeldOut {
		return train, test, nil
	}
	shared, err := dataset.Shared(ctx, env.Memory, train, test)
	if len(shared) > 0 {
		env.warn("%s in both the training and the test data, such as %s and %s: the test scores will flatter",
			text.Count(len(shared), "photo"), shared[0][0].Photo().Name, shared[0][1].Photo().Name)
	}
	return train, test, err
}

func (s Split) openTest(ctx context.Context) (*dataset.Set, error) {
	// Where the training labels lie says nothing of the test's, but what they mean does.
	test := *s.Test
	if IsBuiltIn(test.Path) {
		return test.Open(ctx)
	}
	test.Options = s.Data.Options
	test.Options.Images, test.Options.Labels, test.Options.Split = "", "", ""
	return test.Open(ctx)
}
