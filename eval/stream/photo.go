package stream

import (
	"context"
	"fmt"
	"image"
	"sync"

	"dorsal/eval/plan"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
)

// A Photo is an image that is read whenever it is wanted, unless it is held in memory.
type Photo struct {
	Name string
	Size image.Point
	Load func() (*ops.Image, error)
	// Band reads one of its extra bands, which covers it at any size. It may be nil.
	Band func(name string) (ops.Map, error)

	held   bool
	reload func() (*ops.Image, error) // reads a held image again; nil if nothing can
}

// Open returns the photo in a file, of which it reads only the header. The photo always gives the
// same pixels: once the file has changed, it gives an error. If Open fails, so does the photo's Load.
func Open(path string) (Photo, error) {
	version := fileio.VersionOf(path)
	header, err := imagefile.ReadHeader(path)
	load := func() (*ops.Image, error) {
		if err != nil {
			return nil, err
		}
		return fileio.ReadUnchanged(path, version, imagefile.Read)
	}
	return Photo{Name: path, Size: header.Size(), Load: load}, err
}

// PhotoOf returns the photo of an image in memory.
func PhotoOf(name string, im *ops.Image) Photo { return Photo{Name: name}.Holding(im) }

// Holding returns the photo with its image in memory, at its own size or resized.
func (p Photo) Holding(im *ops.Image) Photo {
	if im.Size() != p.Size {
		p.reload = nil
	} else if !p.held {
		p.reload = p.Load
	}
	p.held = true
	p.Size = im.Size()
	p.Load = func() (*ops.Image, error) { return im, nil }
	return p
}

// Read returns the photo holding its image, at a program's size. Ending the context abandons the decoder.
func (p Photo) Read(ctx context.Context, size int) (Photo, error) {
	if p.held && size == lang.OwnSize {
		return p, nil
	}
	working, err := parallel.Abandoning(ctx, func() (plan.Value, error) { return p.Working(size) })
	if err != nil {
		return Photo{}, err
	}
	return p.Holding(working.Image), nil
}

// Released undoes [Photo.Holding], if the image can be read again.
func (p Photo) Released() Photo {
	if p.reload == nil {
		return p
	}
	return Photo{Name: p.Name, Size: p.Size, Load: p.reload, Band: p.Band}
}

// HeldBytes returns the size of the image, if the photo holds it in memory.
func (p Photo) HeldBytes() int64 {
	if !p.held {
		return 0
	}
	return ops.ImageBytes(p.Size)
}

// DecodingBytes estimates the memory that reading the photo takes: the decoder's pixels and ours.
func (p Photo) DecodingBytes() int64 { return 9 * int64(p.Size.X) * int64(p.Size.Y) }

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
	frame := p.Frame(size)
	var needed int64
	if !p.held {
		needed += p.DecodingBytes()
	}
	if working := image.Pt(frame.W, frame.H); working != p.Size {
		needed += ops.ImageBytes(working)
	}
	if err := memory.CheckAvailable(needed); err != nil {
		return plan.Value{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	im, err := p.Load()
	if err != nil {
		return plan.Value{}, err
	}
	v := plan.ImageValue(resizer.Resize(im, frame.W, frame.H))
	v.Extra = cachedBands(p.Band, frame)
	return v, nil
}

// cachedBands returns a function that reads each band once, and brings it to the working size.
func cachedBands(read func(name string) (ops.Map, error), frame focus.Frame) func(string) (ops.Map, error) {
	var mu sync.Mutex
	bands := map[string]ops.Map{}
	return func(name string) (ops.Map, error) {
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
}

// MissingBand returns the error for an extra band that nothing supplies.
func MissingBand(name string) error {
	const advice = `supply it with --band %[1]s=FOLDER, or (band "%[1]s" "FOLDER")`
	return fmt.Errorf("the program needs the extra band %[1]s: "+advice, name)
}
