// Package imagefile reads and writes pictures and maps.
//
// A picture is read at its full depth, turned upright by its orientation tag
// and laid over white, with no colour management. Errors name the file.
package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/ops"
)

// A Header is what is known of an image before its pixels are read.
type Header struct {
	Stored      image.Point // width and height as in the file
	Orientation Orientation
	Lossy       bool // whether the format may have blurred the pixels
	Extra       int  // how many channels it has after the third

	stored      ops.Range // of the file's values, where the decoder scales them to 8 or 16 bits
	sampleBytes int       // that a pixel's exact values take, in a format that may hold many or wide ones
}

// PixelBytes estimates the memory that reading the image takes for each pixel: the decoder's and ours.
func (h Header) PixelBytes() int { return 2*(3+h.Extra) + max(h.sampleBytes, 3) }

// Size returns the width and height of the upright image.
func (h Header) Size() image.Point { return h.Orientation.Size(h.Stored) }

// Read returns the picture at path. The contents decide the format, not the name.
func Read(path string) (im *ops.Image, err error) {
	err = withFile(path, func(file *io.SectionReader) error {
		stored, header, err := decode(file)
		if err == nil {
			im = convert(stored, header)
		}
		return err
	})
	return im, err
}

// ReadHeader reads no more of the picture at path than its header.
func ReadHeader(path string) (header Header, err error) {
	err = withFile(path, func(file *io.SectionReader) error {
		_, header, err = identify(file)
		return err
	})
	return header, err
}

// ReadStored returns the pixels as the file holds them: with their palette and transparency, and not yet
// upright. They are [*Samples] for a .npy file, and wherever no type of package image holds them exactly.
func ReadStored(path string) (stored image.Image, header Header, err error) {
	read := decode
	if IsNPY(path) {
		read = decodeNPY
	}
	err = withFile(path, func(file *io.SectionReader) error {
		stored, header, err = read(file)
		return err
	})
	if planes, ok := stored.(*ops.Image); ok { // which only 8-bit colours give
		stored = planes.RGBA()
	}
	return stored, header, err
}

func decode(file *io.SectionReader) (image.Image, Header, error) {
	f, header, err := identify(file)
	if err != nil {
		return nil, header, err
	}
	stored, err := f.decode(rewound(file))
	if err != nil {
		return nil, header, f.explain(err)
	}
	if stored.Bounds().Size() != header.Stored {
		return nil, header, f.explain(errors.New("the picture is not of the size in its header"))
	}
	return stored, header, nil
}

// identify finds a file's format and header, and refuses a size past the limit.
func identify(file *io.SectionReader) (format, Header, error) {
	f, err := sniff(file)
	if err != nil {
		return f, Header{}, err
	}
	header, err := f.header(rewound(file))
	if err != nil {
		return f, Header{}, f.explain(err)
	}
	if err := checkSize(header.Stored.X, header.Stored.Y); err != nil {
		return f, Header{}, err
	}
	return f, header, nil
}

func checkSize(w, h int) error {
	if w < 1 || h < 1 {
		return refusal(fmt.Sprintf("a size of %d × %d holds no pixels", w, h))
	}
	if w > ops.MaxPixels/h {
		return refusal(fmt.Sprintf("%d × %d is over the limit of %d megapixels; scale it down or cut it into tiles",
			w, h, ops.MaxPixels/1_000_000))
	}
	return nil
}

// withFile lends the file at path to use, and puts its name on any failure.
func withFile(path string, use func(*io.SectionReader) error) (err error) {
	defer func() {
		if err != nil {
			err = fileio.Error(path, err)
		}
	}()
	defer survive(&err)
	info, err := fileio.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("is a folder, not an image")
	case !info.Mode().IsRegular():
		return errors.New("is a pipe or a device; save the image as a file")
	case info.Size() == 0:
		return errors.New("the file is empty; copy or export it again")
	}
	f, err := fileio.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return use(io.NewSectionReader(f, 0, info.Size()))
}

// survive, when deferred, makes an error of a panic: decoders trust their input too far.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the file is damaged (%v); copy or export it again", cause)
	}
}

// A refusal is an error that already says what is wrong and what to do.
type refusal string

func (r refusal) Error() string { return string(r) }

const errCutShort = refusal("the file is cut short; copy or download it again")

// unsupported names a feature of a valid file that cannot be read.
type unsupported string

func (u unsupported) Error() string { return string(u) }

// explain adds to a decoder's complaint what to do about it. The libraries'
// decoders share no error types, so for them it goes by their words.
func (f format) explain(err error) error {
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case errors.As(err, new(refusal)):
		return err
	case says("EOF") || says("short Huffman data") || says("not enough") || says("riff: short"):
		return errCutShort
	case errors.As(err, new(unsupported)) || says("unsupported"):
		return fmt.Errorf("this kind of %s cannot be read (%w); convert it to PNG or to plain TIFF", f.name, err)
	}
	return fmt.Errorf("the %s data is damaged (%w); copy or export it again", f.name, err)
}
