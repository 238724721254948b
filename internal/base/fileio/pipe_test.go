//go:build unix

package fileio_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"dorsal/internal/base/fileio"
)

func TestWriteGoesThroughAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, unix.Mkfifo(path, 0o600))
	must(t, fileio.Check(path))
	written := make(chan error)
	go func() { written <- fileio.Write(path, fileio.String("new")) }()
	got, err := os.ReadFile(path)
	must(t, err)
	must(t, <-written)
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || string(got) != "new" {
		t.Errorf("read %q, or the pipe was replaced", got)
	}
}
