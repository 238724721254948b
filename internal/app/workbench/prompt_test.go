package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/ops/imagefile"
)

// enter returns the text of the answer to an entry.
func (c *client) enter(e entry) string {
	var all strings.Builder
	for _, b := range ask[answer](c, "prompt/enter", e).Blocks {
		all.WriteString(b.Text)
	}
	return all.String()
}

func (c *client) complete(before string) []string {
	return ask[assistance](c, "prompt/assist", map[string]string{"before": before}).Choices
}

func TestThePromptIsTheREPL(t *testing.T) {
	smears(t, 2)
	c := serve(t)
	id := c.useScript(violet)
	for _, step := range [][2]string{
		{"(def twice (* 2 21))", "twice: 42"},
		{"help smooth", "Gaussian"},
		{"(attend ADS_T26 :n 2)", "1.png: 2 fixations"},
		{"(explain ADS_C14)", "in 9 steps"},
		{"(outline painted)", "object"},
		{"(G1 twise)", "did you mean twice"},
		{"quit", "Ctrl-C"},
		{"(+ twice 1)", "43"},
	} {
		if got := c.enter(entry{step[0], 1, id}); !strings.Contains(got, step[1]) {
			t.Errorf("%s gave %s", step[0], got)
		}
	}
	if got := c.complete("(+ twi"); !slices.Equal(got, []string{"twice"}) {
		t.Errorf("completed as %v", got)
	}
	if next := ask[answer](c, "prompt/enter", entry{Text: "tour"}).Next; !strings.HasPrefix(next, "(use") {
		t.Errorf("the tour begins with %q", next)
	}
}

func TestAMapHasAKeyAndValues(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	e := ask[answer](c, "prompt/enter", entry{Text: "I_g"}).Blocks[0].Figure
	c.enter(entry{Text: "(- I_b 1)"})
	green, _ := sample.Smear(0).Paint().Channel(2)
	if lo, hi := green.Range(); e.Key.Lo != lo || e.Key.Hi != hi {
		t.Errorf("the key is %v", e.Key)
	}
	if got := ask[float32](c, fmt.Sprintf("figures/%d/value?x=600&y=7", e.ID), nil); got != green.At(600, 7) {
		t.Errorf("the value is %v", got)
	}
	if got := c.picture(fmt.Sprintf("figures/%d/pixels%s", e.ID, whole(smearSize))); got.Bounds().Size() != smearSize {
		t.Errorf("the picture is %v", got.Bounds())
	}
}

func TestThePromptStaysInTheFolder(t *testing.T) {
	smears(t, 1)
	writeFile("../private/secret.dorsal", "(model secret I_r)")
	check(imagefile.Write("../private/secret.png", sample.Smear(1).Paint()))
	writeFile("theirs.csv", "filename,xmin,ymin,xmax,ymax\n0.png,1,1,9,9\n")
	for link, target := range map[string]string{"away": "../private", "z.png": "../private/secret.png"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this system makes no links: ", err)
		}
	}
	c := serve(t)
	c.do("search", map[string]bool{"paused": true})
	c.do(labelsPath(0), box(background, 20, 20, 30, 30))
	for _, folder := range []string{"../private", "away", fileio.Absolute("../private")} {
		for _, form := range []string{
			`(use "%s/secret.png")`, `(load "%s/secret.dorsal")`, `(import "%s/secret.dorsal")`, `(files "%s")`,
			`(dataset "%s")`, `(band "extra" "%s")`, `(save I_r "%s/new.png")`, `(save 1 "%s/new/new.txt" :force yes)`,
			`(save-session "%s/new.dorsal")`, `(evolve (scenes 2) :checkpoint "%s/new.json")`,
			`(experiment (scenes 2) "%s/new" :test (scenes 2 :seed 9) :runs 1 :generations 1)`,
		} {
			text := fmt.Sprintf(form, folder)
			if got := c.enter(entry{Text: text}); !strings.Contains(got, "outside the folder") {
				t.Errorf("%s gave %s", text, got)
			}
		}
		if got := c.complete(`(use "` + folder + "/"); len(got) > 0 {
			t.Errorf("%s was listed: %v", folder, got)
		}
	}
	if made := must(filepath.Glob("../private/new*")); made != nil {
		t.Errorf("it made %v", made)
	}
	if state := ask[stateView](c, "state?seen=0", nil); !strings.Contains(state.Broken[1], "outside the folder") {
		t.Errorf("a link to a photo outside: %q", state.Broken[1])
	}
	for _, kept := range [][2]string{{"I_r", "0.png"}, {`"x"`, "theirs.csv"}, {`"x"`, dataset.PaintingPath("0.png")}} {
		before := readFile(kept[1])
		got := c.enter(entry{Text: fmt.Sprintf(`(save %s "%s" :force yes)`, kept[0], kept[1])})
		if !strings.Contains(got, "is kept") || readFile(kept[1]) != before {
			t.Errorf("saving over %s gave %s", kept[1], got)
		}
	}
	if got := c.enter(entry{Text: `(experiment (scenes 2) "study" :by slurm)`}); !strings.Contains(got, "no jobs") {
		t.Errorf("Slurm: %s", got)
	}
	if got := c.enter(entry{Text: `(save I_r "maps/red.npy")`}); !fileio.Exists("maps/red.npy") {
		t.Errorf("a new file: %s", got)
	}
}

func TestThePromptCanBeStopped(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	answered := make(chan string)
	go func() {
		_, got := c.try("prompt/enter", entry{Text: `(evolve (scenes 2) :recipe paper :time "1h") (print "more")`})
		answered <- got
	}()
	for {
		c.do("prompt/stop", nothing{})
		select {
		case got := <-answered:
			if !strings.Contains(got, "interrupted") {
				t.Errorf("it answered %s", got)
			}
			return
		default:
		}
	}
}
