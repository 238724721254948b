package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

func (a *app) scoreCommands() []*cobra.Command {
	return []*cobra.Command{a.scoreCommand(), a.compareCommand()}
}

func (a *app) scoreCommand() *cobra.Command {
	var asJSON bool
	var perImage string
	params := []lang.Param{builtin.HoldoutOption(), builtin.MetricsOption()}
	cmd := a.dataCommand("score PROGRAM DATA", "Measure how well programs find the targets", 1, 2, params, func(ctx context.Context, args eval.Args, words []string) (err error) {
		if args["program"], err = a.entrants(words[:1]); err != nil {
			return err
		}
		if err := builtin.CheckOutput(lang.TableType, perImage, a.inputs...); err != nil {
			return err
		}
		if args.Value("holdout") != nil {
			if args["data"][0], err = a.Builtin("test").Run(ctx, args); err != nil {
				return err
			}
		}
		table, err := a.Builtin("score").Run(ctx, args)
		if err == nil && perImage != "" {
			err = fileio.Write(perImage, table.(*builtin.Table).WriteCSV)
		}
		if err != nil {
			return err
		}
		return a.printTable(table, asJSON)
	})
	cmd.Long = cmd.Short + ".\nA bare file means every program in it, in order.\nIn place of a program, name a folder that holds a map for each photo, made by any tool."
	cmd.Example = "  dorsal score signs.dorsal photos/test\n  dorsal score maps/ photos/test --metrics --json"
	cmd.ValidArgsFunction = completeProgram
	cmd.Flags().StringVar(&perImage, "per-image", "", "write a row for each photo to the CSV `FILE`")
	addTableFlags(cmd, &asJSON)
	return cmd
}

func (a *app) compareCommand() *cobra.Command {
	var output string
	var asJSON bool
	cmd := a.dataCommand("compare DATA [PROGRAM…]", "Score the classic models beside your own programs", 0, -1, builtin.CompareOptions(), func(ctx context.Context, args eval.Args, words []string) (err error) {
		if args["program"], err = a.entrants(words[1:]); err != nil {
			return err
		}
		if err := builtin.CheckOutput(lang.ProgramType, output, append(a.inputs, words[0], args.Text("labels"))...); err != nil {
			return err
		}
		table, trained, err := a.Compare(ctx, args)
		if err != nil {
			return err
		}
		if err = a.printTable(table, asJSON); output != "" {
			err = cmp.Or(builtin.Save(eval.Program{Program: trained}, output), err)
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nItti and Koch's trained strategy learns from DATA, and every row is scored on the test data.\nA PROGRAM may also be a folder of maps."
	cmd.Example = "  dorsal compare photos/train --test photos/test signs.dorsal\n  dorsal compare photos --holdout 0.3 -o trained.dorsal"
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the trained strategy to `FILE`")
	addTableFlags(cmd, &asJSON)
	return cmd
}

func addTableFlags(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().Lookup("metrics").NoOptDefVal = "yes"
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// entrants returns the programs, and the folders of maps, that some arguments name.
func (a *app) entrants(refs []string) (entrants eval.List, err error) {
	for _, ref := range refs {
		if info, err := os.Stat(ref); err == nil && info.IsDir() {
			if d := (examples.Library{}).Find(ref); d == nil || d.Program == nil {
				entrants = append(entrants, eval.String(ref))
				continue
			}
			a.Note("%s is the built-in program; write %[1]s/ for the folder", ref)
		}
		programs, err := eval.Programs(ref)
		if err != nil {
			return nil, err
		}
		file, _ := eval.SplitRef(ref)
		entrants, a.inputs = append(entrants, programList(programs)), append(a.inputs, file)
	}
	return entrants, nil
}

func (a *app) printTable(table eval.Value, asJSON bool) error {
	if asJSON {
		return printJSON(a, table)
	}
	return a.Show(table)
}
