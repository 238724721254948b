// Package fileio is the one way in which dorsal opens and writes files. A file is
// written whole or not at all, and once [Guard] is on, never over one that was read.
// [Confine] keeps all of it to one folder.
package fileio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Open is [os.Open] that marks the file as an input.
func Open(path string) (*os.File, error) {
	if err := checkInside(path); err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err == nil {
		Protect(path)
	}
	return f, err
}

// ReadFile is [os.ReadFile] that marks the file as an input.
func ReadFile(path string) ([]byte, error) {
	if err := checkInside(path); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err == nil {
		Protect(path)
	}
	return content, err
}

// Stat is [os.Stat] within any [Confinement].
func Stat(path string) (fs.FileInfo, error) {
	if err := checkInside(path); err != nil {
		return nil, err
	}
	return os.Stat(path)
}

// ReadDir is [os.ReadDir] within any [Confinement].
func ReadDir(path string) ([]fs.DirEntry, error) {
	if err := checkInside(path); err != nil {
		return nil, err
	}
	return os.ReadDir(path)
}

// Error words err as "path: cause", without the name of a system call.
func Error(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Exists reports whether anything has that name, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil && checkInside(path) == nil
}

// IsLink reports whether a path's last part is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Stem returns a file's name without its folder and extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// A Version is the state of a file at one time. Its zero value is that of a missing file.
type Version struct{ info fs.FileInfo }

// VersionOf returns the present version of a file.
func VersionOf(path string) Version {
	info, _ := Stat(path)
	return Version{info}
}

// Equal reports whether both are one file, and its size and time of modification are unchanged.
func (v Version) Equal(w Version) bool {
	if v.info == nil || w.info == nil {
		return v.info == w.info
	}
	return os.SameFile(v.info, w.info) && v.info.Size() == w.info.Size() && v.info.ModTime().Equal(w.info.ModTime())
}

// ReadUnchanged returns what read makes of a file, or an error if the file is no longer at that version.
func ReadUnchanged[T any](path string, was Version, read func(path string) (T, error)) (T, error) {
	value, err := read(path)
	if !was.Equal(VersionOf(path)) {
		var none T
		return none, fmt.Errorf("%s: the file has changed since it was opened; open it again for what it holds now", path)
	}
	return value, err
}
