//go:build unix

package repl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// build returns the real program, and a folder to run it in.
func build(b *testing.B) (program, folder string) {
	folder = b.TempDir()
	program = filepath.Join(folder, "dorsal")
	if out, err := exec.Command("go", "build", "-o", program, "dorsal/cmd/dorsal").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return program, folder
}

// BenchmarkPrompt times from starting dorsal to its prompt, with a full history.
func BenchmarkPrompt(b *testing.B) {
	program, folder := build(b)
	var history strings.Builder
	for i := 0; history.Len() < 500<<10; i++ {
		fmt.Fprintf(&history, "\"(def m%d (G2 (D_x (* I_m I_y))))\"\n", i)
	}
	if err := os.WriteFile(filepath.Join(folder, "history"), []byte(history.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		c := start(b, program, folder, "DORSAL_HISTORY=history")
		c.ready()
		b.StopTimer()
		c.quit()
		b.StartTimer()
	}
}

// BenchmarkDrawn times from Enter to the next prompt, with the picture of a 640 × 480 map between them.
func BenchmarkDrawn(b *testing.B) {
	program, folder := build(b)
	saveSample(b, filepath.Join(folder, "photo.png"))
	for _, pictures := range []string{"blocks", "kitty", "iterm2"} {
		b.Run(pictures, func(b *testing.B) {
			c := start(b, program, folder, "DORSAL_PICTURES="+pictures)
			c.ready()
			c.expect("(use \"photo.png\")\r", "640 × 480")
			for b.Loop() {
				c.expect("(G2 (D_x I_m))\r", "map 640 × 480")
			}
			c.quit()
		})
	}
}

// BenchmarkInterrupt times from Ctrl-C to the next prompt.
func BenchmarkInterrupt(b *testing.B) {
	program, folder := build(b)
	c := start(b, program, folder)
	c.ready()
	for b.Loop() {
		b.StopTimer()
		c.send(endless)
		c.await("\n0.")
		b.StartTimer()
		c.expect("\x03", "interrupted")
	}
	c.quit()
}
