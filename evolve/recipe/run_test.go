package recipe

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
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
		items = append(items, dataset.Generated(fmt.Sprint(seed), scene.Mask.Resize(160, 120), func() *ops.Image { return im }))
	}
	return items
}

func smallRun(method string, generations int, items []dataset.Item) Run {
	r := Builtin(method)
	r.Size, r.Generations, r.Population = 160, generations, 8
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
		result, file := must(smallRun(method, 4, items).Evolve(t.Context())), filepath.Join(t.TempDir(), "p.dorsal")
		if err := fileio.Write(file, fileio.String(result.Program.Script())); err != nil {
			t.Fatal(err)
		}
		again := must(scorerOf(items...).Score(t.Context(), score.All, must(eval.LoadProgram(file))))[0]
		if !slices.Equal(again.Outcomes, result.Train.Outcomes) || method == Paper && again.Fitness != result.History[3].Best {
			t.Errorf("the run reported %+v, and its script scores %+v", result.Train, again)
		}
	})
}

func TestAResumedRunEndsAsAnUnbrokenOne(t *testing.T) {
	items := scenes(6, nil)
	eachMethod(t, func(t *testing.T, method string) {
		want := must(smallRun(method, 5, items).Evolve(t.Context()))
		ctx, interrupt := context.WithCancel(t.Context())
		broken := smallRun(method, 5, items)
		broken.Checkpoint, broken.Progress = filepath.Join(t.TempDir(), "checkpoint"), func(s Status) {
			if s.Number == 2 {
				interrupt()
			}
		}
		if partial := must(broken.Evolve(ctx)); !partial.Interrupted || len(partial.History) != 2 {
			t.Fatalf("interrupted: %v, after %d generations", partial.Interrupted, len(partial.History))
		}
		broken.Train = scorerOf(items...)
		if got := must(broken.Evolve(t.Context())); got.Program.Script() != want.Program.Script() || !reflect.DeepEqual(got.History, want.History) {
			t.Errorf("resumed:\n%s\nunbroken:\n%s", got.Program.Script(), want.Program.Script())
		}
	})
}

// The files in testdata stand for those that users hold. Never write them again.
func TestCheckpointsOfFormat1Resume(t *testing.T) {
	eachMethod(t, func(t *testing.T, method string) {
		run := smallRun(method, 3, scenes(3, nil))
		run.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		if err := fileio.Write(run.Checkpoint, fileio.String(string(must(os.ReadFile("testdata/format-1-"+method+".json"))))); err != nil {
			t.Fatal(err)
		}
		var ran []int
		run.Progress = func(s Status) { ran = append(ran, s.Number) }
		if result := must(run.Evolve(t.Context())); !slices.Equal(ran, []int{3}) || len(result.History) != 3 {
			t.Errorf("it ran the generations %v, and has %d", ran, len(result.History))
		}
	})
}

func TestTermsKeepToTheirBounds(t *testing.T) {
	run := smallRun(Terms, 6, scenes(9, nil))
	run.Recipe.MaxTerms, run.Recipe.MaxNodes = 4, 40
	result := must(run.Evolve(t.Context()))
	for i, p := range result.Front {
		if terms := strings.Count(p.Script(), "without it"); p.Check() != nil || p.Nodes() > 40 || i > 3 || i > 0 && terms != i+1 {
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
		item.Mask.Runs, item.Objects = nil, nil
		items = append(items, item)
	}
	if result := must(smallRun(Terms, 1, items).Evolve(t.Context())); result.Train.FalseDetections > 0 || result.Program.Calibration == nil {
		t.Errorf("among 100 empty photos:\n%s", result.Program.Script())
	}
}

func TestTermsLearnWhatHoldsOnNewPhotos(t *testing.T) {
	items := greenTargets(12)
	result := must(smallRun(Terms, 4, items[:8]).Evolve(t.Context()))
	unseen := must(scorerOf(items[8:]...).Score(t.Context(), score.All, result.Program))[0]
	if result.Estimate.FalseDetections > 0.5 || unseen.FalseDetections > 0.5 || unseen.Recall < 0.5 {
		t.Errorf("on new photos: %s; %s\n%s", unseen.Summary(), unseen.Brief(), result.Program.Script())
	}
}

func TestConstantBandsAreLeftOut(t *testing.T) {
	run := smallRun(Paper, 1, scenes(2, func(im *ops.Image) { im.G, im.B = im.R, im.R }))
	if got := must(run.liveRoles(t.Context(), 160))[0].Leaves; !slices.Equal(got, []string{"I_r", "I_g", "I_b", "I_k", "I_v"}) {
		t.Errorf("grey photos leave %v", got)
	}
}

func TestAnyDataGivesAProgram(t *testing.T) {
	flat := func(im *ops.Image) { *im = *ops.NewImage(im.W, im.H) }
	dot := dataset.Generated("dot", ops.Mask{W: 1, H: 1, Runs: []ops.Run{{X1: 1}}}, func() *ops.Image { return ops.NewImage(1, 1) })
	eachMethod(t, func(t *testing.T, method string) {
		for _, items := range [][]dataset.Item{scenes(1, nil), scenes(2, flat), {dot}} {
			if err := must(smallRun(method, 2, items).Evolve(t.Context())).Program.Check(); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestSizeFollowsTheTargets(t *testing.T) {
	for _, c := range []struct{ photo, target, want int }{{3840, 300, 640}, {3840, 50, 1600}, {3840, 8, 2560}, {800, 4, 800}, {300, 2, 640}} {
		item := dataset.Item{Mask: ops.Mask{W: c.photo, H: c.photo / 2, Runs: []ops.Run{{X1: 1}}}, Objects: []dataset.Object{{Box: image.Rect(0, 0, c.target, c.target)}}}
		if got := (Run{Recipe: Builtin(Terms), Train: scorerOf(item)}).workingSize(); got != c.want {
			t.Errorf("targets of %d in photos of %d get size %d, want %d", c.target, c.photo, got, c.want)
		}
	}
}

func TestRecipesNameWhatDiffers(t *testing.T) {
	r := Builtin(Paper)
	for name, value := range map[string]*lang.Node{"population": lang.Num(100), "size": lang.Str("own"), "fitness": lang.Str(Hits)} {
		if err := r.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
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
	if len(some.Set.Items) != 450 || len(some.Items) != 100 || some.Memory.NewLease(memory.Images).TryGrow(some.Memory.Size()/2) {
		t.Errorf("%d photos, %d with a target; or the search's maps have no room", len(some.Set.Items), len(some.Items))
	}
}
