package fileio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrInput is the cause of a refusal to write over an input.
var ErrInput = errors.New("it is an input, and would be lost")

// guard records the role of each file that the process has met. It is global because the
// file system is: a guard that had to be handed to each reader would be missed by the next one.
var guard struct {
	sync.Mutex
	on      bool
	inputs  map[string][]string // the paths read, by identity
	written map[string]bool     // by identity, for files that were written before any reading
}

// Guard turns the guard on or off for the whole process, and forgets every file met so far.
// It begins off, so that a Go program which uses dorsal as a library writes what it likes.
func Guard(on bool) {
	guard.Lock()
	defer guard.Unlock()
	guard.on = on
	guard.inputs = map[string][]string{}
	guard.written = map[string]bool{}
}

// Protect marks files as inputs without opening them: those that will be read later, or that
// belong to one that is read. A file that the process itself wrote first is no input.
func Protect(paths ...string) {
	guard.Lock()
	defer guard.Unlock()
	if !guard.on {
		return
	}
	for _, path := range paths {
		key := Identity(path)
		if guard.written[key] {
			continue
		}
		if known := guard.inputs[key]; !anyIsSame(known, path) {
			guard.inputs[key] = append(known, Absolute(path))
		}
	}
}

// Unprotect lets one input be replaced, for a user who has said that this is meant.
func Unprotect(path string) {
	guard.Lock()
	defer guard.Unlock()
	key := Identity(path)
	if known, ok := guard.inputs[key]; ok {
		guard.inputs[key] = slices.DeleteFunc(known, func(input string) bool { return SameFile(input, path) })
	}
}

// CheckNotInput fails if writing to path would replace an input.
// It also gives the refusals of a [Confinement], which no flag lifts.
func CheckNotInput(path string) error {
	if err := checkWritable(path); err != nil {
		return cannotWrite(path, err)
	}
	guard.Lock()
	defer guard.Unlock()
	if guard.on && !isStream(path) && anyIsSame(guard.inputs[Identity(path)], path) {
		return fmt.Errorf("cannot write %s: %w; if that is meant, give --force, or :force yes to save", path, ErrInput)
	}
	return nil
}

func noteWritten(path string) {
	guard.Lock()
	defer guard.Unlock()
	if !guard.on {
		return
	}
	if key := Identity(path); !anyIsSame(guard.inputs[key], path) {
		guard.written[key] = true
	}
}

// anyIsSame asks the file system, since paths of one identity are two files where letter case counts.
func anyIsSame(paths []string, path string) bool {
	for _, other := range paths {
		if SameFile(other, path) {
			return true
		}
	}
	return false
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Identity is the same for two paths that may be one file, here or on a disk that ignores letter case.
func Identity(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return strings.ToLower(Absolute(path))
}
