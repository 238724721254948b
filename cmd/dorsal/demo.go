package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/fileio"
	"dorsal/ops/focus"
)

// unseenSeed gives a photo that is in no built-in dataset.
const unseenSeed = 101

func (a *app) demoCommand() *cobra.Command {
	c := command{use: "demo", short: "Evolve a program on generated photos, test it, show it and save it"}
	var outlines bool
	cmd := a.command(c, func(ctx context.Context, _ []string) error { return a.demo(ctx, outlines) })
	cmd.Flags().BoolVar(&outlines, "outline", false, "outline and measure blood cells, in place of finding a can")
	return cmd
}

func (a *app) demo(ctx context.Context, outlines bool) error {
	stem := "demo"
	for n := 2; fileio.Exists(stem+".dorsal") || fileio.Exists(stem+".png"); n++ {
		stem = fmt.Sprint("demo-", n)
	}
	r := action.EvolveRequest{
		Split:  action.Split{Data: action.Data{Set: action.Sample()}},
		Recipe: recipe.Builtin(recipe.Terms),
		Seed:   1,
		Name:   "red-can-finder",
		Output: stem + ".dorsal",
	}
	r.Recipe.MaxTerms = 4
	r.Recipe.Generations = 12
	task := "finds the red can among other cans and other red things"
	kind := action.ManyReds
	page := "find.md"
	show := a.showFixations
	if outlines {
		r.Split.Data.Set = action.Smears()
		r.Name = "white-cells"
		r.Recipe.Fitness = recipe.Outline
		r.Recipe.MaxTerms = 2
		r.Recipe.Generations = 6
		task = "outlines the white cells in a blood smear"
		kind = action.Smear
		page = "outline.md"
		show = a.showOutlines
	}
	a.Note("Evolving a program that %s.", task)
	program, err := a.evolve(ctx, r, false)
	if err != nil {
		return err
	}
	compiled, err := stream.Compile(program)
	if err != nil {
		return err
	}
	unseen := action.LookRequest{Program: compiled, Photo: kind.Photo(unseenSeed)}
	if err := show(ctx, unseen, stem+".png"); err != nil {
		return err
	}
	a.Note("next: docs/%s does this with your own photos, and dorsal alone starts the REPL", page)
	return nil
}

func (a *app) showFixations(ctx context.Context, r action.LookRequest, file string) error {
	look, err := action.LookAt(ctx, r)
	if err != nil {
		return err
	}
	path, err := look.Scan(action.ScanOptions{Count: 5, Focus: focus.Proto})
	if err != nil {
		return err
	}
	if err := cmp.Or(a.Draw(path.Overlay, false), action.SavePath(file, path)); err != nil {
		return err
	}
	a.Note("saved %s: where it looks in a scene that it has never seen", file)
	return nil
}

func (a *app) showOutlines(ctx context.Context, r action.LookRequest, file string) error {
	objects, err := action.OutlinePhoto(ctx, r)
	if err != nil {
		return err
	}
	measured, err := objects.Measure(action.Length{})
	if err != nil {
		return err
	}
	if err := cmp.Or(a.Draw(objects.Overlay, false), a.Save(builtin.Objects{Objects: objects}, file)); err != nil {
		return err
	}
	for line := range strings.SplitSeq(console.Measurements(measured, shownObjects), "\n") {
		a.Note("%s", line)
	}
	a.Note("saved %s: what it outlines in a scene that it has never seen", file)
	return nil
}
