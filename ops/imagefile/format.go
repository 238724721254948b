package imagefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"io"
	"strings"

	"golang.org/x/image/bmp"
)

// A format is a kind of image file that can be read.
type format struct {
	name   string
	header func(*io.SectionReader) (Header, error)
	decode func(*io.SectionReader) (image.Image, error)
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
		return format{"JPEG", jpegHeader, decodeJPEG}, nil
	case at(0, "\x89PNG"):
		return format{"PNG", pngHeader, decodePNG}, nil
	case at(0, "II*\x00", "MM\x00*", "II+\x00", "MM\x00+"):
		return format{"TIFF", tiffHeader, decodeTIFF}, nil
	case at(0, "BM"):
		return format{"BMP", headerBy(bmp.DecodeConfig), streamed(bmp.Decode)}, nil
	case at(0, "GIF8"):
		return format{"GIF", headerBy(gif.DecodeConfig), decodeGIF}, nil
	case at(0, "RIFF") && at(8, "WEBP"):
		return format{"WebP", webpHeader, decodeWebP}, nil
	case at(0, "P1", "P2", "P3", "P4", "P5", "P6", "P7"):
		return format{"Netpbm", netpbmHeader, streamed(decodeNetpbm)}, nil
	case at(0, "Pf\n", "PF\n"):
		return format{"PFM", netpbmHeader, streamed(decodePFM)}, nil
	case at(4, "ftypavi"):
		return unreadable("AVIF", "JPEG or PNG")
	case at(4, "ftyphe", "ftypmif1", "ftypmsf1"):
		return unreadable("HEIC", "JPEG or PNG")
	case at(0, "\xff\x0a") || at(4, "JXL "):
		return unreadable("JPEG XL", "JPEG or PNG")
	case at(0, "\xff\x4f\xff\x51") || at(4, "jP  "):
		return unreadable("JPEG 2000", "JPEG or PNG")
	case at(0, "\x76\x2f\x31\x01", "#?RADIANCE"):
		return unreadable("EXR and Radiance", "floating-point TIFF")
	case at(0, npyMagic):
		return format{}, errors.New("holds a NumPy array, which can be a map but not a picture; save it as PNG or TIFF")
	case at(0, "version https://git-lfs"):
		return format{}, errors.New("is a Git LFS pointer, not the image; run git lfs pull")
	}
	return format{}, errors.New("is not a JPEG, PNG, TIFF, BMP, WebP, GIF or Netpbm image; convert it to one of them")
}

func unreadable(kind, instead string) (format, error) {
	return format{}, fmt.Errorf("%s images cannot be read; convert it to %s", kind, instead)
}

// headerBy makes a header of what one of Go's decoders tells.
func headerBy(config func(io.Reader) (image.Config, error)) func(*io.SectionReader) (Header, error) {
	return func(file *io.SectionReader) (Header, error) {
		c, err := config(rewound(file))
		return Header{Stored: image.Pt(c.Width, c.Height), Orientation: Upright}, err
	}
}

// streamed gives a decoder the file through a buffer.
func streamed(decode func(io.Reader) (image.Image, error)) func(*io.SectionReader) (image.Image, error) {
	return func(file *io.SectionReader) (image.Image, error) { return decode(buffered(file, file.Size())) }
}

// buffered spares a decoder that reads in small pieces a system call for each.
func buffered(r io.Reader, size int64) *bufio.Reader {
	return bufio.NewReaderSize(r, int(min(size, 1<<16)))
}

func inMemory(file []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
}

func rewound(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

// readUpTo returns a file's first bytes. After an error it returns those that it has, which will seem cut short.
func readUpTo(file *io.SectionReader, limit int64) []byte {
	data := make([]byte, min(file.Size(), limit))
	n, _ := file.ReadAt(data, 0)
	return data[:n]
}

// mostCoded is more than an encoder makes of so many bytes of samples, with a megabyte for metadata.
func mostCoded(samples int) int64 { return int64(samples) + int64(samples)/4 + 1<<20 }

func startsWith(file io.ReaderAt, prefix string) bool {
	head := make([]byte, len(prefix))
	n, _ := file.ReadAt(head, 0)
	return string(head[:n]) == prefix
}
