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
	// Header is that of its file, or of one like it. It tells how much memory a pixel takes.
	Header imagefile.Header
	// Moment is nil unless it is a frame of a [Sequence].
	Moment *Moment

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
	return Photo{Name: path, Size: header.Size(), Load: load, Header: header}, err
}

// PhotoOf returns the photo of an image in memory.
func PhotoOf(name string, im *ops.Image) Photo { return Photo{Name: name}.Holding(im) }

// Failing returns the photo as one that cannot be read.
func (p Photo) Failing(err error) Photo {
	return Photo{Name: p.Name, Moment: p.Moment, Load: func() (*ops.Image, error) { return nil, err }}
}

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
	working, err := parallel.Abandoning(ctx, func() (plan.Value, error) { return p.Working(Input{Size: size}) })
	if err != nil {
		return Photo{}, err
	}
	return p.Holding(working.Image), nil
}

// WithRange returns the photo as it is read in a range, which takes the place of a program's own.
// With the zero range it returns p.
func (p Photo) WithRange(r ops.Range) Photo {
	if r.IsZero() {
		return p
	}
	ranged := func(load func() (*ops.Image, error)) func() (*ops.Image, error) {
		return func() (*ops.Image, error) {
			im, err := load()
			if err != nil {
				return nil, err
			}
			return im.WithRange(r), nil
		}
	}
	p.Load = ranged(p.Load)
	if p.held {
		p.Load = sync.OnceValues(p.Load)
	}
	if p.reload != nil {
		p.reload = ranged(p.reload)
	}
	return p
}

// Released undoes [Photo.Holding], if the image can be read again.
func (p Photo) Released() Photo {
	if p.reload == nil {
		return p
	}
	return Photo{Name: p.Name, Size: p.Size, Load: p.reload, Band: p.Band, Header: p.Header, Moment: p.Moment}
}

// HeldBytes returns the size of the image, if the photo holds it in memory.
func (p Photo) HeldBytes() int64 {
	if !p.held {
		return 0
	}
	im, _ := p.Load() // it is in memory
	return im.Bytes()
}

// DecodingBytes estimates the memory that reading the photo takes: the decoder's pixels and ours.
func (p Photo) DecodingBytes() int64 {
	return int64(p.Header.PixelBytes()) * int64(p.Size.X) * int64(p.Size.Y)
}

// Frame returns the photo's working size under a program's size.
func (p Photo) Frame(size int) focus.Frame {
	if size == lang.OwnSize {
		return focus.Frame{W: p.Size.X, H: p.Size.Y}
	}
	w, h := ops.Fit(p.Size.X, p.Size.Y, size)
	return focus.Frame{W: w, H: h}
}

// An Input is the form in which a program takes its photos.
type Input struct {
	Size  int       // the working size
	Range ops.Range // zero for the range of each file
}

// InputOf returns a program's input.
func InputOf(p *lang.Program) Input { return Input{p.Size, p.Range} }

// Working reads the photo, and brings it to a program's range and size.
func (p Photo) Working(input Input) (plan.Value, error) { return p.working(input, new(ops.Resizer)) }

func (p Photo) working(input Input, resizer *ops.Resizer) (plan.Value, error) {
	frame := p.Frame(input.Size)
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
	return p.Value(resizer.Resize(im.OrRange(input.Range), frame.W, frame.H)), nil
}

// Value returns the photo's image, at any size, as a plan takes it. Each extra band follows when it is first wanted.
func (p Photo) Value(im *ops.Image) plan.Value {
	var mu sync.Mutex
	bands := map[string]ops.Map{}
	read := p.Band
	v := plan.ImageValue(im)
	v.Extra = func(name string) (ops.Map, error) {
		mu.Lock()
		defer mu.Unlock()
		if _, ok := bands[name]; !ok {
			band, err := extraBand(name, im, read)
			if err != nil {
				return ops.Map{}, err
			}
			bands[name] = band
		}
		return bands[name], nil
	}
	return v
}

// extraBand returns a channel of the image, or else the band that read gives, at the image's size.
func extraBand(name string, im *ops.Image, read func(string) (ops.Map, error)) (ops.Map, error) {
	if channel, ok := im.Channel(lang.ChannelOf(name)); ok {
		return channel, nil
	}
	if read == nil {
		return ops.Map{}, MissingBand(name)
	}
	band, err := read(name)
	if err != nil {
		return ops.Map{}, err
	}
	return band.Resize(im.W, im.H), nil
}

// MissingBand returns the error for an extra band that nothing supplies.
func MissingBand(name string) error {
	if n := lang.ChannelOf(name); n > 0 {
		return fmt.Errorf("%s is channel %d of an image, and this one has fewer", name, n)
	}
	if name == lang.MotionBand {
		const advice = `if the photos are numbered frames, say so with --band %[1]s=FOLDER, or (band "%[1]s" "FOLDER")`
		return fmt.Errorf("%[1]s is the change since the last frame of a video or a stream; "+advice, name)
	}
	const advice = `supply it with --band %[1]s=FOLDER, or (band "%[1]s" "FOLDER")`
	return fmt.Errorf("the program needs the extra band %[1]s: "+advice, name)
}
