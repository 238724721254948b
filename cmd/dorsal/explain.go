package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

func (a *app) explainCommand() *cobra.Command {
	var output string
	c := command{
		use: "explain PROGRAM [IMAGE]", least: 1, most: 2,
		short: "Draw every step of a program, from band to proto-object",
	}
	var stored lang.Range
	builtin.DeclareRange(&c.params, &stored)
	cmd := a.command(c, func(ctx context.Context, args []string) error {
		if output == "" && !a.Display.Pictures() {
			return usageErrorf("there is no terminal to draw in: name a file with -o")
		}
		r, err := a.lookRequest(args[0], args[1:])
		if err != nil {
			return err
		}
		if err := action.CheckOutput(lang.PictureType, output); err != nil {
			return err
		}
		r.Photo = r.Photo.WithRange(stored)
		e, err := action.Explain(ctx, r)
		switch {
		case err != nil:
			return err
		case output == "":
			return a.Show(builtin.Page(console.Explanation(e), e.Diagram))
		}
		return imagefile.Write(output, e.Diagram)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the picture to `FILE`")
	return cmd
}

// lookRequest opens a program, and the one image or else the sample.
func (a *app) lookRequest(ref string, images []string) (r action.LookRequest, err error) {
	program, err := eval.LoadProgram(ref)
	if err != nil {
		return r, err
	}
	r.Program, err = stream.Compile(program)
	if err != nil {
		return r, err
	}
	if len(images) == 0 {
		r.Photo = action.SamplePhoto(1)
		return r, nil
	}
	r.Photo, err = action.OpenPhoto(a.Env(), images[0])
	return r, err
}
