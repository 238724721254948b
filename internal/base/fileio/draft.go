package fileio

import (
	"errors"
	"os"
)

// A Draft is an output that is written a little at a time, or by another program. It takes its name once it is whole.
type Draft struct {
	*os.File
	path   string
	target string // "" for a device or a pipe, which is written directly
}

// Begin starts a file as [Write] would. The caller must commit it or discard it.
func Begin(path string) (*Draft, error) {
	if err := CheckNotInput(path); err != nil {
		return nil, err
	}
	d, err := newDraft(path)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return d, nil
}

func newDraft(path string) (*Draft, error) {
	if err := checkWritable(path); err != nil {
		return nil, err
	}
	return openDraft(path)
}

func openDraft(path string) (d *Draft, err error) {
	d = &Draft{path: path}
	switch {
	case standardStream(path) != nil:
		// Opened again, it would have a position of its own, and the process's other output would overwrite this.
		d.File = standardStream(path)
	case isStream(path):
		d.File, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	default:
		d.File, d.target, err = begin(path)
	}
	return d, err
}

// Commit gives the file its name.
func (d *Draft) Commit() error { return finish(d.path, d.publish(rename)) }

// fill writes all of the draft, and publishes or discards it.
func (d *Draft) fill(content Content, name func(draft, target string) error) error {
	defer d.Discard()
	if err := buffered(d.File, content); err != nil {
		return err
	}
	return d.publish(name)
}

func (d *Draft) publish(name func(draft, target string) error) error {
	if d.target == "" {
		return d.close()
	}
	defer os.Remove(d.Name())
	if err := errors.Join(d.Sync(), d.close()); err != nil {
		return err
	}
	return name(d.Name(), d.target)
}

// Discard leaves any old file as it was.
func (d *Draft) Discard() {
	d.close()
	if d.target != "" {
		os.Remove(d.Name())
	}
}

func (d *Draft) close() error {
	if standardStream(d.path) != nil {
		return nil
	}
	return d.Close()
}
