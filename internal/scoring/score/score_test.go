package score_test

import (
	"image"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"dorsal/eval/detect"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

// redSquares returns a grey photo with red squares, of which the first few are targets.
func redSquares(loads *atomic.Int64, targets int, corners ...image.Point) dataset.Item {
	const w, h, side = 320, 240, 24
	im, mask := ops.NewImage(w, h), ops.Mask{W: w, H: h}
	for y := range h {
		row := make([]byte, w)
		for x := range w {
			im.R[y*w+x], im.G[y*w+x], im.B[y*w+x] = 20000, 20000, 20000
			for k, corner := range corners {
				if image.Pt(x, y).Sub(corner).In(image.Rect(0, 0, side, side)) {
					im.R[y*w+x] = uint16(40000 + 5000*k)
					if k < targets {
						row[x] = 1
					}
				}
			}
		}
		mask.AppendRow(y, row)
	}
	return dataset.Generated("squares", mask, func() *ops.Image { loads.Add(1); return im })
}

func squares(loads *atomic.Int64) *dataset.Set {
	a, b, c := image.Pt(40, 50), image.Pt(200, 150), image.Pt(250, 40)
	return dataset.New("squares", "generated", []dataset.Item{
		redSquares(loads, 0), redSquares(loads, 2, a, b), redSquares(loads, 1, a, b, c), redSquares(loads, 0, c),
	})
}

func programsOf(t *testing.T, source string) (programs []*lang.Program) {
	file, err := parser.Parse("test", source)
	if err != nil {
		t.Fatal(err)
	}
	statements, err := lang.Check(file.Forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range statements {
		programs = append(programs, s.Binds[0].Program)
	}
	return programs
}

func TestScores(t *testing.T) {
	programs := programsOf(t, `
		(model red :gain 50 :bias -5 :spacing 60 :extent 0.2 (- I_r I_g))
		(ads blank (EVO_C I_c) (EFI CM_C))`)
	resources := score.Resources{Memory: memory.Default()}
	scores, err := score.Programs(t.Context(), squares(new(atomic.Int64)), resources, programs...)
	if err != nil {
		t.Fatal(err)
	}
	red := scores[0]
	if red.FalseDetections != 1 || red.FalseDetectionsSD != 1 || red.FirstHitRate != 0.5 || red.Failures != 0 {
		t.Errorf("red: %+v", red)
	}
	d := scores[0].Detection
	if d.Counts != (detect.Counts{Objects: 3, Precision: 0.5, Recall: 1, F1: 2. / 3}) || d.CountError != 0.75 ||
		*d.FalseAlarms != 0.5 || *d.PresenceAUC != 1 || !(d.BoxOverlap >= 0.7) {
		t.Errorf("red's detections: %+v", d)
	}
	blank := scores[1]
	if blank.Fitness != 0 || blank.Failures != 2 || blank.FalseDetections != 20 ||
		!blank.Outcomes[0].Blank || blank.Detection != nil {
		t.Errorf("blank: %+v", blank)
	}
}

func TestMemoryChangesTheWorkAndNotTheScores(t *testing.T) {
	programs := programsOf(t, `
		(ads a (EVO_O (D_x I_m)) (EFI CM_O))
		(ads b (EVO_O (D_x I_m)) (EFI (G1 CM_O)))
		(ads c (EVO_C I_s) (EFI CM_C))`)
	oneByOne := func(budget int64) (scores []score.Scores, loads int64) {
		var count atomic.Int64
		scorer, err := score.NewScorer(squares(&count), score.Resources{Memory: memory.NewBudget(budget)})
		for i := 0; i < len(programs) && err == nil; i++ {
			var one []score.Scores
			one, err = scorer.Score(t.Context(), score.All, programs[i])
			scores = append(scores, one...)
		}
		if err != nil {
			t.Fatal(err)
		}
		return scores, count.Load()
	}
	noRoom := score.Resources{Memory: memory.NewBudget(1)}
	want, err := score.Programs(t.Context(), squares(new(atomic.Int64)), noRoom, programs...)
	if err != nil {
		t.Fatal(err)
	}
	// With room for maps but not for images, the second program needs no photo.
	for budget, wantLoads := range map[int64]int64{1 << 30: 2, 1 << 20: 4, 1: 6} {
		if got, loads := oneByOne(budget); !reflect.DeepEqual(got, want) || loads != wantLoads {
			t.Errorf("in %d bytes: %d loads, want %d\n%+v\nwant %+v", budget, loads, wantLoads, got, want)
		}
	}
}

func TestASetWithNoTargetIsRefused(t *testing.T) {
	_, err := score.NewScorer(dataset.New("empty", "generated", []dataset.Item{redSquares(nil, 0)}), score.Resources{})
	if err == nil || !strings.Contains(err.Error(), "empty: no image has a target") {
		t.Error(err)
	}
}

func TestIgnoredPixelsCountInNoScore(t *testing.T) {
	programs := programsOf(t, `(model red :gain 50 :bias -5 :spacing 60 :extent 0.2 (positive (- I_r I_g)))`)
	a, b := image.Pt(40, 50), image.Pt(200, 150)
	loads := new(atomic.Int64)
	crowded, empty := redSquares(loads, 1, a, b), redSquares(loads, 0, a, b)
	crowded.Ignore = ops.Mask{W: 320, H: 240}
	for y := range int32(100) {
		crowded.Ignore.Runs = append(crowded.Ignore.Runs, ops.Run{Y: 120 + y, X0: 160, X1: 280})
	}
	empty.Ignore = ops.Mask{W: 320, H: 240}.Complement()
	set := dataset.New("squares", "generated", []dataset.Item{crowded, empty})
	scores, metrics, err := score.WithMetrics(t.Context(), set, score.Resources{Memory: memory.Default()}, programs...)
	if err != nil {
		t.Fatal(err)
	}
	got := scores[0]
	if !(got.FalseDetections == 0 && got.ProtoFalseDetections == 0 && got.Fitness > 12) {
		t.Errorf("the looks: %+v", got)
	}
	if got.F1 != 1 || got.CountError != 0 || *got.FalseAlarms != 0 || *got.PresenceAUC != 1 {
		t.Errorf("the detections: %+v", got.Detection)
	}
	if m := metrics[0]; !(m.MaxF > 0.95 && m.MAE < 0.001) {
		t.Errorf("the metrics: %+v", m.OnMasks)
	}
}
