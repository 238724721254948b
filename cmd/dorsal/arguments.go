package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// negative matches a word that begins with a minus and can be no flag, such as -1, -.5 or "- I_m 1".
var negative = regexp.MustCompile(`^-[^-\pL]`)

// flagsFirst returns a command line with its arguments after its flags and a "--",
// if cobra would otherwise take a negative number among them for a flag.
func flagsFirst(root *cobra.Command, line []string) []string {
	cmd, words, err := root.Find(line)
	if err != nil || !slices.ContainsFunc(words, negative.MatchString) {
		return line
	}
	var flags, args []string
	for len(words) > 0 && words[0] != "--" {
		word := words[0]
		words = words[1:]
		switch {
		case word == "-" || !strings.HasPrefix(word, "-") || negative.MatchString(word):
			args = append(args, word)
		case !awaitsValue(cmd, word):
			flags = append(flags, word)
		case len(words) == 0:
			return []string{cmd.Name(), word} // for cobra to say that its value is missing
		default:
			flags = append(flags, word, words[0])
			words = words[1:]
		}
	}
	if len(words) > 0 {
		args = append(args, words[1:]...)
	}
	path := strings.Fields(cmd.CommandPath())[1:]
	return slices.Concat(path, flags, []string{"--"}, args)
}

// awaitsValue reports whether a word is a flag whose value is the next word.
func awaitsValue(cmd *cobra.Command, word string) bool {
	flag := cmd.Flag(strings.TrimPrefix(word, "--"))
	if len(word) == 2 {
		flag = cmd.Flags().ShorthandLookup(word[1:])
	}
	return flag != nil && flag.NoOptDefVal == ""
}
