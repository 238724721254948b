package score

import (
	"encoding/json"
	"image"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/scoring/metric"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// writeMaps saves a map of what a built-in program makes of each photo.
func writeMaps(t *testing.T, name string, set *dataset.Set, pick func(*stream.Attention) ops.Map) (folder string) {
	t.Helper()
	program, err := stream.Compile(examples.Library{}.Find(name).Program)
	if err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	for _, photo := range Photos(set.Items, nil) {
		a, err := program.Attend(t.Context(), photo)
		if err == nil {
			err = imagefile.WriteNPY(filepath.Join(folder, photo.Name+".npy"), pick(a))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func scoreFolder(t *testing.T, path string, set *dataset.Set) FolderResult {
	t.Helper()
	folder, err := OpenFolder(path, set, Resources{Memory: memory.NewBudget(1 << 20)})
	if err != nil {
		t.Fatal(err)
	}
	result, err := folder.Score(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAProgramsCellsScoreAsItDoes(t *testing.T) {
	var items []dataset.Item
	for i, name := range []string{"a", "b", "c"} {
		scene := sample.Scene(uint64(i))
		items = append(items, dataset.Generated(name, scene.Mask, scene.Paint))
	}
	items[1].Points = []image.Point{{100, 100}, {320, 240}}
	set := dataset.New("scenes", "generated", items)
	resources := Resources{Memory: memory.NewBudget(1 << 20)}
	program := examples.Library{}.Find("itti-max").Program
	scores, metrics, err := WithMetrics(t.Context(), set, resources, program)
	if err != nil {
		t.Fatal(err)
	}
	if m := metrics[0]; m.OnPoints == nil || m.OnMasks == nil || m.OnDensities != nil {
		t.Errorf("points and masks gave the groups %+v", m)
	}
	got := scoreFolder(t, writeMaps(t, "itti-max", set, func(a *stream.Attention) ops.Map { return a.Saliency }), set)
	sameOutcomes := slices.Equal(got.Scores.Outcomes, scores[0].Outcomes)
	if !sameOutcomes || !reflect.DeepEqual(got.Metrics, metrics[0]) || got.Warning != "" {
		t.Errorf("the folder gives %+v, and the program %+v and %+v", got, scores[0], metrics[0])
	}
}

func TestMetricsChangeNoScoreAndReadEachPhotoOnce(t *testing.T) {
	var items []dataset.Item
	var reads atomic.Int64
	for i, name := range []string{"a", "empty", "c"} {
		scene := sample.Scene(uint64(i))
		if name == "empty" {
			scene.Mask.Runs = nil
		}
		items = append(items, dataset.Generated(name, scene.Mask, func() *ops.Image {
			reads.Add(1)
			return scene.Paint()
		}))
	}
	plain := examples.Library{}.Find("ADS_C14").Program
	calibrated := *examples.Library{}.Find("itti-max").Program
	calibrated.Size = 320
	calibrated.Calibration = &lang.Calibration{Gain: 4, Bias: -1, Threshold: 0.3, Spacing: 1, Valley: 0.1, Extent: 0.2}
	set, resources := dataset.New("scenes", "generated", items), Resources{Memory: memory.NewBudget(1 << 20)}
	got, _, err := WithMetrics(t.Context(), set, resources, plain, &calibrated)
	if err != nil || reads.Load() != 3 {
		t.Fatalf("%d reads, and the error %v", reads.Load(), err)
	}
	want, err := Programs(t.Context(), set, resources, plain, &calibrated)
	if err != nil || want[1].FalseAlarms == nil {
		t.Fatalf("got %+v and %v", want, err)
	}
	gotJSON, _ := json.Marshal(got)
	if wantJSON, err := json.Marshal(want); err != nil || string(gotJSON) != string(wantJSON) {
		t.Errorf("got %s, want %s; error: %v", gotJSON, wantJSON, err)
	}
}

func TestMaximumFTakesOneThresholdForTheSet(t *testing.T) {
	mask := ops.Mask{W: 4, H: 1, Runs: []ops.Run{{X0: 2, X1: 4}}}
	var sum total
	for _, values := range [][]float32{{0, 0.1, 0.2, 1}, {0, 0.8, 0.9, 1}} {
		m := ops.Map{W: 4, H: 1, Pix: values}
		if f := metric.MaxF(m, mask); f != 1 {
			t.Fatalf("%v alone scores %v", values, f)
		}
		part := groundTruth{Item: dataset.Item{Mask: mask}}.measure(m)
		sum.add(&part)
	}
	// At best one map is right, and the other finds half of the target and nothing else.
	if got, want := sum.means().MaxF, (1+1.3/1.6)/2; !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}
