package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops/focus"
)

func (a *app) demoCommand() *cobra.Command {
	c := command{use: "demo", short: "Evolve a program on the built-in sample, test it, show it and save it"}
	return a.command(c, func(ctx context.Context, _ []string) error { return a.demo(ctx) })
}

func (a *app) demo(ctx context.Context) error {
	stem := "demo"
	for n := 2; fileio.Exists(stem+".dorsal") || fileio.Exists(stem+".png"); n++ {
		stem = fmt.Sprint("demo-", n)
	}
	a.Note("Evolving a program that finds the red can among other cans and other red things.")
	sample := action.Sample()
	r := action.EvolveRequest{
		Split:  action.Split{Data: action.Data{Set: sample}},
		Recipe: recipe.Builtin(recipe.Terms),
		Seed:   1,
		Name:   "red-can-finder",
		Output: stem + ".dorsal",
	}
	r.Recipe.MaxTerms = 4
	r.Recipe.Generations = 12
	program, err := a.evolve(ctx, r, false)
	if err != nil {
		return err
	}
	path, err := attendTo(ctx, program, action.SamplePhoto(uint64(len(sample.Items))))
	if err != nil {
		return err
	}
	if err := cmp.Or(a.Draw(path.Overlay, false), action.SavePath(stem+".png", path)); err != nil {
		return err
	}
	a.Note("saved %s.png: where it looks in a scene that it has never seen", stem)
	a.Note("next: dorsal explain %s.dorsal -o steps.png, or dorsal for the REPL", stem)
	return nil
}

func attendTo(ctx context.Context, program *lang.Program, photo stream.Photo) (*action.ScanPath, error) {
	compiled, err := stream.Compile(program)
	if err != nil {
		return nil, err
	}
	look, err := action.LookAt(ctx, action.LookRequest{Program: compiled, Photo: photo})
	if err != nil {
		return nil, err
	}
	return look.Scan(action.ScanOptions{Count: 5, Focus: focus.Proto})
}
