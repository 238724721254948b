package imagefile

import (
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"dorsal/internal/outfile"
	"dorsal/internal/parallel"
	"dorsal/ops"
)

const jpegQuality = 92

// CheckName reports whether [Write] knows the format that path names.
func CheckName(path string) error {
	switch extension(path) {
	case ".png", ".jpg", ".jpeg":
		return nil
	}
	return fmt.Errorf("cannot write %s: a picture's name must end in .png or .jpg", path)
}

// Write saves a picture, whole or not at all, as the PNG or JPEG that path names.
// An [ops.Image] is rounded to 8 bits.
func Write(path string, picture image.Image) error {
	if err := CheckName(path); err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		if extension(path) == ".png" {
			return EncodePNG(w, picture)
		}
		if p, ok := picture.(interface{ Opaque() bool }); !ok || !p.Opaque() {
			picture = toRGBA(FromImage(picture))
		}
		return jpeg.Encode(w, picture, &jpeg.Options{Quality: jpegQuality})
	})
}

func toRGBA(im *ops.Image) *image.RGBA {
	out := image.NewRGBA(im.Bounds())
	level := func(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }
	parallel.Rows(im.W, im.H, func(y0, y1 int) {
		for i := y0 * im.W; i < y1*im.W; i++ {
			p := out.Pix[4*i:][:4]
			p[0], p[1], p[2], p[3] = level(im.R[i]), level(im.G[i]), level(im.B[i]), 255
		}
	})
	return out
}
