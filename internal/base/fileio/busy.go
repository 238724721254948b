package fileio

import (
	"errors"
	"os"
	"time"
)

// busyWait is how long to wait for another program to close a file. A virus scanner, an indexer or
// another dorsal soon does. A spreadsheet does not.
const busyWait = 2 * time.Second

var errBusy = errors.New("another program has it open; close it there, and try again")

// whenFree repeats a change to a file for as long as Windows refuses it because the file is open.
func whenFree(change func() error) error {
	deadline := time.Now().Add(busyWait)
	for pause := time.Millisecond; ; pause = min(2*pause, busyWait/20) {
		err := change()
		if !isBusy(err) {
			return err
		}
		if time.Now().After(deadline) {
			return errBusy
		}
		time.Sleep(pause)
	}
}

func rename(draft, target string) error {
	return whenFree(func() error { return os.Rename(draft, target) })
}
