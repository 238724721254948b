package notation_test

import (
	"strings"
	"testing"

	"dorsal/internal/render/notation"
	"dorsal/lang"
	"dorsal/parser"
)

func program(t *testing.T, script string) *lang.Program {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err != nil {
		t.Fatal(err)
	}
	statements, err := lang.Check(file.Forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return statements[len(statements)-1].Binds[0].Program
}

func TestFormula(t *testing.T) {
	for expr, want := range map[string]string{
		"(- I_r (- I_g I_b))":            `I_{r} - \left(I_{g} - I_{b}\right)`,
		"(- (- I_r I_g) I_b)":            `I_{r} - I_{g} - I_{b}`,
		"(* (+ I_r 1) (neg I_g))":        `\left(I_{r} + 1\right) \times \left(-I_{g}\right)`,
		"(+ I_r (* -0.5 I_g) -2)":        `I_{r} - 0.5 \times I_{g} - 2`,
		"(sq (sq I_m))":                  `{\left({I_{m}}^2\right)}^2`,
		"(sqrt (- I_r I_g))":             `\sqrt{\left|I_{r} - I_{g}\right|}`,
		"(sqrt (abs I_rg))":              `\sqrt{\left|I_{rg}\right|}`,
		"(sq (log2 I_rg))":               `{\log_2(\left|I_{rg}\right|)}^2`,
		"(log2 (/ I_r I_g))":             `\log_2\!\left(\left|\frac{I_{r}}{I_{g}}\right|\right)`,
		"(- I_r (* -2 I_g))":             `I_{r} - \left(-2 \times I_{g}\right)`,
		"(* 2.5e-7 I_m)":                 `{2.5 \cdot 10^{-7}} \times I_{m}`,
		"(G1 (/ I_r I_g))":               `G_{\sigma=1}\!\left(\frac{I_{r}}{I_{g}}\right)`,
		"(blur I_m)":                     `G_{\sigma=4}(I_{m})`,
		"(gabor I_v :angle 45)":          `\mathrm{gabor}(I_{v}, \mathrm{angle}=45)`,
		"(+ (let ((a I_r)) (abs a)) 1)":  `\left(\left|\mathrm{a}\right| \text{ where } \mathrm{a} = I_{r}\right) + 1`,
		"(|-| I_r (+ (half I_g) I_int))": `\left|I_{r} - \left(0.5 \times I_{g} + I_{int}\right)\right|`,
	} {
		if got := notation.Equations(program(t, "(model m "+expr+")"))[0]; got != `\mathrm{m} = `+want {
			t.Errorf("%s gives\n%s, want\n%s", expr, got, want)
		}
	}
}

func TestLaTeXHasDefinitionsAndNoUnusedTree(t *testing.T) {
	got := notation.LaTeX(program(t, `
		(def k 3)
		(defn blur (m) (let ((a (G1 m))) (* k a)))
		(ads 50%_off :sets extended (EVO_O I_r) (EVO_C (blur I_m)) (EFI CM_C))`))
	want := `% 50%_off
\begin{align*}
  \mathrm{EVO}_{\mathrm{C}} &= \mathrm{blur}(I_{m}) \\
  \mathrm{EFI} &= \mathrm{CM}_{\mathrm{C}} \\
  \mathrm{blur}(\mathrm{m}) &= \mathrm{k} \times \mathrm{a} \\
  \text{where } \mathrm{a} &= G_{\sigma=1}(\mathrm{m}) \\
  \mathrm{k} &= 3 \\
  &\quad \text{with arithmetic clamped to } [-10^{12}, 10^{12}]
\end{align*}
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestProtectedOperatorsAreSpeltOut(t *testing.T) {
	p := program(t, "(def k 2) (defn f (m) (exp m)) (model m (sqrt (/ (log2 I_rg) (f (blur I_r k)))))")
	latex := notation.LaTeX(p)
	for _, want := range []string{`\frac{a}{b} = a \text{ if }`, `\log_2(a) = 0 \text{ if }`, "27", "10^{12}"} {
		if !strings.Contains(latex, want) {
			t.Errorf("%s is missing from\n%s", want, latex)
		}
	}
	graph, err := notation.Dot(p)
	for _, want := range []string{`sqrt\n√|a|`, `log2\nlog₂|a|, and 0`, `/\na/b, and a`, `k\n= 2`, `f\n(a defn)`} {
		if err != nil || !strings.Contains(graph, want) {
			t.Errorf("%s is missing from\n%s (%v)", want, graph, err)
		}
	}
	if provisos := notation.Provisos(program(t, "(ads a (EVO_C (exp I_m)) (EFI (G1 CM_Int)))")); provisos != nil {
		t.Errorf("an unused tree gives the provisos %q", provisos)
	}
}

func TestEscape(t *testing.T) {
	const want = `a\_\%\backslash{}\text{é}\text{-}{\sigma}{\omega}\text{[U+7EA2]}`
	if got := notation.Escape(`a_%\é-σω红`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDot(t *testing.T) {
	graph, err := notation.Dot(program(t, `(model <b>&\N (let ((a (G1 I_m))) (/ (- 1 a) (blur a 3))))`))
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		`"G1"`: 1, `"- 1 …"`: 1, `"blur 3"`: 1, `"<b>&amp;\\N"`: 1, "->": 6, `label="2"`: 1,
	} {
		if got := strings.Count(graph, part); got != want {
			t.Errorf("%s stands %d times, want %d, in\n%s", part, got, want, graph)
		}
	}
}

func TestOutliner(t *testing.T) {
	p := program(t, `(ads cells :sets extended
		(EFI_cores (ramp I_g 0.3 0.1))
		(EFI_cell :class "cell" :cores EFI_cores
			(chance (+ -3 (* 4 (ramp (edges I_g 2) 0 1)) (* 2 (ramp I_m 0 1))))))`)
	const rows = `\mathrm{EFI}_{\mathrm{cell}} &= \mathrm{logistic}(z) \\
  \text{where } z &= -3 \\
  &\quad + 4 \times \mathrm{ramp}_{0}^{1}(\mathrm{edges}(I_{g}, 2)) \\`
	if got := notation.LaTeX(p); !strings.Contains(got, rows) || strings.Contains(got, `\mathrm{EFI} &=`) {
		t.Errorf("got\n%s", got)
	}
	graph, err := notation.Dot(p)
	if err != nil || !strings.Contains(graph, `"objects of class cell"`) || !strings.Contains(graph, `"EFI_cores"`) {
		t.Errorf("got\n%s\n(%v)", graph, err)
	}
}
