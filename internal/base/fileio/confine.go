package fileio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The causes of a [Confinement]'s refusals.
var (
	ErrOutside = errors.New("it lies outside the folder that is open")
	ErrKept    = keptError{}
)

// A keptError is also an [fs.ErrExist], as [Create] promises of a name that is taken.
type keptError struct{}

func (keptError) Error() string {
	return "this session did not write it, so it is kept; choose another name"
}

func (keptError) Is(target error) bool { return target == fs.ErrExist }

// A Confinement keeps the whole process to one folder. While it lasts, no path may lead outside,
// even by a link, and no file may be replaced or removed but those that were written since it began.
type Confinement struct {
	folder string   // absolute, and without links
	made   sync.Map // the real paths of the files written, each with its [Version]
}

var confinement atomic.Pointer[Confinement]

// Confine begins a confinement, which lasts until [Confinement.End].
func Confine(folder string) (*Confinement, error) {
	real, err := realPath(folder)
	if err != nil {
		return nil, Error(folder, err)
	}
	c := &Confinement{folder: real}
	if !confinement.CompareAndSwap(nil, c) {
		return nil, errors.New("the process is confined to a folder already")
	}
	return c, nil
}

// End lifts the confinement.
func (c *Confinement) End() { confinement.CompareAndSwap(c, nil) }

// IsConfined reports whether a confinement lasts. No program that could reach outside it may then be started.
func IsConfined() bool { return confinement.Load() != nil }

// Replace writes any file in the folder, even one that was there before. Only the confinement's holder can,
// and the file stays out of the reach of [Write].
func (c *Confinement) Replace(path string, content Content) error {
	if err := checkInside(path); err != nil {
		return cannotWrite(path, err)
	}
	draft, err := openDraft(path)
	if err == nil {
		err = draft.fill(content, os.Rename)
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// Remove is [Confinement.Replace] that deletes the file, if there is one.
func (c *Confinement) Remove(path string) error {
	err := checkInside(path)
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove %w", Error(path, err))
	}
	return nil
}

// checkInside refuses a path that leads out of the confinement, as the system follows it or as it is cleaned.
func checkInside(path string) error {
	c := confinement.Load()
	if c == nil {
		return nil
	}
	for _, form := range []string{path, filepath.Clean(path)} {
		if real, err := realPath(form); err != nil || !holds(c.folder, real) {
			return &fs.PathError{Op: "open", Path: path, Err: ErrOutside}
		}
	}
	return nil
}

// checkWritable is [checkInside] that also refuses a file which was not written during the confinement.
func checkWritable(path string) error {
	c := confinement.Load()
	if err := checkInside(path); err != nil || c == nil || !Exists(path) {
		return err
	}
	real, _ := realPath(path) // checkInside has found it
	if made, ok := c.made.Load(real); !ok || !made.(Version).Equal(VersionOf(path)) {
		return ErrKept
	}
	return nil
}

func noteMade(path string) {
	c := confinement.Load()
	if c == nil {
		return
	}
	if real, err := realPath(path); err == nil {
		c.made.Store(real, VersionOf(path))
	}
}

// realPath returns where a path leads, or would lead once its missing parts were made. It fails on a broken link.
func realPath(path string) (string, error) {
	const separator = string(filepath.Separator)
	if filepath.Separator == '\\' { // Windows cleans a path before it follows links
		path = Absolute(path)
	} else if !filepath.IsAbs(path) {
		path = Absolute(".") + separator + path // cleaning would hide a ".." after a link
	}
	parts := strings.Split(path, separator)
	found := len(parts)
	for ; found > 1; found-- {
		if _, err := os.Lstat(strings.Join(parts[:found], separator)); err == nil {
			break
		}
	}
	if slices.Contains(parts[found:], "..") {
		return "", fs.ErrNotExist
	}
	existing := strings.Join(parts[:found], separator)
	if found == 1 {
		existing += separator
	}
	real, err := filepath.EvalSymlinks(existing)
	return filepath.Join(real, filepath.Join(parts[found:]...)), err
}
