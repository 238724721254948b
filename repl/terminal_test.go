//go:build unix

package repl

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"

	"dorsal/internal/app/builtin"
	"dorsal/internal/data/sample"
	"dorsal/internal/render/terminal"
	"dorsal/ops/imagefile"
)

// TestMain lets the test program stand in for dorsal.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_REPL") == "" {
		os.Exit(m.Run())
	}
	s := builtin.NewSession(os.Stdout, os.Stderr)
	s.Display = terminal.Detect(os.Stdin, os.Stdout)
	s.Columns = func() int { return 120 }
	if err := Run(context.Background(), s, "test"); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// A ptyClient is a terminal with a REPL in it.
type ptyClient struct {
	testing.TB
	*exec.Cmd
	pty    *os.File
	output chan string
	unread string
}

// start runs a program with a folder for its home and its working directory.
func start(tb testing.TB, program, folder string, env ...string) *ptyClient {
	c := &ptyClient{TB: tb, Cmd: exec.CommandContext(tb.Context(), program), output: make(chan string, 1<<12)}
	c.Cmd.Dir = folder
	c.Env = append([]string{"BE_THE_REPL=1", "HOME=" + folder, "TERM=xterm-256color", "COLORTERM=truecolor"}, env...)
	var err error
	if c.pty, err = pty.StartWithSize(c.Cmd, &pty.Winsize{Rows: 50, Cols: 120, X: 1200, Y: 1000}); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { c.pty.Close() })
	go func() {
		defer close(c.output)
		chunk := make([]byte, 1<<16)
		for n, _ := c.pty.Read(chunk); n > 0; n, _ = c.pty.Read(chunk) {
			c.output <- string(chunk[:n])
		}
	}()
	return c
}

func startREPL(t *testing.T, folder string, env ...string) *ptyClient {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return start(t, program, folder, env...)
}

func (c *ptyClient) send(keys string) {
	if _, err := c.pty.WriteString(keys); err != nil {
		c.Fatal(err)
	}
}

// await returns the output up to some text.
func (c *ptyClient) await(want string) string {
	c.Helper()
	var seen strings.Builder
	for patience := time.After(time.Minute); ; {
		if before, after, found := strings.Cut(c.unread, want); found {
			c.unread = after
			return seen.String() + before
		}
		safe := max(0, len(c.unread)-len(want))
		seen.WriteString(c.unread[:safe])
		select {
		case chunk, open := <-c.output:
			c.unread = c.unread[safe:] + chunk
			if open {
				continue
			}
		case <-patience:
		}
		c.Fatalf("%q never came, after\n%s", want, ansi.Strip(seen.String()+c.unread))
	}
}

// ready waits for the editor to begin an entry, and returns what came before.
func (c *ptyClient) ready() string {
	c.Helper()
	before := c.await(ansi.SetModeBracketedPaste)
	c.await("\r") // readline has begun to draw
	c.await("> ")
	return before
}

// press sends keys that do not end the entry, and returns what is drawn up to some text.
func (c *ptyClient) press(keys, drawn string) string {
	c.Helper()
	c.send(keys)
	return c.await(drawn)
}

// expect sends keys that end an entry, and checks the answer.
func (c *ptyClient) expect(keys string, wants ...string) string {
	c.Helper()
	c.send(keys)
	answer := c.ready()
	for _, want := range wants {
		if !strings.Contains(ansi.Strip(answer), want) {
			c.Errorf("%q does not answer %q, but\n%s", keys, want, ansi.Strip(answer))
		}
	}
	return answer
}

func (c *ptyClient) quit() {
	c.send("\x04")
	c.await(ansi.ResetModeBracketedPaste)
	if err := c.Wait(); err != nil {
		c.Error(err)
	}
}

func saveSample(tb testing.TB, path string) {
	if err := imagefile.Write(path, sample.Scene(3).Paint()); err != nil {
		tb.Fatal(err)
	}
}

func TestSession(t *testing.T) {
	folder := t.TempDir()
	saveSample(t, filepath.Join(folder, "street.jpg"))
	c := startREPL(t, folder)
	c.ready()
	c.press(`(use "str`+"\t", `street.jpg"`)
	c.expect(")\r", "▀", "image street.jpg, 640 × 480")
	for _, step := range [][]string{
		{"(G1 (D_x I_m))", "▀", "map 640 × 480, -", "s\r\n"},
		{"(defn edges (m) (sqrt (+ (sq (D_x m)) (sq (D_y m)))))", "edges: function"},
		{"(def e (edges I_s))", "▀", "e: map"},
		{`(save (> e 0.05) "edges.png")`, "saved edges.png"},
		{"ADS_C14", "(EFI (|-| (D_x CM_C) (D_y CM_O)))"},
		{"(attend ADS_C14)", "▀", "5 fixations"},
		{"(explain ADS_C14)", "▀", "steps"},
		{"(G1 I_M)", "Letter case matters"},
		{"(def best (evolve (scenes 3) :recipe paper :generations 2 :seed 1))", "best: program"},
		{"(score best (scenes 2 :seed 9))", "false looks"},
		{`(save best "signs.dorsal")`, "saved signs.dorsal"},
		{`(def again (load "signs.dorsal"))`, "again: program"},
		{"(latex best)", `\`},
	} {
		c.expect(step[0]+"\r", step[1:]...)
	}
	c.quit()
	if _, err := imagefile.Read(filepath.Join(folder, "edges.png")); err != nil {
		t.Error(err)
	}
}

func TestEditingAndLastingHistory(t *testing.T) {
	folder := t.TempDir()
	first, second := startREPL(t, folder), startREPL(t, folder)
	first.ready()
	second.ready()
	first.press("(+ 20 ; twenty\r", "\n")
	first.await("\r     ")
	first.press("(- 22 0)", "\x1b[1;4m(\x1b[m\x1b[36m-") // a matched bracket, and a function's colour
	first.expect(")\r", "     (- 22 0))\r\n42")
	second.expect("(* 6 9)\r", "54")
	first.quit()
	second.quit()

	third := startREPL(t, folder)
	third.ready()
	third.press("\x1b[A\x1b[A", "↵")
	third.expect("\r", "42")
	third.press("\x126 9", "search: 6 9")
	third.expect("\r", "54")
	third.quit()
}

func TestPasting(t *testing.T) {
	c := startREPL(t, t.TempDir())
	c.ready()
	const transcript = "> (defn f (x)\r\n\t(×\tx\u00a02))\r\nf: function (f X)\r\n> (f 21)\r\n"
	c.expect(ansi.BracketedPasteStart+transcript+ansi.BracketedPasteEnd, "f: function (f X)\r\n42\r\n")

	const lines = 400 // more than a terminal buffers
	go c.pty.WriteString("> (def n 0)\r\n" + strings.Repeat("> (def n\r\n...\t(+\tn 1))\r\n", lines))
	if all := c.await(fmt.Sprint(": ", lines, "\r\n")); strings.Contains(all, "input:") {
		t.Errorf("the unmarked paste went wrong:\n%s", ansi.Strip(all))
	}
	c.ready()
	c.quit()
}

func TestTypingAhead(t *testing.T) {
	c := startREPL(t, t.TempDir())
	c.ready()
	c.press("\x1b[3~(for (i (range 1 9)) (print (mean (blur I_m 30))))\r(+ 1", "\n0.")
	if rest := c.expect("00 23)\r"); strings.Contains(rest, "23)") {
		t.Errorf("keys were drawn among the answers:\n%s", rest)
	}
	c.await("\n123\r\n")
	c.ready()
	c.quit()
}

const endless = "(for (i (range 1 100000)) (print (mean (blur I_m 30))))\r"

func TestInterrupt(t *testing.T) {
	c := startREPL(t, t.TempDir())
	c.ready()
	c.expect("(def kept 42)\r")
	c.press("(unfinished\r", "\n")
	c.await("\r    ")
	c.expect("\x03", "^C")
	c.send(endless)
	c.await("\n0.")
	c.expect("\x03", "interrupted")
	c.send("(def best (evolve (scenes 2) :recipe paper :generations 1000000))\r")
	c.await("generation ")
	c.expect("\x03", "best so far", "best: program")
	c.expect("(str kept (name best))\r", "42best")
	c.quit()
}

func TestTourWaitsAtThePrompt(t *testing.T) {
	c := startREPL(t, t.TempDir())
	c.ready()
	c.expect("tour\r", "1/")
	c.expect("\r", "image sample", "2/")
	if answer := c.expect("\x03"); strings.Contains(answer, "3/") {
		t.Error("Ctrl-C did not leave the tour")
	}
	c.quit()
}

func TestNoColour(t *testing.T) {
	c := startREPL(t, t.TempDir(), "NO_COLOR=1")
	all := c.ready() + c.press("(G1 I_\t\t", "\x1b[7m") + c.expect("m)\r", "map 640") +
		c.expect("help\r") + c.expect("ADS_C14\r") + c.expect("(oops)\r")
	unmarked := strings.NewReplacer("\x1b[7m", "", "\x1b[0m", "").Replace(all) // the menu's choice is in reverse video
	if regexp.MustCompile(`\x1b\[[\d;]*m|▀`).MatchString(unmarked) {
		t.Errorf("there is colour in %q", all)
	}
	c.quit()
}

func TestDumbTerminal(t *testing.T) {
	c := startREPL(t, t.TempDir(), "TERM=dumb")
	c.await("> ")
	c.send("> (+ 20\r22)\rquit\r")
	if all := c.await("42\r\n"); strings.Contains(all, "\x1b") {
		t.Errorf("there are escapes in %q", all)
	}
	if err := c.Wait(); err != nil {
		t.Error(err)
	}
}

// usualModes returns those of a new terminal.
func usualModes(t *testing.T) *term.State {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer slave.Close()
	modes, err := term.GetState(int(slave.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	return modes
}

func TestTerminationRestoresTheTerminal(t *testing.T) {
	c := startREPL(t, t.TempDir())
	c.ready()
	if err := c.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	c.await("terminated")
	if modes, err := term.GetState(int(c.pty.Fd())); err == nil && *modes != *usualModes(t) {
		t.Error("the terminal is not left as it was found")
	}
	if c.Wait() == nil {
		t.Error("the exit status is 0")
	}
}
