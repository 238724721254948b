package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	animated "github.com/kovidgoyal/imaging/webp"
	"golang.org/x/image/webp"

	"dorsal/ops"
)

func webpHeader(file *io.SectionReader) (Header, error) {
	header, err := headerBy(webp.DecodeConfig)(file)
	header.Orientation = exifOrientation(webpChunk(file, "EXIF"))
	header.Lossy = webpChunk(file, "VP8L") == nil
	return header, err
}

// decodeWebP returns a still picture, or an animation's first frame.
func decodeWebP(file *io.SectionReader) (image.Image, error) {
	frame := webpChunk(file, "ANMF")
	if frame == nil {
		picture, err := streamed(webp.Decode)(file)
		return fromVideoRange(picture), err
	}
	_, start, length := frame.Outer()
	data, err := io.ReadAll(io.LimitReader(file, start+length+length%2))
	if err != nil {
		return nil, err
	}
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)-8)) // so that the film ends here
	film, err := animated.DecodeAnimated(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if len(film.Frames) == 0 {
		return nil, errors.New("the animation has no frame")
	}
	first := film.Frames[0]
	corner := image.Pt(2*int(first.Header.FrameX), 2*int(first.Header.FrameY))
	return onCanvas(fromVideoRange(first.Frame), corner, film.Config), nil
}

// webpChunk returns the contents of the first chunk of that name, or nil.
func webpChunk(file io.ReaderAt, name string) *io.SectionReader {
	var head [8]byte
	for at := int64(12); ; {
		if _, err := file.ReadAt(head[:], at); err != nil || head[0] == 0 {
			return nil
		}
		length := int64(binary.LittleEndian.Uint32(head[4:]))
		if string(head[:4]) == name {
			return io.NewSectionReader(file, at+8, length)
		}
		at += 8 + length + length%2
	}
}

// fromVideoRange converts a lossy WebP, which the image package would take for JPEG's YCbCr.
func fromVideoRange(picture image.Image) image.Image {
	var (
		colour *image.YCbCr
		alpha  *image.NYCbCrA
	)
	switch picture := picture.(type) {
	case *image.YCbCr:
		colour = picture
	case *image.NYCbCrA:
		colour = &picture.YCbCr
		alpha = picture
	default:
		return picture
	}
	out := image.NewNRGBA(colour.Rect)
	row := ops.NewImage(colour.Rect.Dx(), 1)
	read := ycbcrRows(colour, videoRange())
	for y := range colour.Rect.Dy() {
		read(y, row.R, row.G, row.B)
		for x := range row.W {
			p := out.Pix[y*out.Stride+4*x:][:4]
			p[0], p[1], p[2] = byte(row.R[x]), byte(row.G[x]), byte(row.B[x])
			p[3] = 255
			if alpha != nil {
				p[3] = alpha.A[y*alpha.AStride+x]
			}
		}
	}
	return out
}
