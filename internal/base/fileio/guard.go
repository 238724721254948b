package fileio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// ErrInput is the cause of a refusal to write over an input.
var ErrInput = errors.New("it is an input, and would be lost")

// guard records the role of each file that the process has met. It is global because the
// file system is: a guard that had to be handed to each reader would be missed by the next one.
var guard struct {
	sync.Mutex
	mode    Mode
	inputs  map[string][]string // the paths read, by identity
	written map[string]bool     // by identity, for files that were written before any reading
	claimed map[string]string   // the purpose of each planned output, by identity
}

// A Mode says what the guard refuses.
type Mode int

const (
	// Off records and refuses nothing. It is the mode of a Go program that uses dorsal as a library.
	Off Mode = iota
	// Strict refuses to replace an input, and to plan two outputs under one name.
	Strict
	// Forced is Strict, but lets an input be replaced.
	Forced
)

// Guard sets the mode for the whole process, and forgets every file met so far.
func Guard(mode Mode) {
	guard.Lock()
	defer guard.Unlock()
	guard.mode = mode
	guard.inputs = map[string][]string{}
	guard.written = map[string]bool{}
	guard.claimed = map[string]string{}
}

// Protect marks files as inputs without opening them: those that will be read later, or that
// belong to one that is read. A file that the process itself wrote first is no input.
func Protect(paths ...string) {
	guard.Lock()
	defer guard.Unlock()
	if guard.mode != Strict {
		return
	}
	for _, path := range paths {
		key := Identity(path)
		if guard.written[key] {
			continue
		}
		if known := guard.inputs[key]; !anyIsSame(known, path) {
			guard.inputs[key] = append(known, absolute(path))
		}
	}
}

// Claim plans an output, whose purpose is a few words such as "the checkpoint".
// It fails if [Check] does, or if another output has claimed the name.
func Claim(path, purpose string) error {
	if isStream(path) {
		return nil
	}
	if err := claim(path, purpose); err != nil {
		return err
	}
	return Check(path)
}

// ClaimAll is [Claim] for many files of one folder. It tries the folder once.
func ClaimAll(paths []string, purpose func(i int) string) error {
	for i, path := range paths {
		if err := claim(path, purpose(i)); err != nil {
			return err
		}
		if i > 0 && !Exists(path) {
			continue
		}
		if err := Check(path); err != nil {
			return err
		}
	}
	return nil
}

func claim(path, purpose string) error {
	guard.Lock()
	defer guard.Unlock()
	if guard.mode == Off {
		return nil
	}
	key := Identity(path)
	if other, taken := guard.claimed[key]; taken {
		return fmt.Errorf("cannot write %s: it would be both %s and %s", path, other, purpose)
	}
	guard.claimed[key] = purpose
	return nil
}

// ReleaseClaims ends the plan of outputs, so that the next action may use the same names.
func ReleaseClaims() {
	guard.Lock()
	defer guard.Unlock()
	clear(guard.claimed)
}

// CheckNotInput fails if writing to path would replace an input.
func CheckNotInput(path string) error {
	guard.Lock()
	defer guard.Unlock()
	if guard.mode == Strict && !isStream(path) && anyIsSame(guard.inputs[Identity(path)], path) {
		return fmt.Errorf("cannot write %s: %w", path, ErrInput)
	}
	return nil
}

func noteWritten(path string) {
	guard.Lock()
	defer guard.Unlock()
	if key := Identity(path); guard.mode == Strict && !anyIsSame(guard.inputs[key], path) {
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
	return strings.ToLower(absolute(path))
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
