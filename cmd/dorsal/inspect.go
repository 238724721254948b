package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
)

func (a *app) inspectCommand() *cobra.Command {
	var r action.InspectRequest
	var asJSON bool
	c := command{use: "inspect DATA", most: 1, short: "Say what was understood of a folder of labelled photos"}
	builtin.DeclareRange(&c.params, &r.Range)
	cmd := a.dataCommand(c, &r.Data, func(ctx context.Context, _ []string) error {
		in, err := action.Inspect(ctx, a.Env(), r)
		switch {
		case err != nil:
			return err
		case asJSON:
			return text.WriteJSON(a.Out, in)
		}
		return a.Println(console.Inspection(in))
	})
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "draw a contact sheet with the labels, in `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
