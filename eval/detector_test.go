package eval_test

import (
	"context"
	"errors"
	"image"
	"io"
	"slices"
	"sync"
	"testing"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/ops/focus"
	"dorsal/parser"
)

func open(t *testing.T, ref string) *eval.Detector {
	t.Helper()
	detector, err := eval.Open(ref)
	if err != nil {
		t.Fatal(err)
	}
	return detector
}

func TestDetectorIsSafeForConcurrentUse(t *testing.T) {
	shared := open(t, "ADS_C9")
	var users sync.WaitGroup
	for i := range 6 {
		picture := redSquare(image.Pt(100+40*i, 200)).SubImage(image.Rect(0, 0, 640-50*i, 480))
		want, err := open(t, "ADS_C9").Attend(t.Context(), picture)
		if err != nil {
			t.Fatal(err)
		}
		users.Go(func() {
			for range 4 {
				got, err := shared.Attend(t.Context(), picture)
				if err != nil || !slices.Equal(got.Saliency.Pix, want.Saliency.Pix) {
					t.Errorf("picture %d has another map when the detector is shared; error: %v", i, err)
				}
			}
		})
	}
	users.Wait()
}

func TestPlacesCountFromTheCorner(t *testing.T) {
	centre, crop := image.Pt(408, 200), image.Rect(300, 100, 620, 340)
	a, err := open(t, "ADS_T3").Attend(t.Context(), redSquare(centre).SubImage(crop))
	if err != nil {
		t.Fatal(err)
	}
	if box := a.Fixations(1, focus.Proto)[0].Box; !centre.Sub(crop.Min).In(box) {
		t.Errorf("the first focus is %v", box)
	}
}

func TestDetectorRefusesAnEmptyImage(t *testing.T) {
	if _, err := open(t, "ADS_T3").Attend(t.Context(), image.NewGray(image.Rectangle{})); err == nil {
		t.Error("no error")
	}
}

// A writerFunc is a function as an [io.Writer].
type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestALoopStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	lines := 0
	out := writerFunc(func(p []byte) (int, error) {
		lines++
		cancel()
		return len(p), nil
	})
	s := builtin.NewSession(out, io.Discard)
	file, _ := parser.Parse("test", "(for (i (range 1 100)) (print i))")
	if err := s.RunScript(ctx, file); !errors.Is(err, context.Canceled) || lines != 1 {
		t.Errorf("%d lines, and the error %v", lines, err)
	}
}

func TestSplitRef(t *testing.T) {
	for ref, want := range map[string][2]string{
		"a.dorsal":         {"a.dorsal", ""},
		"a.dorsal:best":    {"a.dorsal", "best"},
		`C:\a.dorsal`:      {`C:\a.dorsal`, ""},
		`C:\a.dorsal:best`: {`C:\a.dorsal`, "best"},
		"10:30/a.dorsal":   {"10:30/a.dorsal", ""},
	} {
		if path, name := eval.SplitRef(ref); [2]string{path, name} != want {
			t.Errorf("%s gives %q and %q", ref, path, name)
		}
	}
}
