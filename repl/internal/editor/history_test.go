package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func open(t *testing.T, path string) *History {
	t.Helper()
	h, err := OpenHistory(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func add(t *testing.T, h *History, entries ...string) {
	for _, entry := range entries {
		if err := h.Add(entry); err != nil {
			t.Error(err)
		}
	}
}

func TestHistoryLastsAndIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	const awkward = "(use\n\t\"C:\\new\")"
	add(t, open(t, path), "a", awkward, " ", "a", strings.Repeat("x", maxRecord))
	want := []string{awkward, "a"}
	if got := open(t, path).entries; !slices.Equal(got, want) {
		t.Errorf("got %.40q, want %q", got, want)
	}
	for _, name := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(name); err != nil || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v", name, err)
		}
	}
}

func TestSessionsAtOnceLoseNoneOfTheNewest(t *testing.T) {
	const each = 100
	path := filepath.Join(t.TempDir(), "history")
	old := `"` + strings.Repeat("o", 97) + "\"\n"
	if err := os.WriteFile(path, []byte(strings.Repeat(old, maxHistory/len(old)-5)), 0o600); err != nil {
		t.Fatal(err)
	}
	var sessions sync.WaitGroup
	for session, h := range []*History{open(t, path), open(t, path)} {
		sessions.Go(func() {
			for i := range each {
				add(t, h, fmt.Sprint(session, i))
			}
		})
	}
	sessions.Wait()
	if got := len(open(t, path).entries); got != 2*each+1 {
		t.Errorf("%d entries are left", got)
	}
	if info, err := os.Stat(path); err != nil || info.Size() > maxHistory*3/4 {
		t.Errorf("the file was not cut down: %v", err)
	}
}

func TestHistoryLeavesOtherFilesAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, []byte("notes\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	h, err := OpenHistory(path)
	add(t, h, "a")
	if after, _ := os.ReadFile(path); err == nil || string(after) != "notes\n" || len(h.entries) != 1 {
		t.Errorf("the error is %v, the file %q and the history %q", err, after, h.entries)
	}
}

func TestHistoryFailsOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	h := open(t, path)
	if err := os.Mkdir(path, 0o700); err != nil {
		t.Fatal(err)
	}
	if first, second := h.Add("a"), h.Add("b"); first == nil || second != nil || len(h.entries) != 2 {
		t.Errorf("got %v, then %v, and %q", first, second, h.entries)
	}
}
