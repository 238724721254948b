package stream_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/memory"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// redSquare returns a grey picture of 320 × 240 with a red square of 24 pixels.
func redSquare(corner image.Point) *ops.Image {
	im := ops.NewImage(320, 240)
	for i := range im.R {
		im.R[i], im.G[i], im.B[i] = 30000, 30000, 30000
		if image.Pt(i%im.W, i/im.W).Sub(corner).In(image.Rect(0, 0, 24, 24)) {
			im.R[i], im.G[i], im.B[i] = 60000, 0, 0
		}
	}
	return im
}

// squares returns photos that count how often they are read.
func squares(n int, loads *atomic.Int64) (photos []stream.Photo) {
	for i := range n {
		photos = append(photos, stream.Photo{
			Name: fmt.Sprint(i),
			Size: image.Pt(320, 240),
			Load: func() (*ops.Image, error) {
				loads.Add(1)
				return redSquare(image.Pt(40+30*i, 100)), nil
			},
		})
	}
	return photos
}

func published() *lang.Program { return examples.Library{}.Find("ADS_C14").Program }

func TestFixationsAreInThePhotosOwnPixels(t *testing.T) {
	s := must(stream.Compile(published()))
	a := must(s.Attend(t.Context(), stream.PhotoOf("square", redSquare(image.Pt(200, 60)))))
	first := a.Fixations(1, focus.Proto)[0]
	if near := image.Rect(200, 60, 224, 84).Inset(-12); !first.Pixel().In(near) || first.Saliency != 1 {
		t.Errorf("the first look is %+v", first)
	}
	if got := a.Map().Size(); got != image.Pt(320, 240) {
		t.Errorf("the map is %v", got)
	}
}

func TestAnRunnerGivesAStreamsBitsInAnyBudget(t *testing.T) {
	p := published()
	root := plan.Cells(must(plan.NewLowerer().Lower(p, p.Body)), plan.Photo())
	s := must(stream.Compile(p))
	for budget, wantLoads := range map[int64]int64{1 << 30: 3, 1: 6} {
		var loads atomic.Int64
		photos := squares(3, &loads)
		var want [][]float32
		for _, photo := range photos {
			want = append(want, must(s.Attend(t.Context(), photo)).Unstretched().Pix)
		}
		loads.Store(0)
		runner := stream.NewRunner(photos, stream.InputOf(p), memory.NewBudget(budget), false)
		var same atomic.Int64
		for range 2 {
			err := runner.Run(t.Context(), []*plan.Node{root}, func(_, photo, _ int, v plan.Value) {
				if slices.Equal(v.Pix, want[photo]) {
					same.Add(1)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if same.Load() != 6 || loads.Load() != wantLoads {
			t.Errorf("in %d bytes: %d of 6 maps agree, after %d loads; want %d",
				budget, same.Load(), loads.Load(), wantLoads)
		}
	}
}

func TestRunnersTogetherKeepToOneBudget(t *testing.T) {
	var loads atomic.Int64
	budget := memory.NewBudget(2 * ops.ImageBytes(image.Pt(320, 240))) // its cache has room for one
	run := func(a *stream.Runner) int64 {
		loads.Store(0)
		root := plan.Band("I_r", plan.Photo())
		if err := a.Run(t.Context(), []*plan.Node{root}, func(int, int, int, plan.Value) {}); err != nil {
			t.Fatal(err)
		}
		return loads.Load()
	}
	first := stream.NewRunner(squares(1, &loads), stream.Input{Size: lang.OwnSize}, budget, false)
	second := stream.NewRunner(squares(1, &loads), stream.Input{Size: lang.OwnSize}, budget, false)
	got := []int64{run(first), run(second), run(first), run(second)}
	first.Release()
	got = append(got, run(second), run(second))
	if want := []int64{1, 1, 0, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("the runs read %v photos, want %v", got, want)
	}
}

func TestEachGoesOnInOrderPastAnError(t *testing.T) {
	for _, budget := range []int64{1, 1 << 30} {
		var mu sync.Mutex
		held, mostHeld := 0, 0
		job := stream.Job[string]{Copies: 1}
		job.Do = func(_ context.Context, i int, photo stream.Photo) (string, error) {
			mu.Lock()
			defer mu.Unlock()
			held++
			mostHeld = max(mostHeld, held)
			if i == 2 {
				return "", errors.New("bad")
			}
			return photo.Name, nil
		}
		var got []string
		photos := slices.Values(squares(5, new(atomic.Int64)))
		for name, err := range stream.Each(t.Context(), memory.NewBudget(budget), photos, job) {
			if err != nil {
				name = err.Error()
			}
			got = append(got, name)
			mu.Lock()
			held--
			mu.Unlock()
		}
		if strings.Join(got, " ") != "0 1 bad 3 4" || budget == 1 && mostHeld != 1 {
			t.Errorf("in %d bytes: got %v, with %d held at once", budget, got, mostHeld)
		}
	}
}

func TestEachEndsWithTheContextsCause(t *testing.T) {
	cause := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	job := stream.Job[int]{Do: func(_ context.Context, i int, _ stream.Photo) (int, error) { return i, nil }}
	var errs []error
	for _, err := range stream.Each(ctx, memory.Default(), slices.Values(squares(9, new(atomic.Int64))), job) {
		errs = append(errs, err)
		cancel(cause)
	}
	if !slices.Equal(errs, []error{nil, cause}) {
		t.Errorf("got %v", errs)
	}
}

func TestAPhotoAndItsBandsNeverChange(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.png")
	write := func(x int) {
		if err := imagefile.Write(path, redSquare(image.Pt(x, 0))); err != nil {
			t.Fatal(err)
		}
	}
	write(0)
	var bands stream.Bands
	if err := bands.Add("depth", folder); err != nil {
		t.Fatal(err)
	}
	photo := bands.Attach(must(stream.Open(path)))
	held := must(photo.Read(t.Context(), lang.OwnSize))
	write(100)
	if im := must(held.Load()); im.G[0] != 0 {
		t.Error("a held image has changed")
	}
	_, photoErr := photo.Load()
	_, releasedErr := held.Released().Load()
	_, bandErr := photo.Band("depth")
	for _, err := range []error{photoErr, releasedErr, bandErr} {
		if err == nil || !strings.Contains(err.Error(), "a.png: the file has changed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestABlankMapNamesItsConstantBand(t *testing.T) {
	why := must(stream.WhyBlank(t.Context(), published(), stream.PhotoOf("black", ops.NewImage(32, 32))))
	if !strings.Contains(why, "I_m, which ADS_C14 uses, is constant in this image, which is grey") {
		t.Error(why)
	}
}
