// Package outfile writes files whole or not at all.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"dorsal/internal/text"
)

// Check reports now what would stop [Write] later. It leaves nothing behind.
func Check(path string) error {
	if isStream(path) {
		return nil
	}
	draft, _, err := begin(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// Write replaces the file at path with what fill writes. A failure leaves the old file as it was.
func Write(path string, fill func(io.Writer) error) error {
	write := replace
	if isStream(path) {
		write = writeThrough
	}
	if err := write(path, fill); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// WriteString is [Write] for text at hand.
func WriteString(path, s string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	})
}

func replace(path string, fill func(io.Writer) error) error {
	draft, target, err := begin(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(buffered(draft, fill), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}

// isStream reports whether path is a device or a pipe, which renaming would destroy.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func writeThrough(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, fill), f.Close())
}

func buffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// begin creates a draft beside the file that path names or links to, with that file's permissions.
func begin(path string) (draft *os.File, target string, err error) {
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	old, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, "", err
	}
	defer old.Close()
	name := filepath.Join(filepath.Dir(target), ".dorsal-"+rand.Text())
	if draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, "", err
	}
	if info, err := old.Stat(); err == nil {
		_ = draft.Chmod(info.Mode()) // some file systems have no permissions
	}
	return draft, target, nil
}

func cannotWrite(path string, err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %w", text.FileError(path, err))
}

// Identity is the same for two paths that may be one file, here or on a disk that ignores letter case.
func Identity(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.ToLower(path)
}
