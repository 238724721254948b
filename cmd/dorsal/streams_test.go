package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"dorsal/ops/imagefile"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A disk is all that the generated frames show, on grey.
type disk struct {
	centre image.Point
	colour color.RGBA
}

// paintDisks returns a picture of one grey with disks on it, and up to so many levels of noise.
func paintDisks(ground uint8, noise int, random *rand.Rand, disks ...disk) image.Image {
	const radius = 9
	picture := image.NewRGBA(image.Rect(0, 0, 320, 240))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			c := color.RGBA{ground, ground, ground, 255}
			for _, d := range disks {
				if off := d.centre.Sub(image.Pt(x, y)); off.X*off.X+off.Y*off.Y <= radius*radius {
					c = d.colour
				}
			}
			grain := uint8(random.IntN(noise + 1))
			picture.SetRGBA(x, y, color.RGBA{c.R + grain, c.G + grain, c.B + grain, 255})
		}
	}
	return picture
}

// A painter writes generated frames and masks beneath a folder.
type painter struct {
	folder string
	check  func(error)
	random *rand.Rand
}

func newPainter(folder string, check func(error)) painter {
	return painter{folder, check, rand.New(rand.NewPCG(1, 1))}
}

func (p painter) write(file string, picture image.Image) {
	file = filepath.Join(p.folder, file)
	p.check(os.MkdirAll(filepath.Dir(file), 0o777))
	p.check(imagefile.Write(file, picture))
}

func (p painter) mask(file string, disks ...disk) {
	for i := range disks {
		disks[i].colour = color.RGBA{255, 255, 255, 255}
	}
	p.write(file, paintDisks(0, 0, p.random, disks...))
}

func stain(redness int) disk {
	return disk{image.Pt(200, 100), color.RGBA{uint8(120 + redness), 120, 120, 255}}
}

// belt writes three frames, of which the second has a stain, and parts whose stains are faults if they are strong.
func (p painter) belt() {
	for frame, redness := range []int{0, 100, 0} {
		p.write(fmt.Sprintf("belt/%d.png", frame), paintDisks(120, 0, p.random, stain(redness)))
	}
	parts := map[string][]int{
		"faulty": {0, 34, 42, 50, 60, 70, 80, 90, 100, 110},
		"good":   {0, 0, 10, 20, 32, 36, 38, 46},
	}
	for kind, stains := range parts {
		for i, redness := range stains {
			name := fmt.Sprintf("%s-%d.png", kind, i)
			p.write("parts/images/"+name, paintDisks(120, 0, p.random, stain(redness)))
			if kind == "faulty" {
				p.mask("parts/masks/"+name, stain(redness))
			} else {
				p.mask("parts/masks/" + name)
			}
		}
	}
}

// twins writes clips of two frames, in which one of six like disks moves. Only the second frame is labelled.
func (p painter) twins(folder string, clips int) {
	for clip := range clips {
		var disks []disk
		for _, place := range p.random.Perm(12)[:6] {
			centre := image.Pt(28+place%4*80+p.random.IntN(24), 28+place/4*80+p.random.IntN(24))
			disks = append(disks, disk{centre, color.RGBA{200, 60, 40, 255}})
		}
		name := func(frame int) string { return fmt.Sprintf("%s%d-%d.png", folder, clip, frame) }
		p.write("frames/"+name(0), paintDisks(120, 8, p.random, disks...))
		steps := []image.Point{{5, 0}, {-4, 3}, {0, -6}, {3, 3}}
		disks[0].centre = disks[0].centre.Add(steps[clip%len(steps)])
		moved := paintDisks(120, 8, p.random, disks...)
		p.write("frames/"+name(1), moved)
		p.write(folder+"/images/"+name(1), moved)
		p.mask(folder+"/masks/"+name(1), disks[0])
	}
}

func writeBelt(l scriptLine) { newPainter(l.MkAbs(l.args[0]), l.Check).belt() }

func joinFiles(l scriptLine) {
	var joined string
	for _, file := range l.args[1:] {
		name, isHalf := strings.CutPrefix(file, "half:")
		content := l.ReadFile(name)
		if isHalf {
			content = content[:len(content)/2]
		}
		joined += content
	}
	l.Check(os.WriteFile(l.MkAbs(l.args[0]), []byte(joined), 0o666))
}

func output(t *testing.T, stdin []byte, line string) []byte {
	t.Helper()
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin = bytes.NewReader(stdin)
	var log bytes.Buffer
	cmd.Stderr = &log
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &log)
	}
	return printed
}

func needFFmpeg(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
}

func TestEvolutionFindsTheMovingTwin(t *testing.T) {
	t.Chdir(t.TempDir())
	p := newPainter(".", func(err error) { must(t, err) })
	p.twins("train", 12)
	p.twins("test", 20)
	firstLooks := func(flags string) float64 {
		var run struct {
			Test struct {
				FirstHitRate float64 `json:"first_hit_rate"`
			}
		}
		const evolve = "dorsal evolve train --test test --seed 1 --size 320 --generations 2 --json "
		must(t, json.Unmarshal(output(t, nil, evolve+flags), &run))
		return run.Test.FirstHitRate
	}
	still, moving := firstLooks("-o still.dorsal"), firstLooks("--band I_motion=frames -o moving.dorsal")
	t.Logf("the first look is right in %.2f without motion, and in %.2f with it", still, moving)
	if !(still <= 0.5 && moving >= 0.95) {
		t.Fail()
	}

	// A stream gives the program the same band as the folder did.
	first, _ := os.ReadFile("frames/test0-0.png")
	second, _ := os.ReadFile("frames/test0-1.png")
	answers := output(t, append(first, second...), "dorsal attend moving.dorsal - --json")
	_, inStream, _ := bytes.Cut(answers, []byte("\n"))
	inFolder := output(t, nil, "dorsal attend moving.dorsal frames/test0-1.png --band I_motion=frames --json")
	fixations := regexp.MustCompile(`"fixations":.*`)
	if got, want := fixations.Find(inStream), fixations.Find(inFolder); want == nil || !bytes.Equal(got, want) {
		t.Errorf("the stream gives %s, and the folder %s", inStream, inFolder)
	}
}

func TestCtrlCEndsASilentStreamAndKeepsItsOutputs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	needFFmpeg(t)
	t.Chdir(t.TempDir())
	cmd := exec.Command("dorsal", "attend", "ADS_C14", "-", "--json", "-o", "marked.mkv")
	camera, err := cmd.StdinPipe()
	must(t, err)
	answers, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	lines := bufio.NewReader(answers)
	for frame := range 3 {
		must(t, imagefile.EncodeJPEG(camera, paintDisks(120, 0, rand.New(rand.NewPCG(1, 1)), stain(100)), 90))
		if line, _ := lines.ReadString('\n'); !strings.Contains(line, fmt.Sprintf(`"frame":%d,`, frame)) {
			t.Fatalf("frame %d is answered with %q", frame, line)
		}
	}
	must(t, cmd.Process.Signal(os.Interrupt))
	err = cmd.Wait()
	if cmd.ProcessState.ExitCode() != interrupted {
		t.Fatalf("it ends with %v", err)
	}
	if kept := bytes.Count(output(t, nil, "dorsal attend ADS_C14 marked.mkv --json"), []byte("\n")); kept != 3 {
		t.Errorf("the video has %d frames", kept)
	}
}
