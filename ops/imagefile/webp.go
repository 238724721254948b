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

// decodeWebP returns a still picture, or an animation's first frame.
func decodeWebP(file *io.SectionReader) (image.Image, error) {
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	end := chunkEnd(data, "ANMF")
	if end < 0 {
		picture, err := webp.Decode(bytes.NewReader(data))
		return fromVideoRange(picture), err
	}
	binary.LittleEndian.PutUint32(data[4:], uint32(end-8)) // so that no later frame is decoded
	film, err := animated.DecodeAnimated(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if len(film.Frames) == 0 {
		return nil, errors.New("the animation has no frame")
	}
	first := film.Frames[0]
	return onCanvas(fromVideoRange(first.Frame), image.Pt(2*int(first.Header.FrameX), 2*int(first.Header.FrameY)), film.Config), nil
}

// chunkEnd returns where a WebP's first chunk of that name ends, or -1.
func chunkEnd(data []byte, name string) int {
	for at := 12; at+8 <= len(data); {
		end := at + 8 + (int(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1
		if string(data[at:at+4]) == name {
			return end
		}
		at = end
	}
	return -1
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
		colour, alpha = &picture.YCbCr, picture
	default:
		return picture
	}
	out, row := image.NewNRGBA(colour.Rect), ops.NewImage(colour.Rect.Dx(), 1)
	read := ycbcrRows(colour, videoRange())
	for y := range colour.Rect.Dy() {
		read(y, row.R, row.G, row.B)
		for x := range row.W {
			p := out.Pix[y*out.Stride+4*x:][:4]
			p[0], p[1], p[2], p[3] = byte(row.R[x]), byte(row.G[x]), byte(row.B[x]), 255
			if alpha != nil {
				p[3] = alpha.A[y*alpha.AStride+x]
			}
		}
	}
	return out
}

// isLossyWebP looks for the lossy bitstream among the first chunks.
func isLossyWebP(file io.ReaderAt) bool {
	head := make([]byte, 1<<16)
	n, _ := file.ReadAt(head, 0) // a failure shows again when decoding
	return chunkEnd(head[:n], "VP8L") < 0
}
