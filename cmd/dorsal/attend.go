package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
	"dorsal/lang"
)

func (a *app) attendCommand() *cobra.Command {
	var r action.AttendRequest
	var output string
	var asJSON bool
	var params eval.Params
	builtin.DeclareScan(&params, &r.Scan)
	builtin.DeclareThreshold(&params, &r.Scan)
	builtin.DeclareRange(&params, &r.Range)
	format := lang.Option("format", "write what is found as labels, to standard output or to -o")
	params.Text(&r.Labels.Format, format.OneOf(action.CSV, action.COCO, action.COCOResults, action.YOLO))
	class := lang.Option("class", "the name that --format gives the targets", lang.StringType)
	params.Text(&r.Labels.Class, class.Or(lang.Str(label.DefaultClass)))
	params.Path(&r.Labels.IDs, lang.Option("labels", "the COCO file whose ids --format takes", lang.StringType))

	c := command{
		use: "attend PROGRAM IMAGE_OR_FOLDER…", least: 2, most: unlimited, params: params,
		short: "Find where a program looks in images",
		more:  "With several images, or a folder, each output names a folder of files named after them.",
		examples: []string{
			"dorsal attend ADS_C14 street.jpg -o found.png",
			"dorsal attend signs.dorsal photos/ --all --format coco -o labels.json",
		},
	}
	cmd := a.command(c, func(ctx context.Context, args []string) (err error) {
		switch {
		case r.Labels.IDs != "" && r.Labels.Format != action.COCO && r.Labels.Format != action.COCOResults:
			return usageErrorf("--labels gives the ids for --format coco or coco-results")
		case r.Labels.Format == "":
			r.Overlays = output
		case asJSON:
			return usageErrorf("give either --json or --format, not both")
		case r.Labels.Format == action.YOLO && output == "":
			return usageErrorf("--format yolo writes a file for each image: name their folder with -o")
		default:
			r.Labels.Path = output
		}
		r.Inputs = args[1:]
		r.Program, err = eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		return a.attend(ctx, r, asJSON)
	})
	flags := cmd.Flags()
	flags.BoolVar(&r.Scan.All, "all", false, "find every target above the threshold, once each; --threshold implies it")
	flags.StringVarP(&output, "output", "o", "",
		"draw the fixations on the image, in `FILE`; with --format, where the labels go")
	flags.StringVar(&r.Maps, "map", "", "save the saliency at the image's size to `FILE` (.png or .npy)")
	flags.StringVar(&r.Cells, "cells", "", "save the saliency map itself to `FILE` (.npy)")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each image")
	return cmd
}

func (a *app) attend(ctx context.Context, r action.AttendRequest, asJSON bool) error {
	asLabels := r.Labels.Format != ""
	result, err := action.Attend(ctx, a.Env(), r, func(path *action.ScanPath, err error) error {
		if err != nil {
			a.complain(err)
			return nil
		}
		if path.Blank != "" && (asJSON || asLabels) {
			a.Note("%s: %s", path.Photo.Name, path.Blank)
		}
		switch {
		case asLabels:
			return nil
		case asJSON:
			return text.WriteJSON(a.Out, path)
		}
		return a.Show(builtin.Path{ScanPath: path})
	})
	if err == nil && asLabels && r.Labels.Path == "" {
		err = r.Labels.Content(&result.Labels)(a.Out)
	}
	if err == nil && result.Failed > 0 {
		return errReported
	}
	return err
}
