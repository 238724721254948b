package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
	"dorsal/internal/data/video"
	"dorsal/ops/imagefile"
)

func (a *app) outlineCommand() *cobra.Command {
	var r action.OutlineRequest
	var output string
	c := command{
		use: "outline PROGRAM IMAGE_OR_FOLDER…", least: 2, most: unlimited,
		short: "Outline, class and measure the objects in images",
		more: "The program comes from evolve --fitness outline.\n" +
			"With several images, or a folder, each picture's flag names a folder of files named after them.\n" +
			sequenceHelp,
		examples: []string{
			"dorsal outline cells.dorsal slide.png -o overlay.png --objects objects.png",
			"dorsal outline cells.dorsal slides/ --pixel-size 0.65um --format csv -o cells.csv",
		},
	}
	builtin.DeclareClasses(&c.params, &r.Classes, "report only this class, by name or number")
	builtin.DeclarePixelSize(&c.params, &r.PixelSize)
	c.params.OptionalFloat(&r.Threshold, builtin.ThresholdOption())
	batch := declareBatch(&c.params, &r.Batch, "write the measurements, or polygons, to standard output or to -o")
	cmd := a.command(c, func(ctx context.Context, args []string) error {
		// Labels are text, so the name of a picture, a video or a folder is still the overlay's.
		namesText := filepath.Ext(output) != "" && !imagefile.IsImageName(output) && !video.IsName(output)
		if r.Labels.Format == action.YOLO || r.Labels.Format != "" && namesText {
			r.Labels.Path = output
		} else {
			r.Overlays = output
		}
		if err := a.openBatch(batch, args); err != nil {
			return err
		}
		return batch.verdict(a.outline(ctx, r, batch.asJSON))
	})
	flags := cmd.Flags()
	flags.StringVar(&r.ClassMasks, "classes", "", "save each pixel's class number to the 8-bit PNG `FILE`")
	flags.StringVar(&r.ObjectMasks, "objects", "", "save each pixel's object number to the 16-bit PNG `FILE`")
	flags.StringVarP(&output, "output", "o", "",
		"draw the outlines on the image, in `FILE`; with --format, a text file or YOLO's folder takes the labels")
	flags.StringVar(&r.Totals, "totals", "", "write the count and area of each class in each image to the CSV `FILE`")
	flags.BoolVar(&batch.asJSON, "json", false, "print a line of JSON for each image")
	return cmd
}

// shownObjects is how many rows are printed for a lone image.
const shownObjects = 20

func (a *app) outline(ctx context.Context, r action.OutlineRequest, asJSON bool) (*action.BatchResult, error) {
	isLone := len(r.Inputs) == 1
	return action.Outline(ctx, a.Env(), r, func(m *action.Measurements, err error) error {
		switch {
		case err != nil:
			a.complain(err)
			return nil
		case r.Labels.Format != "" && r.Labels.Path == "":
			return nil
		case asJSON:
			return text.WriteJSON(a.Out, m)
		case m.Photo.Moment != nil: // frames are too many to draw
			return a.Println(console.Objects(m.Objects, m.PixelSize))
		}
		if err := a.Draw(m.Overlay, false); err != nil {
			return err
		}
		if isLone && m.Photo.Name == r.Inputs[0] {
			return a.Println(console.Measurements(m, shownObjects))
		}
		return a.Println(console.Objects(m.Objects, m.PixelSize))
	})
}
