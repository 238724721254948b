package builtin

import (
	"fmt"
	"os"
	"sync"

	"dorsal/internal/base/fileio"
)

// A ledger remembers the photos and labels that a session has read, so that it never saves over one.
// What the session itself wrote first is no input. It is safe for concurrent use.
type ledger struct {
	mu      sync.Mutex
	isInput map[string]bool // by identity, for each file read or written
}

// enter records a file, unless it has been met before, and reports whether it is an input.
func (l *ledger) enter(path string, read bool) bool {
	key := fileio.Identity(path)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isInput == nil {
		l.isInput = map[string]bool{}
	}
	if _, met := l.isInput[key]; !met {
		l.isInput[key] = read
	}
	return l.isInput[key]
}

func (l *ledger) read(paths ...string) {
	for _, path := range paths {
		l.enter(path, true)
	}
}

func (l *ledger) mayWrite(path string) error {
	if l.enter(path, false) {
		return wouldBeLost(path)
	}
	return nil
}

func wouldBeLost(path string) error {
	return fmt.Errorf("cannot write %s: it is an input, and would be lost", path)
}

// Spares returns an error if writing to output would replace one of the inputs.
func Spares(output string, inputs ...string) error {
	existing, err := os.Stat(output)
	for i := 0; i < len(inputs) && err == nil; i++ {
		if input, err := os.Stat(inputs[i]); err == nil && os.SameFile(existing, input) {
			return wouldBeLost(output)
		}
	}
	return nil
}
