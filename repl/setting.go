package repl

import (
	"reflect"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/ops"
)

// A setting is what a form can change besides names: the image in use, and the extra bands.
type setting struct {
	image  eval.Image
	pixels *ops.Image // the image's, by which it is told from another
	bands  stream.Bands
}

func (r *repl) setting() (s setting, err error) {
	s.bands = r.Bands
	s.image, err = r.Image()
	if err == nil {
		s.pixels, err = s.image.Load()
	}
	return s, err
}

func (r *repl) hasChanged(before setting) bool {
	now, err := r.setting()
	return err != nil || now.pixels != before.pixels || !reflect.DeepEqual(now.bands, before.bands)
}

// rollBack undoes what an unfinished form did to the setting. A saved session leaves that form out.
func (r *repl) rollBack(before setting) {
	if !r.hasChanged(before) {
		return
	}
	r.Bands = before.bands
	_ = r.Use(before.image) // it holds its pixels, so there is nothing to fail
	r.Note("the image in use and the extra bands are as they were before this form")
}
