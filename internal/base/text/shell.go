package text

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=+,@-]+$`)

// ShellWord returns s as one word of a command that a user may paste into a shell.
// It prefers double quotes, which the shells of Windows know too.
func ShellWord(s string) string {
	switch {
	case plainWord.MatchString(s):
		return s
	case !strings.ContainsAny(s, "\"$`\\!"):
		return `"` + s + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
