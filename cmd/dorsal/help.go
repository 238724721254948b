package main

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"dorsal/internal/app/console"
)

// helpCommand stands in for cobra's, which knows only the commands.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND or WORD]",
		Short: "Explain a command, or a word such as fitness",
		RunE:  help,
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			var names []string
			for _, sibling := range cmd.Root().Commands() {
				if sibling.IsAvailableCommand() {
					names = append(names, sibling.Name())
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
}

func help(cmd *cobra.Command, words []string) error {
	query := strings.Join(words, " ")
	if d, ok := console.Define(query); ok {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), ansi.Wordwrap(d.Word+": "+d.Text(), 80, ""))
		return err
	}
	subject, _, err := cmd.Root().Find(words)
	if err != nil {
		return usageErrorf("%q is neither a command nor a word of the glossary. "+
			"For operators and functions, start dorsal and type help there", query)
	}
	subject.InitDefaultHelpFlag()
	subject.InitDefaultVersionFlag()
	return subject.Help()
}

// suggestForTasks leads a user who types the name of a task to the command that does it.
func suggestForTasks(root *cobra.Command) {
	tasks := map[string][]string{
		"attend":    {"find", "count", "detect", "predict"},
		"evolve":    {"train", "learn"},
		"export":    {"deploy"},
		"outline":   {"segment", "measure"},
		"workbench": {"label"},
	}
	for _, cmd := range root.Commands() {
		cmd.SuggestFor = tasks[cmd.Name()]
	}
}
