package fileio

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// openOld returns a file that is open for reading, alone in its folder.
func openOld(t *testing.T) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scores.csv")
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	return reader
}

func TestAFileThatIsBrieflyOpenIsReplaced(t *testing.T) {
	reader := openOld(t)
	time.AfterFunc(busyWait/20, func() { reader.Close() })
	err := Write(reader.Name(), String("new"))
	if content, _ := os.ReadFile(reader.Name()); err != nil || string(content) != "new" {
		t.Errorf("the file holds %q, and the error is %v", content, err)
	}
}

func TestAFileThatStaysOpenIsKept(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows refuses to replace an open file")
	}
	path := openOld(t).Name()
	err := Write(path, String("new"))
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, errBusy) || string(content) != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, the folder has %d files, and the error is %v", content, len(files), err)
	}
}
