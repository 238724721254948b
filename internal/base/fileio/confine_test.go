package fileio_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"dorsal/internal/base/fileio"
)

// confined makes the folder "in" the current one, beside "out", and confines the process to it.
func confined(t *testing.T) *fileio.Confinement {
	t.Chdir(t.TempDir())
	for _, name := range []string{"in/a/b/old.txt", "in/old.txt", "out/deep/secret.txt", "out/secret.txt"} {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte("old"), 0o666))
	}
	t.Chdir("in")
	for link, target := range map[string]string{
		"away": "../out/deep", "secret.txt": "../out/secret.txt", "broken.txt": "../out/new.txt",
		"down": "a/b", "alias.txt": fileio.Absolute("old.txt"),
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this system makes no links: ", err)
		}
	}
	c, err := fileio.Confine(".")
	must(t, err)
	t.Cleanup(c.End)
	return c
}

func TestNoPathLeadsOutOfAConfinement(t *testing.T) {
	c := confined(t)
	for _, path := range []string{
		"..", "../out/secret.txt", "../out/new.txt", "../in2/new.txt", fileio.Absolute("../out/secret.txt"),
		"secret.txt", "broken.txt", "away", "away/secret.txt", "away/new/new.txt", "away/../secret.txt",
		"down/../../new.txt", "missing/../../out/secret.txt", "missing/../away/new.txt",
	} {
		_, opened := fileio.Open(path)
		_, read := fileio.ReadFile(path)
		_, listed := fileio.ReadDir(path)
		_, statted := fileio.Stat(path)
		_, begun := fileio.Begin(path)
		content := fileio.String("new")
		for i, err := range []error{
			opened, read, listed, statted, begun, fileio.Check(path), fileio.CheckReplace(path), fileio.Remove(path),
			fileio.Write(path, content), fileio.Replace(path, content), fileio.Create(path, content),
			fileio.MakeFolder(path), c.Replace(path, content), c.Remove(path),
		} {
			if !errors.Is(err, fileio.ErrOutside) {
				t.Errorf("%s: call %d gave %v", path, i, err)
			}
		}
		if fileio.Exists(path) {
			t.Errorf("%s is said to exist", path)
		}
	}
	for _, path := range []string{"old.txt", "alias.txt", "down/old.txt", "../in/old.txt", "a/../old.txt"} {
		_, err := fileio.ReadFile(path)
		must(t, err)
	}
	c.End()
	_, err := fileio.ReadFile("secret.txt")
	must(t, err)
}

func TestAConfinementReplacesOnlyWhatItWrote(t *testing.T) {
	c := confined(t)
	content := fileio.String("new")
	must(t, fileio.MakeFolder("made/here"))
	for range 2 {
		must(t, fileio.Write("made/here/new.txt", content))
		must(t, c.Replace("a/b/old.txt", content))
	}
	must(t, fileio.Remove("made/here/new.txt"))
	must(t, fileio.Write("edited.txt", content))
	must(t, os.WriteFile("edited.txt", []byte("by another program"), 0o666))
	for _, path := range []string{"old.txt", "alias.txt", "a/b/old.txt", "edited.txt"} {
		fileio.Unprotect(path)
		for i, err := range []error{fileio.Write(path, content), fileio.Replace(path, content), fileio.Remove(path)} {
			if !errors.Is(err, fileio.ErrKept) {
				t.Errorf("%s: call %d gave %v", path, i, err)
			}
		}
	}
	if got, _ := os.ReadFile("old.txt"); string(got) != "old" {
		t.Errorf("the old file holds %q", got)
	}
}
