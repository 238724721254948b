package notation

import (
	"fmt"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

// Name returns a name for math mode, with what follows its first underscore as a subscript.
func Name(name string) string {
	stem, index, _ := strings.Cut(name, "_")
	switch {
	case lang.IsBand(name):
		return stem + "_{" + index + "}"
	case index != "":
		return `\mathrm{` + Escape(stem) + `}_{\mathrm{` + Escape(index) + "}}"
	}
	return `\mathrm{` + Escape(name) + "}"
}

// The letters beyond ASCII that LaTeX sets with no package.
const (
	accented = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
	greek    = `\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu ` +
		`\xi o \pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega`
)

// Escape makes any text safe in math mode. A character that plain LaTeX lacks is written as its code.
func Escape(s string) string {
	var out strings.Builder
	for _, r := range text.Line(s) {
		switch {
		case strings.ContainsRune(`#$%&_{} `, r):
			out.WriteString(`\` + string(r))
		case r == '\\':
			out.WriteString(`\backslash{}`)
		case r == '^':
			out.WriteString(`\text{\textasciicircum}`)
		case r == '~':
			out.WriteString(`\sim{}`)
		case r == '-' || strings.ContainsRune(accented, r):
			out.WriteString(`\text{` + string(r) + "}")
		case r >= 'α' && r <= 'ω':
			out.WriteString("{" + strings.Fields(greek)[r-'α'] + "}")
		case r > '~':
			fmt.Fprintf(&out, `\text{[%U]}`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
