package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// An attender takes one program through many images.
type attender struct {
	*app
	program  *stream.Stream
	args     eval.Args
	asJSON   bool
	all      bool
	labels   labelOutput
	overlays output
	maps     output
	cells    output
}

func (a *app) attendCommand() *cobra.Command {
	t := attender{app: a,
		overlays: output{holds: lang.PathType, extension: ".png"},
		maps:     output{holds: lang.MapType, extension: ".png"},
		cells:    output{holds: lang.MapType, extension: ".npy"},
	}
	var flags options
	cmd := a.command("attend PROGRAM IMAGE_OR_FOLDER…", "Find where a program looks in images", 2, -1, func(ctx context.Context, args []string) (err error) {
		if t.args, err = flags.args(ctx, a); err != nil {
			return err
		}
		return t.run(ctx, args[0], args[1:])
	})
	cmd.Long = cmd.Short + ".\nWith several images, or a folder, each output names a folder of files named after them."
	cmd.Example = "  dorsal attend ADS_C14 street.jpg -o found.png\n  dorsal attend signs.dorsal photos/ --all --format coco -o labels.json"
	flags, cmd.ValidArgsFunction = addOptions(cmd, builtin.AttendOptions(), []lang.Param{
		builtin.ThresholdOption(),
		lang.Option("format", "write what is found as labels, to standard output or to -o").OneOf("csv", "coco", "yolo"),
		lang.Option("class", "the name that --format gives the targets", lang.StringType).Or(lang.Str("target")),
	}), completeProgram
	cmd.Flags().BoolVar(&t.all, "all", false, "find every target above the threshold, once each; --threshold implies it")
	cmd.Flags().StringVarP(&t.overlays.path, "output", "o", "", "draw the fixations on the image, in `FILE`; with --format, where the labels go")
	cmd.Flags().StringVar(&t.maps.path, "map", "", "save the saliency at the image's size to `FILE` (.png or .npy)")
	cmd.Flags().StringVar(&t.cells.path, "cells", "", "save the saliency map itself to `FILE` (.npy)")
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "print a line of JSON for each image")
	return cmd
}

func (t *attender) run(ctx context.Context, ref string, inputs []string) error {
	p, err := eval.LoadProgram(ref)
	if err != nil {
		return err
	}
	if t.all = t.all || t.args.Value("threshold") != nil; t.all && p.Calibration == nil {
		return detect.Check(p)
	}
	for _, band := range p.Effective().Bands {
		if _, supplied := t.Bands[band]; !supplied {
			return stream.MissingBand(band)
		}
	}
	if t.program, err = stream.Compile(p); err != nil {
		return err
	}
	images, several, err := listImages(inputs)
	if err != nil {
		return err
	}
	if err := t.prepareLabels(images, ref); err != nil {
		return err
	}
	if err := planOutputs(images, several, &t.overlays, &t.maps, &t.cells); err != nil {
		return err
	}
	var failure error
	for i := range images {
		path, err := t.attend(ctx, images[i], i)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			t.complain(err)
			failure = errReported
		} else if err := t.print(path); err != nil {
			return err
		}
	}
	return cmp.Or(t.labels.write(t.Out), failure)
}

// listImages returns the images that the arguments name, and whether outputs are folders.
func listImages(inputs []string) (images []string, several bool, err error) {
	for _, input := range inputs {
		if info, err := os.Stat(input); err != nil || !info.IsDir() {
			images = append(images, input)
			continue
		}
		inside, err := imagefile.List(input)
		if err != nil {
			return nil, false, err
		}
		if len(inside) == 0 {
			return nil, false, fmt.Errorf("%s: there is no image directly in this folder", input)
		}
		images, several = append(images, inside...), true
	}
	return images, several || len(images) > 1, nil
}

func (t *attender) attend(ctx context.Context, file string, i int) (path *builtin.Path, err error) {
	source, err := t.OpenImage(file)
	if err != nil {
		return nil, err
	}
	err = func() error {
		look, err := builtin.LookAt(ctx, t.program, source)
		if err != nil {
			return err
		}
		follow := look.Path
		if t.all {
			follow = look.Detections
		}
		if path, err = follow(t.args); err != nil {
			return err
		}
		return errors.Join(
			t.overlays.save(i, func() eval.Value { return path }),
			t.maps.save(i, func() eval.Value { return eval.NewMap(plan.MapValue(look.Map())) }),
			t.cells.save(i, func() eval.Value { return eval.NewMap(look.Cells()) }),
		)
	}()
	return path, err
}

func (t *attender) print(path *builtin.Path) error {
	if path.Blank != "" && (t.asJSON || t.labels.format != "") {
		t.Note("%s: %s", path.Photo.Name, path.Blank)
	}
	switch {
	case t.labels.format != "":
		t.labels.Add(path)
		return nil
	case t.asJSON:
		return printJSON(t.app, path)
	}
	return t.Show(path)
}
