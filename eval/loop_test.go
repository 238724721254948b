package eval_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/ops"
	"dorsal/ops/imagefile"
	"dorsal/parser"
)

// amongPhotos moves to a folder that holds photos/1.png and so on, each with its number as its red in 255ths.
func amongPhotos(t *testing.T, count, side int) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("photos", 0o777); err != nil {
		t.Fatal(err)
	}
	for n := 1; n <= count; n++ {
		im := ops.NewImage(side, side)
		im.R[0] = uint16(257 * n)
		if err := imagefile.Write(fmt.Sprintf("photos/%d.png", n), im); err != nil {
			t.Fatal(err)
		}
	}
}

func TestALoopReadsEachPhotoAsItIsThen(t *testing.T) {
	const red = "(* 255 (highest I_r))"
	for script, want := range map[string]string{
		`(for (f "photos") (use f) RED)`:                                                 "(list 1 2 3 4 5)",
		`(for (im (images "photos")) (use im) (use im) RED)`:                             "(list 1 2 3 4 5)",
		`(for (f "photos") (use "photos/2.png") RED)`:                                    "(list 2 2 2 2 2)",
		`(for (f (list "photos/4.png" "none" "photos/3.png")) (use "photos/4.png") RED)`: "(list 4 4 4)",
		`(for (f (list "photos/1.png" "photos/3.png"))
		 (for (g (list "a" "b")) (use f) RED))`: "(list (list 1 1) (list 3 3))",
		`(save (image "photos/1.png") "x.png")
		 (for (f (list "photos/2.png" "x.png")) (use f)
		 (let ((r RED)) (save (image "photos/5.png") "x.png") r))`: "(list 2 5)",
	} {
		for _, budget := range []int64{400, 1 << 30} {
			amongPhotos(t, 5, 4)
			var printed strings.Builder
			s := builtin.NewSession(&printed, io.Discard)
			s.Memory = memory.NewBudget(budget)
			file, err := parser.Parse("test", strings.ReplaceAll(script, "RED", red))
			if err == nil {
				err = s.RunScript(t.Context(), file)
			}
			if got := fmt.Sprint(printed.String(), err); !strings.Contains(got, want) {
				t.Errorf("%s\ngives %s, want %s", script, got, want)
			}
		}
	}
}

func TestALoopNoticesThatALabelledPhotoHasChangedSize(t *testing.T) {
	amongPhotos(t, 2, 4)
	if err := os.CopyFS("set/masks", os.DirFS("photos")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename("photos", "set/images"); err != nil {
		t.Fatal(err)
	}
	in := onRamp(t)
	lastOf(t, in, `(def data (dataset "set"))`)
	file, err := parser.Parse("test", "(for (im (images data)) (use im))")
	if err == nil {
		err = imagefile.Write("set/images/2.png", ops.NewImage(9, 9))
	}
	if err == nil {
		err = in.Run(t.Context(), file, func(eval.Value) error { return nil })
	}
	if err == nil || !strings.Contains(err.Error(), "2.png: the file has changed") {
		t.Errorf("got %v", err)
	}
}

func TestALoopRefusesToCollectMoreThanTheBudget(t *testing.T) {
	for _, value := range []string{
		"(resize I_r 500 500)", "(image :size 500)", "(heat (resize I_r 500 500))",
		"(attend ADS_C14 (image :size 500))", "(known-good (image :size 500))", "(explain ADS_C14)", "(scenes 100)",
	} {
		in := onRamp(t)
		in.Memory = memory.NewBudget(4 << 20)
		got := failure(t, in, "(for (i (range 1 1000)) (list "+value+"))")
		if !strings.Contains(got, "this loop's results would take more than the memory budget of 4MiB") {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func TestAnImageNeverChanges(t *testing.T) {
	const red = "(* 255 (highest I_r))"
	amongPhotos(t, 3, 4)
	in := onRamp(t)
	lastOf(t, in, `
		(def one (image "photos/1.png"))
		(def listed (images "photos"))
		(def looped (for (f "photos") (image f)))
		(def paths (for (f "photos") (attend ADS_C14 f)))
		(def shared (list one)) (for (i (range 1 2)) shared)
		(save (image "photos/3.png") "photos/1.png")`)
	for _, script := range []string{"(use one)", "(use (nth shared 1))"} {
		if got := lastOf(t, in, script+red); math.Round(float64(got.(eval.Number))) != 1 {
			t.Errorf("%s: its red is now %v", script, got)
		}
	}
	for _, script := range []string{"(use (nth listed 1))", "(use (nth looped 1))", `(save (nth paths 1) "p.png")`} {
		if got := failure(t, in, script); !strings.Contains(got, "1.png: the file has changed") {
			t.Errorf("%s: got %v", script, got)
		}
	}
}

func TestALoopLosesNoFile(t *testing.T) {
	const input, twice = "it is an input", "it has been written for"
	for script, want := range map[string]string{
		`(for (f "photos") (use f) (save I_r (str "photos/" (+ 1 (number (name f))) ".png")))`: input,
		`(for (f (files "photos")) (save I_r f))`:                                              input,
		`(for (f (list "photos/1.png" "photos/2.png")) (use f) (save I_r "photos/2.png"))`:     input,
		`(for (f "photos") (use f) (save I_r f :force yes))`:                                   "<nil>",
		`(for (f "photos") (use f) (save I_r "latest.png"))`:                                   "<nil>",
		`(for (f (list "photos/1.png" "photos/2.png")) (save I_r f))`:                          "<nil>",

		`(save I_r "photos/1.jpg") (for (f "photos") (use f) (save I_r (str "out/" (name f) ".png")))`: twice,
	} {
		amongPhotos(t, 2, 4)
		guardInputs(t)
		if got := failure(t, onRamp(t), script); !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s, want %s", script, got, want)
		}
		fileio.Guard(false)
	}
}

func TestALoopsResultsHoldNoPhotos(t *testing.T) {
	const photos, side = 8, 600
	amongPhotos(t, photos, side)
	in := onRamp(t)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	paths := lastOf(t, in, `(for (f "photos") (use f) (list (attend ADS_C14 f) (attend itti-max)))`).(eval.List)
	photo := int64(6 * side * side)
	if grown := heap() - before; grown > 3*photo {
		t.Errorf("%d scan paths hold %d bytes, and a photo has %d", 2*photos, grown, photo)
	}
	in.Define("third", paths[2].(eval.List)[0])
	lastOf(t, in, `(save third "kept.png") (save (attend ADS_C14 "photos/3.png") "fresh.png")`)
	kept, _ := os.ReadFile("kept.png")
	if fresh, err := os.ReadFile("fresh.png"); err != nil || string(kept) != string(fresh) {
		t.Errorf("a kept path is drawn differently; error: %v", err)
	}
}
