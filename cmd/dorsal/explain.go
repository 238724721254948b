package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

func (a *app) explainCommand() *cobra.Command {
	var r action.ExplainRequest
	var output string
	var asJSON bool
	var stored lang.Range
	c := command{
		use: "explain PROGRAM [IMAGE]", least: 1, most: 2,
		short: "Show how a program comes to its answer",
		more: "A weighted sum gets a page with the points that each term gives at each place found.\n" +
			"Any other program gets a diagram of every step, from band to proto-object.",
		examples: []string{
			"dorsal explain signs.dorsal street.jpg --at 310,142 -o why.png",
			"dorsal explain ADS_C14 -o steps.png",
		},
	}
	builtin.DeclareExplain(&c.params, &r.ExplainOptions)
	builtin.DeclareRange(&c.params, &stored)
	cmd := a.command(c, func(ctx context.Context, args []string) (err error) {
		r.LookRequest, err = a.lookRequest(args[0], args[1:])
		if err != nil {
			return err
		}
		r.Photo = r.Photo.WithRange(stored)
		isDiagram := r.ViewOf(r.Program.Program) == action.StepsView
		switch {
		case isDiagram && asJSON:
			return usageErrorf("a diagram of steps has no figures for --json: give --view points")
		case isDiagram && output == "" && !a.Display.Pictures():
			return usageErrorf("there is no terminal to draw in: name a file with -o")
		}
		return a.explain(ctx, r, output, asJSON)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the picture to `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the points as JSON")
	return cmd
}

func (a *app) explain(ctx context.Context, r action.ExplainRequest, output string, asJSON bool) error {
	if err := action.CheckOutput(lang.PictureType, output); err != nil {
		return err
	}
	e, err := action.Explain(ctx, r)
	if err == nil && output != "" {
		err = imagefile.Write(output, e.Picture)
	}
	switch {
	case err != nil:
		return err
	case asJSON:
		return text.WriteJSON(a.Out, e.Points)
	case output == "":
		return a.Show(builtin.Page(console.Explanation(e), e.Picture))
	case e.Points != nil:
		return a.Println(console.Explanation(e))
	}
	return nil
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
