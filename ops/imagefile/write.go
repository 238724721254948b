package imagefile

import (
	"fmt"
	"image"
	"io"

	"dorsal/internal/base/fileio"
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
// An image of package ops is rounded to 8 bits.
func Write(path string, picture image.Image) error {
	if err := CheckName(path); err != nil {
		return err
	}
	return fileio.Write(path, func(w io.Writer) error {
		if extension(path) == ".png" {
			return EncodePNG(w, picture)
		}
		return EncodeJPEG(w, picture, jpegQuality)
	})
}
