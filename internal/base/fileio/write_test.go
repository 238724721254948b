package fileio_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"dorsal/internal/base/fileio"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oldFile returns a file that holds "old", alone in its folder.
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out.txt")
	must(t, os.WriteFile(path, []byte("old"), 0o640))
	return path
}

func expectAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	beside, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(beside) != 1 {
		t.Errorf("the file holds %q, want %q; its folder holds %v", got, want, beside)
	}
}

func TestWriteKeepsPermissions(t *testing.T) {
	path := oldFile(t)
	before, _ := os.Stat(path)
	must(t, fileio.Write(path, fileio.String("new")))
	expectAlone(t, path, "new")
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
}

func TestFailureAndCheckLeaveNoTrace(t *testing.T) {
	path, broken := oldFile(t), errors.New("broken")
	err := fileio.Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<17))
		return errors.Join(err, broken)
	})
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	must(t, fileio.Check(path))
	must(t, fileio.Check(path+".new"))
	expectAlone(t, path, "old")
}

func TestCheckForeseesWrite(t *testing.T) {
	file := oldFile(t)
	for _, path := range []string{filepath.Dir(file), filepath.Join(file, "in-a-file"), filepath.Join(file+"-missing", "a")} {
		foreseen, met := fileio.Check(path), fileio.Write(path, fileio.String("new"))
		if foreseen == nil || met == nil || foreseen.Error() != met.Error() || !strings.HasPrefix(met.Error(), "cannot write "+path+": ") {
			t.Errorf("Check gives %v, and Write %v", foreseen, met)
		}
	}
	expectAlone(t, file, "old")
}

func TestWriteFollowsALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, fileio.Write(link, fileio.String("new")))
	expectAlone(t, path, "new")
}
