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
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			must(b, imagefile.Write("in.jpg", grainy(sample.Scene(7).Paint().Resize(size.X, size.Y))))
			timeWays(b, program, photoJobs())
		})
	}
	for _, photos := range []int{5, 45, 450} {
		b.Run(fmt.Sprint(photos, "photos"), func(b *testing.B) {
			writeScenes(b, photos)
			timeWays(b, program, setJobs())
		})
	}
	b.Run("30runs", func(b *testing.B) {
		args := strings.Fields("experiment sample --holdout 0.5 --recipe paper --runs 30 --generations 2 -o study")
		if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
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
	}
}

func setJobs() []job {
	return []job{
		{"labels", "inspect,set", `(dataset "set")`, nil},
		{"sheet", "inspect,set,-o,out.png", `(save (inspect (dataset "set")) "out.png")`, nil},
		{"attend", "attend,ADS_C14,set/images", `(for (f "set/images") (attend ADS_C14 f))`, nil},
		{"score", "score,ADS_C14,set", `(score ADS_C14 (dataset "set"))`, nil},
		{"metrics", "score,ADS_C14,set,--metrics", `(score ADS_C14 (dataset "set") :metrics yes)`, nil},
		{"evolve", "evolve,set,--recipe,paper", `(evolve (dataset "set") :recipe paper)`, nil},
	}
}

func attendFromGo(b *testing.B) error {
	detector, err := eval.Open("ADS_C14")
	must(b, err)
	photo, err := imagefile.Read("in.jpg")
	must(b, err)
	attention, err := detector.Attend(b.Context(), photo)
	if err == nil {
		attention.Fixations(20, focus.Proto)
	}
	return err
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
		if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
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

func writeScenes(b *testing.B, count int) {
	must(b, os.MkdirAll("set/images", 0o777))
	must(b, os.MkdirAll("set/masks", 0o777))
	for i := range count {
		scene := sample.Scene(uint64(1000 + i))
		must(b, imagefile.Write(fmt.Sprint("set/images/", i, ".jpg"), grainy(scene.Paint())))
		must(b, imagefile.Write(fmt.Sprint("set/masks/", i, ".png"), draw.Grey(scene.Mask.Map())))
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
