package fileio

import (
	"fmt"
	"path/filepath"
)

// Outputs are the files that one action plans to write. The zero value is an empty plan.
type Outputs struct {
	purposes map[string]string // by identity
	checked  map[string]bool   // the folders in which a file could be made
}

// Claim adds a file, whose purpose is a few words such as "the checkpoint". It fails
// if [Check] does, or if another output has that name. An empty path claims nothing.
func (o *Outputs) Claim(path, purpose string) error {
	if path == "" {
		return nil
	}
	if err := o.Reserve(path, purpose); err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if o.checked[folder] && !Exists(path) {
		return nil
	}
	if err := Check(path); err != nil {
		return err
	}
	o.checked[folder] = !isStream(path)
	return nil
}

// Reserve is [Outputs.Claim] that only keeps the name from the other outputs.
func (o *Outputs) Reserve(path, purpose string) error {
	if o.purposes == nil {
		o.purposes = map[string]string{}
		o.checked = map[string]bool{}
	}
	if path == "" || isStream(path) {
		return nil
	}
	key := Identity(path)
	if other, taken := o.purposes[key]; taken {
		return fmt.Errorf("cannot write %s: it would be both %s and %s", path, other, purpose)
	}
	o.purposes[key] = purpose
	return nil
}
