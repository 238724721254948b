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
		"(* 2.5e-7 I_m)":                 `{2.5 \cdot 10^{-7}} \times I_{m}`,
		"(G1 (/ I_r I_g))":               `G_{\sigma=1}\!\left(\frac{I_{r}}{I_{g}}\right)`,
		"(blur I_m)":                     `G_{\sigma=4}(I_{m})`,
		"(gabor I_v :angle 45)":          `\mathrm{gabor}(I_{v}, \mathrm{angle}=45)`,
		"(+ (let ((a I_r)) (abs a)) 1)":  `\left(\left|\mathrm{a}\right| \text{ where } \mathrm{a} = I_{r}\right) + 1`,
		"(|-| I_r (+ (half I_g) I_int))": `\left|I_{r} - \left(0.5 \times I_{g} + I_{int}\right)\right|`,
	} {
		if got := notation.Formula(program(t, "(model m "+expr+")").Body); got != want {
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
  \mathrm{k} &= 3
\end{align*}
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEscape(t *testing.T) {
	if got, want := notation.Escape(`a_%\é-σω红`), `a\_\%\backslash{}\text{é}\text{-}{\sigma}{\omega}\text{[U+7EA2]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDot(t *testing.T) {
	graph, err := notation.Dot(program(t, `(model <b>&\N (let ((a (G1 I_m))) (/ (- 1 a) (blur a 3))))`))
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{`"G1"`: 1, `"- 1 …"`: 1, `"blur 3"`: 1, `"<b>&amp;\\N"`: 1, "->": 6, `label="2"`: 1} {
		if got := strings.Count(graph, part); got != want {
			t.Errorf("%s stands %d times, want %d, in\n%s", part, got, want, graph)
		}
	}
}
