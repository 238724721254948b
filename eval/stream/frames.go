package stream

import (
	"context"
	"fmt"
	"io"
	"iter"
	"time"

	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// A Moment is a frame's place in a sequence.
type Moment struct {
	Path  string  // the sequence's
	Frame int     // from 0; damaged frames count
	Time  float64 // in seconds
}

// A Sequence is Netpbm, PNG or JPEG pictures that arrive one after another.
type Sequence struct {
	Path   string // as the user gave it
	Name   string // for messages
	Source io.Reader
	// Time is called as each frame arrives.
	Time func(frame int) time.Duration
	// WithMotion gives the frames [lang.MotionBand].
	WithMotion bool
}

// Frames yields each frame as soon as it has arrived. A damaged one is a photo that cannot be read.
// Ending the context ends the loop at once, though a read of the source may still be waiting.
func (s Sequence) Frames(ctx context.Context) iter.Seq[Photo] {
	return func(yield func(Photo) bool) {
		splitter := imagefile.NewSplitter(s.Source)
		var last *ops.Image
		for frame := 0; ; frame++ {
			encoded, err := parallel.Abandoning(ctx, splitter.Next)
			if err == io.EOF || ctx.Err() != nil {
				return
			}
			photo := s.photo(frame, encoded, err)
			if s.WithMotion {
				photo, last = withMotion(ctx, photo, last)
			}
			if !yield(photo) {
				return
			}
		}
	}
}

func (s Sequence) photo(frame int, encoded imagefile.Encoded, damage error) Photo {
	name := fmt.Sprintf("%s, frame %d", s.Name, frame)
	seconds := float64(s.Time(frame).Microseconds()) / 1e6
	photo := Photo{Name: name, Moment: &Moment{s.Path, frame, seconds}}
	if damage == nil {
		photo.Header, damage = encoded.Header()
	}
	if damage == nil {
		photo.Size = photo.Header.Size()
		damage = memory.CheckAvailable(photo.DecodingBytes())
	}
	if damage != nil {
		return photo.Failing(fmt.Errorf("%s: %w", name, damage))
	}
	photo.Load = func() (*ops.Image, error) {
		im, err := encoded.Decode()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return im, nil
	}
	return photo
}

// withMotion decodes a frame, and gives it the change since the last that could be read. It returns the new last.
func withMotion(ctx context.Context, photo Photo, last *ops.Image) (Photo, *ops.Image) {
	held, err := photo.Read(ctx, lang.OwnSize)
	if err != nil {
		return photo.Failing(err), last
	}
	im, _ := held.Load() // it is in memory
	held.Band = func(name string) (ops.Map, error) {
		if name != lang.MotionBand {
			return ops.Map{}, MissingBand(name)
		}
		return motion(last, im), nil
	}
	return held, im
}
