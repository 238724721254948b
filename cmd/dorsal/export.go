package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

func (a *app) exportCommand() *cobra.Command {
	var r action.ExportRequest
	c := command{
		use: "export PROGRAM [IMAGE…]", least: 1, most: unlimited,
		short: "Write a program as a script, as Python or ONNX, as LaTeX or for Graphviz",
		more:  "For Python and ONNX, it warns if the formula amplifies rounding on the images, or on generated ones.",
		examples: []string{
			"dorsal export signs.dorsal --format python -o signs.py",
			"dorsal export signs.dorsal --format onnx --shape 1920x1080 -o signs.onnx",
		},
	}
	formats := []string{action.Script, action.Python, action.ONNX, action.LaTeX, action.Dot}
	c.params.Text(&r.Format, lang.Option("format", "what to write, if -o does not tell").OneOf(formats...))
	cmd := a.command(c, func(ctx context.Context, args []string) (err error) {
		r.Format = cmp.Or(r.Format, action.FormatOf(r.Output))
		r.Photos = args[1:]
		if err := checkExport(r); err != nil {
			return err
		}
		r.Program, err = eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		source, err := action.Export(ctx, a.Env(), r)
		if err == nil && r.Output == "" {
			_, err = fmt.Fprint(a.Out, text.Lines(source))
		}
		return err
	})
	cmd.Flags().Var((*shape)(&r.Shape), "shape", "the width and height of the photos that an ONNX model takes")
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "write to `FILE`, and print nothing")
	return cmd
}

func checkExport(r action.ExportRequest) error {
	hasShape := r.Shape != image.Point{}
	switch {
	case r.Format == action.ONNX && (!hasShape || r.Output == ""):
		return usageErrorf("an ONNX model needs its photos' shape and a file, as in --shape 640x480 -o model.onnx")
	case r.Format != action.ONNX && hasShape:
		return usageErrorf("--shape is only for --format onnx")
	case r.Format != action.ONNX && r.Format != action.Python && len(r.Photos) > 0:
		return usageErrorf("export does not expect the argument %q: images are only for Python and ONNX", r.Photos[0])
	}
	return nil
}

// A shape is a flag such as 640x480.
type shape image.Point

var shapeSyntax = regexp.MustCompile(`^([1-9]\d{0,8}) ?[xX×] ?([1-9]\d{0,8})$`)

func (s *shape) Type() string { return "WxH" }

func (s *shape) String() string {
	if *s == (shape{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *shape) Set(written string) error {
	sides := shapeSyntax.FindStringSubmatch(written)
	if sides == nil {
		return errors.New("write the width and the height, such as 640x480")
	}
	s.X, _ = strconv.Atoi(sides[1]) // they are a few digits
	s.Y, _ = strconv.Atoi(sides[2])
	return nil
}
