package report

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/examples"
	"dorsal/internal/app/study"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/notation"
	"dorsal/internal/scoring/itti"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

const markup = `<blink>"é&`

func scoresOf(name string, falseLooks uint8) score.Scores {
	return score.Summarise(name, []score.Outcome{{FalseDetections: falseLooks, Proto: 9}, {}})
}

// sampleReport has markup in every name that a user can choose.
func sampleReport() Report {
	photo := dataset.Item{Name: markup, Mask: ops.Mask{W: 2, H: 2, Runs: []ops.Run{{X1: 1}}}}
	set := func() *dataset.Set {
		return dataset.New(markup, "masks", []dataset.Item{photo, {Name: "empty"}, photo})
	}
	g := study.Group{Recipe: recipe.Builtin(recipe.Paper)}
	g.Recipe.Name = "../" + markup
	for i, name := range []string{"ADS_C14", "ADS_T26", "ADS_C7", "ADS_C9"} {
		result := &recipe.Result{
			Program: examples.Library{}.Find(name).Program, Train: scoresOf("", 0),
			History: []recipe.Generation{{Number: 1, Unique: map[string]float64{markup: 1}}},
		}
		g.Runs = append(g.Runs, &study.Run{
			Task:    study.Task{Recipe: g.Recipe.Name, Number: i + 1},
			Result:  result,
			Test:    scoresOf("", uint8(i)),
			Version: markup,
		})
	}
	return Report{
		Results: &study.Results{
			Train:     set(),
			Test:      set(),
			Groups:    []study.Group{g},
			Baselines: []score.Scores{scoresOf(itti.Trained, 3)},
		},
		Pictures: map[string]Pictures{g.Recipe.Name: {Misses: []Picture{{Photo: markup}}}},
		Notes:    []string{markup},
	}
}

func TestPage(t *testing.T) {
	page, err := sampleReport().Page()
	if err != nil {
		t.Fatal(err)
	}
	const want = "<b>75%</b> of the runs beat itti-trained under the disk focus, and <b>0%</b>"
	if !bytes.Contains(page, []byte(want)) {
		t.Errorf("the page does not say %q", want)
	}
	if found := regexp.MustCompile(`<blink|NaN|ZgotmplZ|src="[^d]|href="[^#]`).Find(page); found != nil {
		t.Errorf("the page holds %q", found)
	}
}

func TestThePapersTermStandsOnce(t *testing.T) {
	page, err := sampleReport().Page()
	if n := bytes.Count(bytes.ToLower(page), []byte("false detection")); err != nil || n != 1 {
		t.Errorf("it stands %d times (%v)", n, err)
	}
}

func TestAStudyOfDetectorsLeadsWithDetections(t *testing.T) {
	r := sampleReport()
	r.Groups[0].Recipe.Fitness = recipe.Detect
	d := new(score.Detection)
	d.Precision, d.Recall, d.F1 = 0.8, 0.4, 0.52
	r.Groups[0].Runs[0].Test.Detection = d
	page, err := r.Page()
	firstTable, _, _ := strings.Cut(string(page), "</table>")
	if err != nil || !strings.Contains(firstTable, "<td>20%</td><td>10%</td><td><b>0.13</b></td>") {
		t.Errorf("the page begins (%v):\n%s", err, firstTable)
	}
}

func TestFiguresAreWellFormed(t *testing.T) {
	folder := t.TempDir()
	if err := sampleReport().Write(folder); err != nil {
		t.Fatal(err)
	}
	charts, _ := filepath.Glob(filepath.Join(folder, "figures", "*.svg"))
	if len(charts) != 11 {
		t.Errorf("there are %d charts: %q", len(charts), charts)
	}
	for _, chart := range charts {
		svg, err := os.ReadFile(chart)
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if err != io.EOF || bytes.Contains(svg, []byte("NaN")) {
			t.Errorf("%s is not well formed: %v", chart, err)
		}
		if pdf, err := os.ReadFile(strings.TrimSuffix(chart, "svg") + "pdf"); !bytes.HasPrefix(pdf, []byte("%PDF")) {
			t.Errorf("%s has no PDF: %v", chart, err)
		}
	}
}

func TestTypeset(t *testing.T) {
	for latex, want := range map[string]string{
		`G_{\sigma=1}(I_{m})`:           "<i>G</i><sub>σ=1</sub>(<i>I</i><sub><i>m</i></sub>)",
		`\log_2\!\left(\sqrt{2}\right)`: `log<sub>2</sub>(<span class="root">√<span>2</span></span>)`,
		`\frac{1}{2} - {3}^2`:           `<span class="fraction"><span>1</span><span>2</span></span> − 3<sup>2</sup>`,
		notation.Name(`<a-b&{\^~>`):     `&lt;a-b&amp;{\^~&gt;`,
	} {
		if got := string(typeset(latex)); got != want {
			t.Errorf("%s: got %s, want %s", latex, got, want)
		}
	}
}

func TestEveryOperatorIsTypeset(t *testing.T) {
	words := regexp.MustCompile(`[a-z]{2,}`)
	for _, op := range lang.Operators() {
		text := regexp.MustCompile(`<[^>]*>|&\w+;`).ReplaceAllString(string(typeset(op.TeX+op.Proviso)), " ")
		for _, word := range words.FindAllString(text, -1) {
			if !strings.Contains(op.Name+" if min max logistic", word) {
				t.Errorf("%s: %q in %s is left as a word", op.Name, word, op.TeX)
			}
		}
	}
}
