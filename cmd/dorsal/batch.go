package main

import (
	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

// declareBatch declares the flags that attend and outline share.
func declareBatch(p *eval.Params, b *action.Batch, formatHelp string) {
	builtin.DeclareRange(p, &b.Range)
	format := lang.Option("format", formatHelp)
	p.Text(&b.Labels.Format, format.OneOf(action.CSV, action.COCO, action.COCOResults, action.YOLO))
	p.Path(&b.Labels.IDs, lang.Option("labels", "the COCO file whose ids --format takes", lang.StringType))
}

// openBatch checks those flags, and takes the program and the photos from the arguments.
func openBatch(b *action.Batch, args []string, asJSON bool) (err error) {
	switch o := b.Labels; {
	case o.IDs != "" && o.Format != action.COCO && o.Format != action.COCOResults:
		return usageErrorf("--labels gives the ids for --format coco or coco-results")
	case o.Format != "" && asJSON:
		return usageErrorf("give either --json or --format, not both")
	case o.Format == action.YOLO && o.Path == "":
		return usageErrorf("--format yolo writes a file for each image: name their folder with -o")
	}
	b.Inputs = args[1:]
	b.Program, err = eval.LoadProgram(args[0])
	return err
}

// finishBatch prints the labels if they have no file, and fails if any photo did.
func (a *app) finishBatch(labels action.LabelOutput, result *action.BatchResult, err error) error {
	if err == nil && labels.Format != "" && labels.Path == "" {
		err = labels.Content(&result.Labels)(a.Out)
	}
	if err == nil && result.Failed > 0 {
		return errReported
	}
	return err
}
