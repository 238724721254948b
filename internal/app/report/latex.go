package report

import (
	"fmt"
	"strings"

	"dorsal/internal/render/notation"
)

// latex returns the recipe's winners as a table, in the manner of the paper's Tables 6 to 8.
func (s section) latex() string {
	var out strings.Builder
	fmt.Fprintf(&out, `%% Needs \usepackage{amsmath,longtable}.
\begin{longtable}{r p{0.55\linewidth} r r r}
\caption{The winners of the recipe $\mathrm{%s}$, with their fitness
and the generation that found them. * marks the best in training.} \\
\hline
Run & Formula & Train & Test & Found \\
\hline
\endfirsthead
\hline
Run & Formula & Train & Test & Found \\
\hline
\endhead
`, notation.Escape(s.Recipe.Name))
	for _, f := range s.Families() {
		fmt.Fprintf(&out, "\\multicolumn{5}{l}{$\\mathrm{%s}$} \\\\*\n", notation.Escape(f.Dimensions))
		for _, run := range f.Runs {
			var trees []string
			for _, equation := range notation.Equations(run.Program) {
				trees = append(trees, "$"+breakable(equation)+"$")
			}
			star := ""
			if run == s.Best {
				star = "*"
			}
			fmt.Fprintf(&out, "%d%s & {\\raggedright %s\\par} & %.2f & %.2f & %d \\\\\n",
				run.Number, star, strings.Join(trees, "\\par\n  "),
				s.Fitness(run.Train), s.Fitness(run.Test), run.Found)
		}
		out.WriteString("\\hline\n")
	}
	for _, proviso := range s.Provisos() {
		fmt.Fprintf(&out, "\\multicolumn{5}{l}{$%s$} \\\\\n", proviso)
	}
	return out.String() + "\\end{longtable}\n"
}

// breakable gives up brackets that grow, since TeX breaks no line between them, and lets a line end after one.
func breakable(formula string) string {
	return strings.NewReplacer(
		`\left|`, `\lvert `,
		`\right|`, `\rvert `,
		`\left`, "",
		`\right`, "",
		"(", `(\allowbreak `,
	).Replace(formula)
}
