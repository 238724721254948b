package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/ops/imagefile"
)

// startWorkbench returns the address that the command prints, and a function that kills it without warning.
func startWorkbench(t *testing.T, args ...string) (address string, kill func()) {
	cmd := exec.Command("dorsal", append([]string{"workbench", "--no-open"}, args...)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	kill = func() {
		cmd.Process.Kill()
		cmd.Wait()
	}
	t.Cleanup(kill)
	address, err = bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(address), kill
}

// smearFolder returns a folder with a generated photo under each name, whose seeds count from 0.
func smearFolder(t *testing.T, names ...string) string {
	folder := t.TempDir()
	for seed, name := range names {
		if err := imagefile.Write(filepath.Join(folder, name), sample.Smear(uint64(seed)).Paint()); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func outputOf(t *testing.T, folder string, command ...string) []byte {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = folder
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", command, err)
	}
	return out
}

// paintSmear paints across four white cells, and along the longest gap between them in four rows.
func (p tab) paintSmear(seed uint64) {
	cells := sample.Smear(seed).Mask
	p.press("1")
	for _, cell := range cells.Parts()[:4] {
		x, y := cell.Centroid()
		p.drag(x-10, y, x+10, y)
	}
	p.press("0")
	for _, r := range cells.Map().Dilated(9).Above(0.5).Complement().Runs {
		if r.Y%120 == 60 && r.X1-r.X0 > 100 {
			p.drag(float64(r.X0+1), float64(r.Y), float64(r.X1-1), float64(r.Y))
		}
	}
	p.awaitText("#save-status", "Labels saved")
}

// awaitRest waits until the search has ended or is paused, and the score and the outlines are those of its formula.
func (p tab) awaitRest() {
	p.Helper()
	p.await("body:has([data-phase=finished], [data-phase=paused]):has(#score:not(.stale)) #canvas[aria-busy=false]")
}

func TestWorkbenchFromStrokesToASavedProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the page's commands are run in sh")
	}
	browser := startBrowser(t)
	const hostile = `<img src=x onerror="alert(1)"> $(a).png`
	folder := smearFolder(t, "0.png", "1.png", hostile)
	address, _ := startWorkbench(t, folder)
	p := openTab(t, browser, address)
	p.awaitText("#hint", "Paint a stroke")
	p.awaitText(".frame:last-child", hostile)

	p.paintSmear(0)
	p.press("j")
	p.awaitText("#photo-name", "1.png")
	p.paintSmear(1)
	p.awaitText("#status", "Learnt from 2 labelled photos")
	p.awaitRest()
	p.press("u")
	p.awaitText("#photo-name", hostile)

	x, y := sample.Smear(2).Mask.Parts()[0].Centroid()
	p.pointAt(p.onScreen(x, y))
	p.awaitText("#sums h3", "+")
	p.pointAt(p.middleOf("#sums h3"))
	p.awaitText("#caption", "chance")
	if c := p.colourAt(x, y); c[0] < 2*c[2] {
		t.Errorf("the chance at a cell is drawn as %v, and not orange", c)
	}

	p.click("#tab-finish")
	p.click("#save")
	p.awaitText("#saved-score", "Dice")
	var scores struct{ Programs []struct{ Dice float64 } }
	printed := outputOf(t, folder, "dorsal", "score", "outliner.dorsal", ".", "--json")
	if err := json.Unmarshal(printed, &scores); err != nil {
		t.Fatal(err)
	}
	dice := scores.Programs[0].Dice
	if shown := p.text("#saved-score"); dice < 0.95 || !strings.Contains(shown, fmt.Sprintf("Dice of %.3f", dice)) {
		t.Errorf("the command's Dice is %.3f, and the page says: %s", dice, shown)
	}

	p.click("#run")
	p.awaitText("#run-status", "Done")
	p.click("#result-rows tr:first-child")
	p.awaitText("#photo-name", "0.png")
	served := evaluate[string](p, `fetch(document.querySelector("#tables a").href).then(r => r.text())`)
	table := filepath.Join(folder, dataset.ResultsFolder, "outliner", "measurements.csv")
	if err := os.Remove(table); err != nil {
		t.Fatal(err)
	}
	outputOf(t, t.TempDir(), "sh", "-ec", p.text("#commands"))
	written, err := os.ReadFile(table)
	if err != nil || string(written) != served || !strings.Contains(served, "1.png") {
		t.Errorf("the page measured\n%s\nand its commands\n%s%v", served, written, err)
	}
	evolved, _ := os.ReadFile(filepath.Join(folder, "outliner-2.dorsal"))
	if !strings.Contains(string(evolved), ":class") {
		t.Errorf("evolve with no flags gave no outliner:\n%s", evolved)
	}
}

func TestWorkbenchLosesNoLabel(t *testing.T) {
	browser := startBrowser(t)
	folder := smearFolder(t, "0.png")
	obstacle := filepath.Join(folder, dataset.PaintedFolder)
	if err := os.WriteFile(obstacle, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	address, kill := startWorkbench(t, folder)
	p := openTab(t, browser, address)
	bare := p.colourAt(100, 100)
	p.press("r")
	p.drag(80, 80, 120, 120)
	p.awaitText(".banner", "not saved")
	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	p.click("#banners button")
	p.await("#undo:not(:disabled)")
	p.await("[data-mark=labelled]")
	painted := p.colourAt(100, 100)
	if painted == bare {
		t.Fatal("the box is not drawn")
	}

	second := openTab(t, browser, address)
	if got := second.colourAt(100, 100); got != painted {
		t.Errorf("a second tab shows %v, and the first %v", got, painted)
	}
	second.press("z", chromedp.ModifierCtrl)
	second.awaitText("#tally", "0 labelled")
	second.press("y", chromedp.ModifierCtrl)
	second.awaitText("#tally", "1 labelled")

	// By the keyboard alone: a stroke of background from the middle of the photo, to its right.
	second.press("0b" + kb.Escape + kb.Enter + strings.Repeat(kb.ArrowRight, 8) + kb.Enter)
	second.await(".term")
	kill()
	second.awaitText(".banner", "has stopped")

	address, _ = startWorkbench(t, folder)
	second.open(address)
	second.await(".term")
	second.press("o")
	if got := second.colourAt(100, 100); got != painted {
		t.Errorf("after a kill it shows %v, and before it %v", got, painted)
	}
}

func TestWorkbenchScriptAndPrompt(t *testing.T) {
	browser := startBrowser(t)
	address, _ := startWorkbench(t)
	p := openTab(t, browser, address)
	p.awaitText("#hint", "violet")

	p.click("#tab-script")
	p.click("#script")
	p.press(`(ads a :sets extended (EFI_a :class "a" (chance (+ -5 (* 9 (ramp I_c 0 0.1)) I_q))))`)
	p.awaitText("#script-fault", "Line 1")
	if marked := p.text(".fault"); marked != "I_q" {
		t.Errorf("the fault is marked at %q", marked)
	}
	p.press(strings.Repeat(kb.ArrowLeft, 4) + kb.Backspace + "g")
	p.await("#script-problem[hidden]")
	p.click("#tab-formula")
	p.awaitText(".term", "cyan is high")
	x, y := sample.Smear(1).Mask.Parts()[0].Centroid()
	outlined := p.colourAt(x, y)
	p.click("#term-0")
	p.await(".term.off")
	p.pointAt(0, 0)
	p.await("#caption[hidden]")
	if p.colourAt(x, y) == outlined {
		t.Error("the outlines are the same without the term")
	}

	p.click("#tab-prompt")
	p.press("(complem" + kb.Tab)
	p.until(query("#entry") + `.value === "(complement"`)
	p.press(" (* 0 I_r))" + kb.Enter)
	p.awaitText("#log", "map 640 × 480")
	p.await("#key:not([hidden])")
	p.pointAt(p.onScreen(10, 10))
	p.awaitText("#value", "1")
	p.press(`(print "<b>text</b>")` + kb.Enter)
	p.awaitText("#log pre:last-child:not(.echo)", "<b>text</b>")
}
