//go:build unix

package outfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"dorsal/internal/outfile"
)

func TestWriteGoesThroughAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, unix.Mkfifo(path, 0o600))
	must(t, outfile.Check(path))
	written := make(chan error)
	go func() { written <- outfile.WriteString(path, "new") }()
	got, err := os.ReadFile(path)
	must(t, err)
	must(t, <-written)
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || string(got) != "new" {
		t.Errorf("read %q, or the pipe was replaced", got)
	}
}
