package fileio

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Content writes what a file is to hold.
type Content func(io.Writer) error

// String returns text at hand as the content of a file.
func String(s string) Content {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// Check reports now what would stop [Write] later. It leaves nothing behind.
func Check(path string) error {
	if err := CheckNotInput(path); err != nil {
		return err
	}
	return CheckReplace(path)
}

// CheckReplace reports now what would stop [Replace] later.
func CheckReplace(path string) error {
	if err := checkWritable(path); err != nil {
		return cannotWrite(path, err)
	}
	if isStream(path) {
		return nil
	}
	draft, _, err := begin(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// Write replaces the file at path, unless it is an input. A failure leaves the old file as it was.
func Write(path string, content Content) error {
	if err := CheckNotInput(path); err != nil {
		return err
	}
	return Replace(path, content)
}

// Replace is [Write] for a file that is meant to be read and then written again, such as a checkpoint.
func Replace(path string, content Content) error {
	return finish(path, publish(path, content, rename))
}

// Create is [Write] for a file that must be new. Of processes that race
// for one name, one succeeds, and the others get an error that is [fs.ErrExist].
func Create(path string, content Content) error {
	return finish(path, publish(path, content, linkNew))
}

// MakeFolder makes a folder and its parents.
func MakeFolder(path string) error {
	err := checkInside(path)
	if err == nil {
		err = os.MkdirAll(path, 0o777)
	}
	if err != nil {
		return fmt.Errorf("cannot make the folder %w", Error(path, err))
	}
	return nil
}

func finish(path string, err error) error {
	if err != nil {
		return cannotWrite(path, err)
	}
	noteWritten(path)
	noteMade(path)
	return nil
}

// publish writes a draft, and then gives it its name.
func publish(path string, content Content, name func(draft, target string) error) error {
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	return draft.fill(content, name)
}

func linkNew(draft, target string) error {
	err := os.Link(draft, target)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network shares have no links. There an empty file holds the name.
	placeholder, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(placeholder.Close(), rename(draft, target))
}

// isStream reports whether path is a device, a pipe or an open descriptor. Renaming
// would destroy the first two, and lose what the file behind a descriptor holds.
func isStream(path string) bool {
	if isDescriptor(path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func isDescriptor(path string) bool {
	path = filepath.ToSlash(filepath.Clean(path))
	return standardStream(path) != nil || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func standardStream(path string) *os.File {
	switch filepath.ToSlash(filepath.Clean(path)) {
	case "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1":
		return os.Stdout
	case "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2":
		return os.Stderr
	}
	return nil
}

func buffered(f *os.File, content Content) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := content(w); err != nil {
		return err
	}
	return w.Flush()
}

// begin creates a draft beside the file that path names or links to, with that file's permissions.
func begin(path string) (draft *os.File, target string, err error) {
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	var old *os.File
	err = whenFree(func() (err error) {
		old, err = os.OpenFile(target, os.O_WRONLY, 0)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	defer old.Close()
	name := filepath.Join(filepath.Dir(target), ".dorsal-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, "", err
	}
	if info, err := old.Stat(); err == nil {
		_ = draft.Chmod(info.Mode()) // some file systems have no permissions
	}
	return draft, target, nil
}

func cannotWrite(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %w", Error(path, err))
}

// Remove deletes an earlier output. It refuses an input.
func Remove(path string) error {
	if err := CheckNotInput(path); err != nil {
		return err
	}
	if err := whenFree(func() error { return os.Remove(path) }); err != nil {
		return fmt.Errorf("cannot remove %w", Error(path, err))
	}
	return nil
}
