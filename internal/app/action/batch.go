package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"

	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/label"
	"dorsal/internal/data/video"
	"dorsal/lang"
)

// A Batch is one program, and the photos to take it through.
type Batch struct {
	Program *lang.Program
	Inputs  []string   // photos, and folders of them; or one video, or [StandardInput]
	Range   lang.Range // in which to read them, in place of the program's; zero for none
	// Classes picks some of an outliner's, or none for all. For any other program the last names its targets.
	Classes []string
	Labels  LabelOutput

	Stdin io.Reader
	Rate  float64 // the frames a second of Stdin, and of a video that is written; 0 if it is not known
}

// A BatchResult sums up the photos.
type BatchResult struct {
	Failed       int // how many could not be read or written
	Found, Empty int // in how many something was found, and nothing
}

// An openBatch is ready to run once its outputs have been planned.
type openBatch struct {
	Batch
	env     Env
	stream  *stream.Stream
	outputs photoOutputs
	result  BatchResult
	warned  bool              // of the range
	labels  label.Predictions // what was found in photos, if a format was asked for

	// These are written as the results come.
	tables    []*csvOutput
	labelRows *csvOutput    // what is found in frames; nil if no format was asked for
	video     *video.Writer // of the overlays; nil for none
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
	open.outputs.photos, err = listPhotos(b.Inputs)
	if err != nil {
		return nil, err
	}
	if open.isSequence() {
		open.stream, err = compileForFrames(b.Program)
	} else {
		open.stream, err = compile(env, b.Program)
	}
	if err != nil {
		return nil, err
	}
	open.labels.Classes = classes
	return open, open.openLabels(ctx)
}

func (b *openBatch) isSequence() bool { return b.outputs.photos.sequence != "" }

// compile prepares a program, and refuses one whose extra bands are not supplied.
func compile(env Env, p *lang.Program) (*stream.Stream, error) {
	for _, band := range p.Effective().Bands {
		if _, supplied := env.Bands[band]; !supplied && lang.ChannelOf(band) == 0 {
			return nil, stream.MissingBand(band)
		}
	}
	return stream.Compile(p)
}

func (b *openBatch) openLabels(ctx context.Context) (err error) {
	switch format := b.Labels.Format; {
	case !b.isSequence():
		b.labels.IDs, err = b.Labels.ids(ctx, b.env, b.outputs.photos.paths, b.labels.Classes)
	case format == CSV:
		b.labelRows = b.newCSV(b.Labels.Path)
	case format != "":
		err = fmt.Errorf("--format %s labels image files: for frames, give --format csv or --json", format)
	}
	return err
}

// newCSV returns a table that is closed with the batch. With no path it goes where the labels would.
func (b *openBatch) newCSV(path string) *csvOutput {
	table := &csvOutput{path: path, out: b.Labels.Out}
	b.tables = append(b.tables, table)
	return table
}

func classNames(classes []lang.Class) []string {
	return lists.Map(classes, func(c lang.Class) string { return c.Name })
}

// A photoResult is what a batch finds in one photo.
type photoResult interface {
	predicted(format string) label.Predicted
	// warnOfRange says why the photo's values may not be what the program expects; "" if they seem to be.
	warnOfRange() string
	isEmpty() bool
	Overlay(box image.Point) (image.Image, error)
}

// An outcome is what the work on a photo leaves for the outputs that take the photos in order.
type outcome struct {
	photo   stream.Photo
	isEmpty bool
	warning string
	labels  label.Predicted
	overlay image.Image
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
	type result struct {
		found T
		outcome
	}
	job := stream.Job[result]{Copies: copies, Extra: b.stream.OutlineBytes}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) (r result, err error) {
		r.found, err = do(ctx, i, photo.WithRange(b.Range))
		if err != nil {
			return r, err
		}
		r.outcome, err = b.outcomeOf(photo, r.found)
		return r, err
	}
	for r, failure := range stream.EachFrom(ctx, b.env.Memory, b.source, job) {
		var err error
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case failure != nil:
			b.result.Failed++
		default:
			err = b.record(r.outcome)
		}
		if err == nil {
			err = visit(r.found, failure)
		}
		if err != nil {
			// A sequence cannot be had again, and Ctrl-C is the usual end of a camera's.
			return nil, cmp.Or(b.close(b.isSequence()), err)
		}
	}
	err := b.close(true)
	if !b.isSequence() {
		err = errors.Join(err, b.Labels.save(&b.labels))
	}
	return &b.result, err
}

func (b *openBatch) source(ctx context.Context) iter.Seq[stream.Photo] {
	if b.isSequence() {
		return b.frames(ctx)
	}
	return b.outputs.photos.open(b.env)
}

func (b *openBatch) outcomeOf(photo stream.Photo, found photoResult) (o outcome, err error) {
	o = outcome{photo: photo, isEmpty: found.isEmpty(), warning: found.warnOfRange()}
	if b.Labels.Format != "" {
		o.labels = found.predicted(b.Labels.Format)
	}
	if b.video != nil {
		o.overlay, err = found.Overlay(FullSize())
	}
	return o, err
}

func (b *openBatch) record(o outcome) error {
	if o.isEmpty {
		b.result.Empty++
	} else {
		b.result.Found++
	}
	if o.warning != "" && !b.warned {
		b.env.warn("%s: %s", o.photo.Name, o.warning)
		// Without a range in the program, what is said of one photo holds for all.
		b.warned = b.Program.Range.IsZero() || b.isSequence()
	}
	if b.video != nil {
		if err := b.video.Write(o.overlay); err != nil {
			return err
		}
	}
	if b.labelRows != nil {
		labels := label.Predictions{Classes: b.labels.Classes, Photos: []label.Predicted{o.labels}}
		return b.labelRows.add(o.photo, labels.Table())
	}
	if b.Labels.Format != "" {
		b.labels.Photos = append(b.labels.Photos, o.labels)
	}
	return nil
}

// close ends the outputs that are written as the results come. Those that are not kept leave any old file as it was.
func (b *openBatch) close(keep bool) error {
	var errs []error
	for _, table := range b.tables {
		errs = append(errs, table.close(keep))
	}
	if b.video != nil && keep {
		errs = append(errs, b.video.Close())
	} else if b.video != nil {
		b.video.Discard()
	}
	return errors.Join(errs...)
}
