package main

import (
	"os"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

const sequenceHelp = "The input may also be a video, or - for Netpbm, PNG or JPEG frames on standard input.\n" +
	"-o may name a video too."

// The words of --fail-on.
const (
	failOnFound = "found"
	failOnNone  = "none"
)

// batchFlags are those that attend and outline share.
type batchFlags struct {
	*action.Batch
	failOn string
	asJSON bool
}

func declareBatch(p *eval.Params, b *action.Batch, formatHelp string) *batchFlags {
	flags := &batchFlags{Batch: b}
	builtin.DeclareRange(p, &b.Range)
	format := lang.Option("format", formatHelp)
	p.Text(&b.Labels.Format, format.OneOf(action.CSV, action.COCO, action.COCOResults, action.YOLO))
	p.Path(&b.Labels.IDs, lang.Option("labels", "the COCO file whose ids --format takes", lang.StringType))
	failOn := lang.Option("fail-on", "exit with status 3 if any image has a detection, or if any has none")
	p.Text(&flags.failOn, failOn.OneOf(failOnFound, failOnNone))
	p.Float(&b.Rate, lang.Option("fps", "the frames a second of -, and of a video that -o names").Between(0.01, 10000))
	return flags
}

// openBatch checks those flags, and takes the program and the photos from the arguments.
func (a *app) openBatch(b *batchFlags, args []string) (err error) {
	b.Inputs = args[1:]
	switch o := b.Labels; {
	case o.IDs != "" && o.Format != action.COCO && o.Format != action.COCOResults:
		return usageErrorf("--labels gives the ids for --format coco or coco-results")
	case o.Format != "" && b.asJSON:
		return usageErrorf("give either --json or --format, not both")
	case o.Format == action.YOLO && o.Path == "":
		return usageErrorf("--format yolo writes a file for each image: name their folder with -o")
	case b.Inputs[0] == action.StandardInput && isTerminal(os.Stdin):
		return usageErrorf("- reads frames from a pipe or a file, and standard input is the terminal")
	}
	b.Stdin = os.Stdin
	b.Labels.Out = a.Out
	b.Program, err = eval.LoadProgram(args[0])
	return err
}

// verdict fails if any photo did, and otherwise as --fail-on asks.
func (b *batchFlags) verdict(result *action.BatchResult, err error) error {
	switch {
	case err != nil:
		return err
	case result.Failed > 0:
		return errReported
	case b.failOn == failOnFound && result.Found > 0, b.failOn == failOnNone && result.Empty > 0:
		return builtin.Exit(rejected)
	}
	return nil
}
