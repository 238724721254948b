package recipe

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scorerOf(items ...dataset.Item) *score.Scorer {
	return must(score.NewScorer(dataset.New("scenes", "generated", items), score.Resources{Memory: memory.Default()}))
}

// scenes returns small generated scenes, changed by alter if it is given.
func scenes(n int, alter func(*ops.Image)) (items []dataset.Item) {
	for seed := range uint64(n) {
		scene := sample.Scene(seed)
		im := scene.Paint().Resize(160, 120)
		if alter != nil {
			alter(im)
		}
		paint := func() *ops.Image { return im }
		items = append(items, dataset.Generated(fmt.Sprint(seed), scene.Mask.Resize(160, 120), paint))
	}
	return items
}

func smallRun(method string, generations int, items []dataset.Item) Run {
	r := Builtin(method)
	r.Size = 160
	r.Generations = generations
	r.Population = 8
	return Run{Recipe: r, Seed: 1, Name: "p", Train: scorerOf(items...)}
}

func eachMethod(t *testing.T, test func(t *testing.T, method string)) {
	for _, method := range []string{Paper, Terms} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			test(t, method)
		})
	}
}

func TestASavedWinnerScoresWhatItsRunReported(t *testing.T) {
	items := scenes(6, nil)
	eachMethod(t, func(t *testing.T, method string) {
		result := must(smallRun(method, 4, items).Evolve(t.Context()))
		file := filepath.Join(t.TempDir(), "p.dorsal")
		check(t, fileio.Write(file, fileio.String(result.Program.Script())))
		again := must(scorerOf(items...).Score(t.Context(), score.All, must(eval.LoadProgram(file))))[0]
		sameFitness := method == Terms || again.Fitness == result.History[3].Best
		if !slices.Equal(again.Outcomes, result.Train.Outcomes) || !sameFitness {
			t.Errorf("the run reported %+v, and its script scores %+v", result.Train, again)
		}
	})
}

func TestTermsKeepToTheirBounds(t *testing.T) {
	run := smallRun(Terms, 6, scenes(9, nil))
	run.Recipe.MaxTerms = 4
	run.Recipe.MaxNodes = 40
	result := must(run.Evolve(t.Context()))
	if len(result.Front) < 2 || len(result.Front) > 4 {
		t.Fatalf("the front has %d programs, want 2 to 4", len(result.Front))
	}
	for i, p := range result.Front {
		terms := len(formula.Read(p, p.Body).Terms)
		if p.Check() != nil || p.Nodes() > 40 || terms != i+1 {
			t.Errorf("program %d of the front has %d nodes (%v):\n%s", i+1, p.Nodes(), p.Check(), p.Script())
		}
	}
}

// greenTargets returns scenes with a cue that a short run can find.
func greenTargets(n int) []dataset.Item {
	items := scenes(n, nil)
	for _, item := range items {
		im := must(item.Image())
		for i, on := range item.Mask.Map().Pix {
			if on > 0 {
				im.R[i], im.G[i], im.B[i] = 0, 65535, 0
			}
		}
	}
	return items
}

func TestTermsLearnARareTarget(t *testing.T) {
	items := greenTargets(2)
	for _, item := range slices.Repeat(scenes(1, nil), 100) {
		item.Mask.Runs = nil
		item.Objects = nil
		items = append(items, item)
	}
	result := must(smallRun(Terms, 1, items).Evolve(t.Context()))
	if result.Train.FalseDetections != 0 || result.Program.Calibration == nil {
		t.Errorf("among 100 empty photos:\n%s", result.Program.Script())
	}
}

func TestTermsLearnWhatHoldsOnNewPhotos(t *testing.T) {
	items := greenTargets(14)
	result := must(smallRun(Terms, 4, items[:10]).Evolve(t.Context()))
	unseen := must(scorerOf(items[10:]...).Score(t.Context(), score.All, result.Program))[0]
	if !(result.Estimate.FalseDetections <= 0.5 && unseen.FalseDetections <= 0.5 && unseen.Recall >= 0.5) {
		t.Errorf("%s; %s\n%s", unseen.DescribeLooks(), unseen.DescribeDetections(), result.Program.Script())
	}
}

func TestConstantBandsAreLeftOut(t *testing.T) {
	run := smallRun(Paper, 1, scenes(2, func(im *ops.Image) { im.G, im.B = im.R, im.R }))
	got := must(run.liveRoles(t.Context(), stream.Input{Size: 160}))[0].Leaves
	if !slices.Equal(got, []string{"I_r", "I_g", "I_b", "I_k", "I_v"}) {
		t.Errorf("grey photos leave %v", got)
	}
}

func TestAnyDataGivesAProgram(t *testing.T) {
	flat := func(im *ops.Image) { *im = *ops.NewImage(im.W, im.H) }
	pixel := ops.Mask{W: 1, H: 1, Runs: []ops.Run{{X1: 1}}}
	dot := dataset.Generated("dot", pixel, func() *ops.Image { return ops.NewImage(1, 1) })
	eachMethod(t, func(t *testing.T, method string) {
		for _, items := range [][]dataset.Item{scenes(1, nil), scenes(2, flat), {dot}} {
			if err := must(smallRun(method, 2, items).Evolve(t.Context())).Program.Check(); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestSizeFollowsTheTargets(t *testing.T) {
	for _, c := range []struct{ photo, target, want int }{
		{3840, 300, 640}, {3840, 50, 1600}, {3840, 8, 2560}, {800, 4, 800}, {300, 2, 640},
	} {
		item := dataset.Item{
			Mask:    ops.Mask{W: c.photo, H: c.photo / 2, Runs: []ops.Run{{X1: 1}}},
			Objects: []dataset.Object{{Box: image.Rect(0, 0, c.target, c.target)}},
		}
		if got := (Run{Recipe: Builtin(Terms), Train: scorerOf(item)}).workingSize(); got != c.want {
			t.Errorf("targets of %d in photos of %d get size %d, want %d", c.target, c.photo, got, c.want)
		}
	}
}

func TestRecipesNameWhatDiffers(t *testing.T) {
	r := Builtin(Paper)
	check(t, r.Set("population", lang.Num(100)))
	check(t, r.Set("size", lang.Str("own")))
	check(t, r.Set("fitness", lang.Str(Hits)))
	if got := r.String(); got != "paper :population 100 :size own :fitness hits" {
		t.Error(got)
	}
}

func TestALargeSetIsSearchedOnASpread(t *testing.T) {
	var items []dataset.Item
	for i := range 3000 {
		items = append(items, dataset.Item{Name: fmt.Sprint(i), Mask: ops.Mask{W: 640, H: 480}})
		if i%30 == 0 {
			items[i].Mask.Runs = []ops.Run{{X1: 1}}
		}
	}
	some := must(searchable(scorerOf(items...), 640))
	halfIsFree := some.Memory.NewLease(memory.Images).TryGrow(some.Memory.Size() / 2)
	if len(some.Set.Items) != 450 || len(some.Items) != 100 || halfIsFree {
		t.Errorf("%d photos, %d with a target; or the search's maps have no room", len(some.Set.Items), len(some.Items))
	}
}
