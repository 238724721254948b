package stream

import (
	"fmt"
	"image"
	"sync"

	"dorsal/eval/plan"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A Photo is an image that is read whenever it is wanted.
type Photo struct {
	Name string
	Size image.Point
	Load func() (*ops.Image, error)
	// Band reads one of its extra bands, which covers it at any size. It may be nil.
	Band func(name string) (ops.Map, error)
	// Bytes is the size of an image that has no other source than memory.
	Bytes int64

	source func() (*ops.Image, error) // reads again the image that is at hand; nil if nothing can
}

// PhotoOf returns the photo of an image at hand.
func PhotoOf(name string, im *ops.Image) Photo { return Photo{Name: name}.Holding(im) }

// Holding returns the photo with its image at hand, at its own size or resized.
func (p Photo) Holding(im *ops.Image) Photo {
	if im.Size() != p.Size || p.Bytes > 0 {
		p.source, p.Bytes = nil, ops.ImageBytes(im.Size())
	} else if p.source == nil {
		p.source = p.Load
	}
	p.Size, p.Load = im.Size(), func() (*ops.Image, error) { return im, nil }
	return p
}

// Releasing undoes [Photo.Holding], if the image can be read again from that file.
func (p Photo) Releasing(file string) Photo {
	if p.Name == file && p.source != nil {
		p.Load, p.source = p.source, nil
	}
	return p
}

// Frame returns the photo's working size under a program's size.
func (p Photo) Frame(size int) focus.Frame {
	if size == lang.OwnSize {
		return focus.Frame{W: p.Size.X, H: p.Size.Y}
	}
	w, h := ops.Fit(p.Size.X, p.Size.Y, size)
	return focus.Frame{W: w, H: h}
}

// Working reads the photo, and brings it to a program's size. Each extra band follows when it is first wanted.
func (p Photo) Working(size int) (plan.Value, error) { return p.working(size, new(ops.Resizer)) }

func (p Photo) working(size int, resizer *ops.Resizer) (plan.Value, error) {
	im, err := p.Load()
	if err != nil {
		return plan.Value{}, err
	}
	frame, read := p.Frame(size), p.Band
	v := plan.ImageValue(resizer.Resize(im, frame.W, frame.H))
	var mu sync.Mutex
	bands := map[string]ops.Map{}
	v.Extra = func(name string) (ops.Map, error) {
		if read == nil {
			return ops.Map{}, MissingBand(name)
		}
		mu.Lock()
		defer mu.Unlock()
		if _, ok := bands[name]; !ok {
			band, err := read(name)
			if err != nil {
				return ops.Map{}, err
			}
			bands[name] = band.Resize(frame.W, frame.H)
		}
		return bands[name], nil
	}
	return v, nil
}

// MissingBand returns the error for an extra band that nothing supplies.
func MissingBand(name string) error {
	return fmt.Errorf(`the program needs the extra band %s: supply it with --band %[1]s=FOLDER, or (band "%[1]s" "FOLDER")`, name)
}
