package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
)

func (a *app) scoreCommand() *cobra.Command {
	var r action.ScoreRequest
	var asJSON bool
	c := command{
		use: "score PROGRAM DATA", least: 1, most: 2,
		short: "Measure how well programs find the targets",
		more: "A bare file means every program in it, in order.\n" +
			"In place of a program, name a folder that holds a map for each photo, made by any tool.",
		examples: []string{"dorsal score signs.dorsal photos/test", "dorsal score maps/ photos/test --metrics --json"},
	}
	c.params.Float(&r.Holdout, builtin.HoldoutOption())
	builtin.DeclareMetrics(&c.params, &r.Entrants)
	builtin.DeclareRange(&c.params, &r.Range)
	builtin.DeclareMaxEscapes(&c.params, &r)
	cmd := a.dataCommand(c, &r.Data, func(ctx context.Context, refs []string) error {
		if err := a.addEntrants(&r.Entrants, refs); err != nil {
			return err
		}
		table, err := action.Score(ctx, a.Env(), r)
		return cmp.Or(a.printTable(table, asJSON), err)
	})
	cmd.Flags().StringVarP(&r.Sheet, "output", "o", "",
		"draw an outliner's worst photos in `FILE`: "+draw.MistakesLegend)
	cmd.Flags().StringVar(&r.PerImage, "per-image", "", "write a row for each photo to the CSV `FILE`")
	addTableFlags(cmd, &asJSON)
	return cmd
}

func (a *app) compareCommand() *cobra.Command {
	var r action.CompareRequest
	var asJSON bool
	c := command{
		use: "compare DATA [PROGRAM…]", most: unlimited,
		short: "Score the classic models beside your own programs",
		more: "Itti and Koch's trained strategy learns from DATA, and every row is scored on the test data.\n" +
			"A PROGRAM may also be a folder of maps.",
		examples: []string{
			"dorsal compare photos/train --test photos/test signs.dorsal",
			"dorsal compare photos --holdout 0.3 -o trained.dorsal",
		},
	}
	builtin.DeclareCompare(&c.params, &r)
	cmd := a.dataCommand(c, &r.Split.Data, func(ctx context.Context, refs []string) error {
		if err := a.addEntrants(&r.Entrants, refs); err != nil {
			return err
		}
		table, err := action.Compare(ctx, a.Env(), r)
		return cmp.Or(a.printTable(table, asJSON), err)
	})
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "save the trained strategy to `FILE`")
	addTableFlags(cmd, &asJSON)
	return cmd
}

func addTableFlags(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().Lookup("metrics").NoOptDefVal = "yes"
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// addEntrants adds the programs, and the folders of maps, that some arguments name.
func (a *app) addEntrants(e *action.Entrants, refs []string) error {
	for _, ref := range refs {
		if info, err := fileio.Stat(ref); err == nil && info.IsDir() {
			if d := (examples.Library{}).Find(ref); d == nil || d.Program == nil {
				e.Folders = append(e.Folders, ref)
				continue
			}
			a.Note("%s is the built-in program; write %[1]s/ for the folder", ref)
		}
		programs, err := eval.Programs(ref)
		if err != nil {
			return err
		}
		e.Programs = append(e.Programs, programs...)
	}
	return nil
}

// printTable prints nothing for a nil table.
func (a *app) printTable(table *action.Table, asJSON bool) error {
	switch {
	case table == nil:
		return nil
	case asJSON:
		return text.WriteJSON(a.Out, table)
	}
	return a.Println(console.Table(table))
}
