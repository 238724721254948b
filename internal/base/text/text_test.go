package text_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"dorsal/internal/base/text"
)

func TestReadFollowsTheByteOrderMark(t *testing.T) {
	for _, saved := range []string{"é1", "\xef\xbb\xbfé1", "\xff\xfe\xe9\x001\x00", "\xfe\xff\x00\xe9\x001"} {
		if got, err := text.Read("name", strings.NewReader(saved), 100); got != "é1" || err != nil {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}

func TestReadKeepsToItsLimit(t *testing.T) {
	const limit = 1 << 20
	if got, err := text.Read("name", strings.NewReader(strings.Repeat("a", limit)), limit); len(got) != limit ||
		err != nil {
		t.Errorf("at the limit: %d bytes, %v", len(got), err)
	}
	if _, err := text.Read("name", strings.NewReader(strings.Repeat("a", limit+1)), limit); err == nil ||
		err.Error() != "name: larger than the limit of 1 MB" {
		t.Errorf("over the limit: %v", err)
	}
}

func TestFileErrorsNameTheFileOnce(t *testing.T) {
	folder := t.TempDir()
	for path, missing := range map[string]bool{filepath.Join(folder, "missing"): true, folder: false} {
		_, err := text.ReadFile(path, 100)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || strings.Count(err.Error(), path) != 1 ||
			errors.Is(err, fs.ErrNotExist) != missing {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{text.Line("é\x1b[2J\n\t\u202e\u2028"), `é\x1b[2J\n\t\u202e\u2028`},
		{text.Lines("a\n\tb\r"), "a\n\tb\\r"},
		{text.Count(0, "image"), "0 images"},
		{text.Count(1, "image"), "1 image"},
		{text.List(nil, "or"), ""},
		{text.List([]string{"a"}, "or"), "a"},
		{text.List([]string{"a", "b", "c"}, "or"), "a, b or c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
