package imagefile

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

func pngHeader(file *io.SectionReader) (Header, error) {
	header, err := headerBy(png.DecodeConfig)(file)
	header.Orientation = exifOrientation(pngChunk(file, "eXIf"))
	return header, err
}

func decodePNG(file *io.SectionReader) (image.Image, error) {
	if picture := decodePlainPNG(file); picture != nil {
		return picture, nil
	}
	return streamed(png.Decode)(file)
}

// pngChunk returns the contents of the first chunk of that name, or nil.
func pngChunk(file io.ReaderAt, name string) *io.SectionReader {
	var head [8]byte
	for at := int64(8); ; {
		if _, err := file.ReadAt(head[:], at); err != nil || head[4] == 0 || string(head[4:]) == "IEND" {
			return nil
		}
		length := int64(binary.BigEndian.Uint32(head[:]))
		if string(head[4:]) == name {
			return io.NewSectionReader(file, at+8, length)
		}
		at += 8 + length + 4
	}
}

// EncodePNG writes a picture as a PNG, for speed rather than size.
func EncodePNG(w io.Writer, picture image.Image) error {
	if im, ok := picture.(*ops.Image); ok {
		picture = im.RGBA()
	}
	size := picture.Bounds().Size()
	switch p := picture.(type) {
	case *image.Gray:
		if !p.Rect.Empty() {
			return writePNG(w, size, 1, 8, func(dst []byte, y int) { copy(dst, p.Pix[y*p.Stride:]) })
		}
	case *image.Gray16:
		if !p.Rect.Empty() {
			return writePNG(w, size, 1, 16, func(dst []byte, y int) { copy(dst, p.Pix[y*p.Stride:]) })
		}
	case *image.RGBA:
		if !p.Rect.Empty() && p.Opaque() {
			return writePNG(w, size, 3, 8, func(dst []byte, y int) { dropAlpha(dst, p.Pix[y*p.Stride:]) })
		}
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

func dropAlpha(dst, src []byte) {
	for ; len(dst) >= 3 && len(src) >= 4; dst, src = dst[3:], src[4:] {
		dst[0], dst[1], dst[2] = src[0], src[1], src[2]
	}
}

// writePNG is several times quicker than package png, which tries five filters
// on every row, on one core. This always subtracts the row above.
func writePNG(w io.Writer, size image.Point, channels, bits int, fetch func(dst []byte, y int)) error {
	const zlibHeader = "\x78\x01"
	stride := 1 + size.X*channels*bits/8
	filtered := make([]byte, stride*size.Y)
	parallel.Rows(size.X, size.Y, func(y0, y1 int) {
		row := make([]byte, stride-1)
		above := make([]byte, stride-1)
		if y0 > 0 {
			fetch(above, y0-1)
		}
		for y := y0; y < y1; y++ {
			fetch(row, y)
			filtered[y*stride] = filterUp
			subtract(filtered[y*stride+1:], row, above)
			row, above = above, row
		}
	})
	pieces, err := deflate(filtered)
	header := binary.BigEndian.AppendUint64(nil, uint64(size.X)<<32|uint64(size.Y))
	out := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, byte(bits), byte(channels-1), 0, 0, 0))
	checksum := binary.BigEndian.AppendUint32(nil, adler32.Checksum(filtered))
	for _, piece := range slices.Concat([][]byte{[]byte(zlibHeader)}, pieces, [][]byte{checksum}) {
		out = appendChunk(out, "IDAT", piece)
	}
	if err == nil {
		_, err = w.Write(appendChunk(out, "IEND", nil))
	}
	return err
}

// subtract takes eight bytes at a time. Their top bits are set aside, so that none borrows from the next.
func subtract(dst, a, b []byte) {
	const tops = 0x8080808080808080
	for ; len(a) >= 8; dst, a, b = dst[8:], a[8:], b[8:] {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		binary.LittleEndian.PutUint64(dst, ((x|tops)-(y&^tops))^((x^^y)&tops))
	}
	for i := range a {
		dst[i] = a[i] - b[i]
	}
}

// A compressor takes longer to make than a small mask takes to write.
var huffmanWriters, searchingWriters = writerPool(flate.HuffmanOnly), writerPool(flate.BestSpeed)

func writerPool(level int) *sync.Pool {
	return &sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, level) // only a bad level is an error
		return w
	}}
}

// deflate compresses data on all cores, into pieces that join to one stream.
func deflate(data []byte) ([][]byte, error) {
	pieces := slices.Collect(slices.Chunk(data, 1<<18))
	err := parallel.For(context.Background(), len(pieces), func(_, i int) error {
		writers := huffmanWriters // a photo's grain has no repeats worth a search
		if 3*bytes.Count(pieces[i], []byte{0}) > 2*len(pieces[i]) {
			writers = searchingWriters
		}
		var out bytes.Buffer
		w := writers.Get().(*flate.Writer)
		defer writers.Put(w)
		w.Reset(&out)
		end := w.Flush
		if i == len(pieces)-1 {
			end = w.Close
		}
		_, err := w.Write(pieces[i])
		if err == nil {
			err = end()
		}
		pieces[i] = out.Bytes()
		return err
	})
	return pieces, err
}

func appendChunk(out []byte, name string, data []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(data)))
	start := len(out)
	out = append(append(out, name...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}
