//go:build unix

package repl

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/internal/data/sample"
	"dorsal/internal/render/draw"
	"dorsal/ops"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
)

// A job is one piece of work, from files to files, as each way in asks for it. A way may lack it.
type job struct {
	name, command, script string // a comma parts the command's arguments
	api                   func(b *testing.B) error
}

// BenchmarkWays times the same jobs as commands, as scripts, in a running REPL that draws for kitty, and from Go.
func BenchmarkWays(b *testing.B) {
	program, folder := build(b)
	b.Chdir(folder)
	runProcess(b, program, "evolve", "sample", "-o", "finder.dorsal")
	runProcess(b, program, "evolve", "smears", "--fitness", "outline", "-o", "outliner.dorsal")
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			must(b, imagefile.Write("in.jpg", grainy(sample.Scene(7).Paint().Resize(size.X, size.Y))))
			must(b, imagefile.Write("slide.jpg", grainy(tiled(sample.Smear(7).Paint(), size))))
			timeWays(b, program, photoJobs())
		})
	}
	for _, photos := range []int{5, 45, 450} {
		b.Run(fmt.Sprint(photos, "photos"), func(b *testing.B) {
			writeSet(b, "set", photos, sample.Scene)
			writeSet(b, "slides", photos, sample.Smear)
			timeWays(b, program, setJobs())
		})
	}
	b.Run("program", func(b *testing.B) { timeWays(b, program, programJobs()) })
	b.Run("30runs", func(b *testing.B) {
		runProcess(b, program, strings.Fields("experiment sample --holdout 0.5 --recipe paper --runs 30 --generations 2 -o study")...)
		timeWays(b, program, []job{{"report", "report,study", `(report "study")`, nil}})
	})
	b.Run("10000programs", func(b *testing.B) {
		var script strings.Builder
		for i := range 10_000 {
			const trees = "(EVO_O (D_x (+ I_r (G1 I_m)))) (EVO_C (- I_y (sq I_s))) (EFI (+ CM_O (G2 CM_C)))"
			fmt.Fprintf(&script, "(ads p%d %s)\n", i, trees)
		}
		must(b, os.WriteFile("many.dorsal", []byte(script.String()), 0o666))
		open := func(*testing.B) error { _, err := eval.Open("many.dorsal:p5000"); return err }
		timeWays(b, program, []job{
			{"load", "export,many.dorsal:p5000", `(load "many.dorsal:p5000")`, open},
			{name: "fmt", command: "fmt,many.dorsal"},
		})
	})
}

func photoJobs() []job {
	return []job{
		{"filter", "eval,(G2 (D_x I_m)),in.jpg,-o,out.npy", `(use "in.jpg") (save (G2 (D_x I_m)) "out.npy")`, nil},
		{"EQ", "eval,(EQ I_v),in.jpg,-o,out.png", `(use "in.jpg") (save (EQ I_v) "out.png")`, nil},
		{"stentiford", "eval,(stentiford),in.jpg", `(use "in.jpg") (stentiford)`, nil},
		{"attend", "attend,ADS_C14,in.jpg,-n,20", `(attend ADS_C14 "in.jpg" :n 20)`, attendFromGo},
		{"overlay-png", "attend,ADS_C14,in.jpg,-o,out.png", `(save (attend ADS_C14 "in.jpg") "out.png")`, nil},
		{"overlay-jpg", "attend,ADS_C14,in.jpg,-o,out.jpg", `(save (attend ADS_C14 "in.jpg") "out.jpg")`, nil},
		{"explain", "explain,ADS_C14,in.jpg,-o,out.png", `(save (explain ADS_C14 "in.jpg") "out.png")`, nil},
		{"detect", "attend,finder.dorsal,in.jpg,--all", `(detect (load "finder.dorsal") "in.jpg")`, detectFromGo},
		{"points", "explain,finder.dorsal,in.jpg,-o,out.png", `(save (explain (load "finder.dorsal") "in.jpg") "out.png")`, nil},
		{"measure", "outline,outliner.dorsal,slide.jpg,--format,csv", `(save (measure ` + outlined + `) "out.csv")`, outlineFromGo},
		{"outlines", "outline,outliner.dorsal,slide.jpg,-o,out.jpg", `(save ` + outlined + ` "out.jpg")`, nil},
		{"rules", "explain,outliner.dorsal,slide.jpg,-o,out.png", `(save (explain (load "outliner.dorsal") "slide.jpg") "out.png")`, nil},
		{name: "polygons", command: "outline,outliner.dorsal,slide.jpg,--format,coco"},
		{name: "masks", command: "outline,outliner.dorsal,slide.jpg,--classes,out.png,--objects,objects.png"},
	}
}

const outlined = `(outline (load "outliner.dorsal") "slide.jpg")`

func setJobs() []job {
	return []job{
		{"labels", "inspect,set", `(dataset "set")`, nil},
		{"sheet", "inspect,set,-o,out.png", `(save (inspect (dataset "set")) "out.png")`, nil},
		{"attend", "attend,ADS_C14,set/images", `(for (f "set/images") (attend ADS_C14 f))`, nil},
		{"score", "score,ADS_C14,set", `(score ADS_C14 (dataset "set"))`, nil},
		{"metrics", "score,ADS_C14,set,--metrics", `(score ADS_C14 (dataset "set") :metrics yes)`, nil},
		{"evolve", "evolve,set,--recipe,paper", `(evolve (dataset "set") :recipe paper)`, nil},
		{"finder", "evolve,set", `(evolve (dataset "set"))`, nil},
		{"fit", "fit,finder.dorsal,set", `(fit (load "finder.dorsal") (dataset "set"))`, nil},
		{"prune", "simplify,ADS_TS22,set", `(simplify ADS_TS22 (dataset "set"))`, nil},
		{"ablate", "ablate,finder.dorsal,set", `(ablate (load "finder.dorsal") (dataset "set"))`, nil},
		{"outliner", "evolve,slides,--fitness,outline", `(evolve (dataset "slides") :fitness outline)`, nil},
		{"outline", "outline,outliner.dorsal,slides/images", `(def p (load "outliner.dorsal")) (for (f "slides/images") (measure (outline p f)))`, nil},
		{"dice", "score,outliner.dorsal,slides", `(score (load "outliner.dorsal") (dataset "slides"))`, nil},
		{"refit", "fit,outliner.dorsal,slides", `(fit (load "outliner.dorsal") (dataset "slides"))`, nil},
	}
}

func programJobs() []job {
	return []job{
		{"simplify", "simplify,ADS_TS22", `(simplify ADS_TS22)`, nil},
		{"python", "export,outliner.dorsal,-o,out.py", `(save (load "outliner.dorsal") "out.py")`, nil},
		{name: "onnx", command: "export,outliner.dorsal,--shape,1920x1080,-o,out.onnx"},
	}
}

func attendFromGo(b *testing.B) error {
	detector, photo := open(b, "ADS_C14", "in.jpg")
	attention, err := detector.Attend(b.Context(), photo)
	if err == nil {
		attention.Fixations(20, focus.Proto)
	}
	return err
}

func detectFromGo(b *testing.B) error {
	detector, photo := open(b, "finder.dorsal", "in.jpg")
	attention, err := detector.Attend(b.Context(), photo)
	if err == nil {
		_, err = attention.Targets(nil)
	}
	return err
}

func outlineFromGo(b *testing.B) error {
	detector, photo := open(b, "outliner.dorsal", "slide.jpg")
	_, err := detector.Outline(b.Context(), photo)
	return err
}

func open(b *testing.B, program, file string) (*eval.Detector, *ops.Image) {
	detector, err := eval.Open(program)
	must(b, err)
	photo, err := imagefile.Read(file)
	must(b, err)
	return detector, photo
}

func timeWays(b *testing.B, program string, jobs []job) {
	for _, j := range jobs {
		b.Run(j.name+"/command", func(b *testing.B) { timeProcess(b, program, strings.Split(j.command, ",")...) })
		if j.script != "" {
			must(b, os.WriteFile("job.dorsal", []byte(j.script), 0o666))
			b.Run(j.name+"/script", func(b *testing.B) { timeProcess(b, program, "run", "job.dorsal") })
			b.Run(j.name+"/REPL", func(b *testing.B) { timeEntry(b, program, j.script) })
		}
		if j.api != nil {
			b.Run(j.name+"/Go", func(b *testing.B) {
				for b.Loop() {
					must(b, j.api(b))
				}
			})
		}
	}
}

func timeProcess(b *testing.B, program string, args ...string) {
	for b.Loop() {
		runProcess(b, program, args...)
	}
}

func runProcess(b *testing.B, program string, args ...string) {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
}

func timeEntry(b *testing.B, program, entry string) {
	c := start(b, program, filepath.Dir(program), "DORSAL_PICTURES=kitty")
	c.ready()
	for b.Loop() {
		c.press(entry+" (/ 12345 10000)\r", "1.2345") // which no error lets run
		c.ready()
	}
	c.quit()
}

// grainy adds a camera's noise, without which files are too quick to read and write.
func grainy(im *ops.Image) *ops.Image {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, plane := range im.Planes() {
		for i, level := range plane {
			plane[i] = level - level/32 + uint16(rng.IntN(2048))
		}
	}
	return im
}

// tiled repeats an image to fill a size, so that a larger photo holds more objects and not larger ones.
func tiled(tile *ops.Image, size image.Point) *ops.Image {
	im := ops.NewImage(size.X, size.Y)
	for c, plane := range im.Planes() {
		levels := tile.Planes()[c]
		for i := range plane {
			plane[i] = levels[i/im.W%tile.H*tile.W+i%im.W%tile.W]
		}
	}
	return im
}

func writeSet(b *testing.B, folder string, count int, generate func(seed uint64) sample.Picture) {
	must(b, os.MkdirAll(folder+"/images", 0o777))
	must(b, os.MkdirAll(folder+"/masks", 0o777))
	for i := range count {
		picture := generate(uint64(1000 + i))
		must(b, imagefile.Write(fmt.Sprint(folder, "/images/", i, ".jpg"), grainy(picture.Paint())))
		must(b, imagefile.Write(fmt.Sprint(folder, "/masks/", i, ".png"), draw.Grey(picture.Mask.Map())))
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
