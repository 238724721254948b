package eval

import (
	"context"
	"errors"
	"image"

	"dorsal/eval/stream"
	"dorsal/ops/imagefile"
)

// A Detector is a program made ready for images. It is safe for concurrent use.
type Detector struct{ stream *stream.Stream }

// Open loads a program: a built-in name such as "ADS_C14", a file's last program, or "FILE:NAME".
// It runs nothing else that the file holds.
func Open(ref string) (*Detector, error) {
	p, err := LoadProgram(ref)
	if err != nil {
		return nil, err
	}
	s, err := stream.Compile(p)
	if err != nil {
		return nil, err
	}
	return &Detector{s}, nil
}

// Attend runs the program on an image. Places in the result count from the image's top left corner.
func (d *Detector) Attend(ctx context.Context, picture image.Image) (*stream.Attention, error) {
	photo, err := photoOf(picture)
	if err != nil {
		return nil, err
	}
	return d.stream.Attend(ctx, photo)
}

// Outline returns the objects that a program with classes finds in an image.
func (d *Detector) Outline(ctx context.Context, picture image.Image) (*stream.Outlines, error) {
	photo, err := photoOf(picture)
	if err != nil {
		return nil, err
	}
	return d.stream.Outline(ctx, photo)
}

func photoOf(picture image.Image) (stream.Photo, error) {
	if picture.Bounds().Empty() {
		return stream.Photo{}, errors.New("the image has no pixels")
	}
	return stream.PhotoOf("image", imagefile.FromImage(picture)), nil
}

// Script returns the program's source.
func (d *Detector) Script() string { return d.stream.Program.Script() }
