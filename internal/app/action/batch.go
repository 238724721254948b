package action

import (
	"context"
	"fmt"

	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/label"
	"dorsal/lang"
)

// A Batch is one program, and the photos to take it through.
type Batch struct {
	Program *lang.Program
	Inputs  []string   // photos, and folders of them
	Range   lang.Range // in which to read them, in place of the program's; zero for none
	// Classes picks some of an outliner's, or none for all. For any other program the last names its targets.
	Classes []string
	Labels  LabelOutput
}

// A BatchResult sums up the photos.
type BatchResult struct {
	Failed int               // how many could not be read or written
	Labels label.Predictions // what was found, if a format was asked for
}

// An openBatch is ready to run once its outputs have been planned.
type openBatch struct {
	Batch
	env     Env
	stream  *stream.Stream
	outputs photoOutputs
	result  BatchResult
}

func (b Batch) open(ctx context.Context, env Env) (_ *openBatch, err error) {
	classes := []string{label.DefaultClass}
	if b.Program.IsOutliner() {
		b.Program, err = b.Program.Only(b.Classes)
		if err != nil {
			return nil, err
		}
		classes = classNames(lang.Chosen(b.Program.Classes()))
	} else if len(b.Classes) > 0 {
		classes = b.Classes[len(b.Classes)-1:]
	}
	open := &openBatch{Batch: b, env: env}
	open.stream, err = compile(env, b.Program)
	if err != nil {
		return nil, err
	}
	open.outputs.photos, err = listPhotos(b.Inputs)
	if err != nil {
		return nil, err
	}
	open.result.Labels.Classes = classes
	open.result.Labels.IDs, err = b.Labels.ids(ctx, env, open.outputs.photos.paths, classes)
	return open, err
}

func classNames(classes []lang.Class) []string {
	return lists.Map(classes, func(c lang.Class) string { return c.Name })
}

// compile prepares a program, and refuses one whose extra bands are not supplied.
func compile(env Env, p *lang.Program) (*stream.Stream, error) {
	for _, band := range p.Effective().Bands {
		if _, supplied := env.Bands[band]; !supplied && lang.ChannelOf(band) == 0 {
			return nil, stream.MissingBand(band)
		}
	}
	return stream.Compile(p)
}

// A photoResult is what a batch finds in one photo.
type photoResult interface {
	predicted(format string) label.Predicted
	// warnOfRange says why the photo's values may not be what the program expects; "" if they seem to be.
	warnOfRange() string
}

// runBatch passes each photo's result, or its error, to visit in order, and goes on until visit fails.
// The work on a photo takes so many copies of it, beside what an outliner needs.
func runBatch[T photoResult](
	ctx context.Context, b *openBatch, copies int,
	do func(ctx context.Context, i int, photo stream.Photo) (T, error), visit func(T, error) error,
) (*BatchResult, error) {
	if err := b.Labels.plan(ctx, &b.outputs); err != nil {
		return nil, err
	}
	type outcome struct {
		found   T
		labels  label.Predicted
		warning string
	}
	job := stream.Job[outcome]{Copies: copies, Extra: b.stream.OutlineBytes}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) (o outcome, err error) {
		o.found, err = do(ctx, i, photo.WithRange(b.Range))
		if err != nil {
			return o, err
		}
		if warning := o.found.warnOfRange(); warning != "" {
			o.warning = fmt.Sprintf("%s: %s", photo.Name, warning)
		}
		if b.Labels.Format != "" {
			o.labels = o.found.predicted(b.Labels.Format)
		}
		return o, nil
	}
	warned := false
	for o, err := range stream.Each(ctx, b.env.Memory, b.outputs.photos.open(b.env), job) {
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			b.result.Failed++
		case b.Labels.Format != "":
			b.result.Labels.Photos = append(b.result.Labels.Photos, o.labels)
		}
		// Without a range in the program, what is said of one photo holds for all.
		if o.warning != "" && !warned {
			b.env.warn("%s", o.warning)
			warned = b.Program.Range.IsZero()
		}
		if err := visit(o.found, err); err != nil {
			return nil, err
		}
	}
	return &b.result, b.Labels.save(&b.result.Labels)
}
