package imagefile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"strings"

	"github.com/bep/imagemeta"
	"github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// A format is a kind of image file that can be read.
type format struct {
	name   string
	config func(io.Reader) (image.Config, error)
	decode func(*io.SectionReader) (image.Image, error)
	meta   imagemeta.ImageFormat // zero if it has no orientation tag
	lossy  bool
}

// sniff tells the format from a file's first bytes.
func sniff(file io.ReaderAt) (format, error) {
	var head [32]byte
	if _, err := file.ReadAt(head[:], 0); err != nil && err != io.EOF {
		return format{}, err
	}
	at := func(offset int, marks ...string) bool {
		for _, mark := range marks {
			if strings.HasPrefix(string(head[offset:]), mark) {
				return true
			}
		}
		return false
	}
	switch {
	case at(0, "\xff\xd8"):
		return format{"JPEG", jpeg.DecodeConfig, streamed(jpeg.Decode), imagemeta.JPEG, true}, nil
	case at(0, "\x89PNG"):
		return format{"PNG", png.DecodeConfig, streamed(png.Decode), imagemeta.PNG, false}, nil
	case at(0, "II*\x00", "MM\x00*"):
		return format{"TIFF", tiff.DecodeConfig, decodeTIFF, imagemeta.TIFF, false}, nil
	case at(0, "BM"):
		return format{"BMP", bmp.DecodeConfig, streamed(bmp.Decode), 0, false}, nil
	case at(0, "GIF8"):
		return format{"GIF", gif.DecodeConfig, decodeGIF, 0, false}, nil
	case at(0, "RIFF") && at(8, "WEBP"):
		return format{"WebP", webp.DecodeConfig, decodeWebP, imagemeta.WebP, webpChunk(file, "VP8L") == nil}, nil
	case at(0, "P1", "P2", "P3", "P4", "P5", "P6", "P7"):
		return format{"Netpbm", netpbmConfig, streamed(decodeNetpbm), 0, false}, nil
	case at(0, "II+\x00", "MM\x00+"):
		return unreadable("BigTIFF", "PNG or ordinary TIFF")
	case at(4, "ftypavi"):
		return unreadable("AVIF", "JPEG or PNG")
	case at(4, "ftyphe", "ftypmif1", "ftypmsf1"):
		return unreadable("HEIC", "JPEG or PNG")
	case at(0, "\xff\x0a") || at(4, "JXL "):
		return unreadable("JPEG XL", "JPEG or PNG")
	case at(0, "\xff\x4f\xff\x51") || at(4, "jP  "):
		return unreadable("JPEG 2000", "JPEG or PNG")
	case at(0, "Pf\n", "PF\n", "\x76\x2f\x31\x01", "#?RADIANCE"):
		return unreadable("floating-point", "16-bit PNG, or to .npy for a map")
	case at(0, npyMagic):
		return format{}, errors.New("holds a NumPy array, which can be a map but not a picture; save it as PNG")
	case at(0, "version https://git-lfs"):
		return format{}, errors.New("is a Git LFS pointer, not the image; run git lfs pull")
	}
	return format{}, errors.New("is not a JPEG, PNG, TIFF, BMP, WebP, GIF or Netpbm image; convert it to one of them")
}

func unreadable(kind, instead string) (format, error) {
	return format{}, fmt.Errorf("%s images cannot be read; convert it to %s", kind, instead)
}

// streamed spares a decoder that reads in small pieces a system call for each.
func streamed(decode func(io.Reader) (image.Image, error)) func(*io.SectionReader) (image.Image, error) {
	return func(file *io.SectionReader) (image.Image, error) {
		return decode(bufio.NewReaderSize(file, int(min(file.Size(), 1<<16))))
	}
}
