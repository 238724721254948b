package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
)

func (a *app) attendCommand() *cobra.Command {
	var r action.AttendRequest
	var output string
	var params eval.Params
	builtin.DeclareScan(&params, &r.Scan)
	builtin.DeclareThreshold(&params, &r.Scan)
	batch := declareBatch(&params, &r.Batch, "write what is found as labels, to standard output or to -o")
	builtin.DeclareClasses(&params, &r.Classes,
		"the name that --format gives the targets, by default target; of an outliner, a class to report")

	c := command{
		use: "attend PROGRAM IMAGE_OR_FOLDER…", least: 2, most: unlimited, params: params,
		short: "Find where a program looks in images",
		more: "With several images, or a folder, each output names a folder of files named after them.\n" +
			sequenceHelp,
		examples: []string{
			"dorsal attend ADS_C14 street.jpg -o found.png",
			"dorsal attend signs.dorsal photos/ --all --format coco -o labels.json",
			"dorsal attend faults.dorsal belt.mp4 --fail-on found -o marked.mp4",
		},
	}
	cmd := a.command(c, func(ctx context.Context, args []string) error {
		if r.Labels.Format == "" {
			r.Overlays = output
		} else {
			r.Labels.Path = output
		}
		if err := a.openBatch(batch, args); err != nil {
			return err
		}
		r.Scan.All = r.Scan.All || batch.failOn != ""
		return batch.verdict(a.attend(ctx, r, batch.asJSON))
	})
	flags := cmd.Flags()
	flags.BoolVar(&r.Scan.All, "all", false,
		"find every target above the threshold, once each; --threshold and --fail-on imply it")
	flags.StringVarP(&output, "output", "o", "",
		"draw the fixations on the image, in `FILE`; with --format, where the labels go")
	flags.StringVar(&r.Maps, "map", "", "save the saliency at the image's size to `FILE` (.png or .npy)")
	flags.StringVar(&r.Cells, "cells", "", "save the saliency map itself to `FILE` (.npy)")
	flags.StringVar(&r.Confidences, "confidence", "",
		"save the chance of a target at each pixel, not stretched, to `FILE` (.png or .npy)")
	flags.BoolVar(&batch.asJSON, "json", false, "print a line of JSON for each image")
	return cmd
}

func (a *app) attend(ctx context.Context, r action.AttendRequest, asJSON bool) (*action.BatchResult, error) {
	asLabels := r.Labels.Format != ""
	return action.Attend(ctx, a.Env(), r, func(path *action.ScanPath, err error) error {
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
		case path.Photo.Moment != nil: // frames are too many to draw
			return a.Println(console.ScanPath(path))
		}
		return a.Show(builtin.Path{ScanPath: path})
	})
}
