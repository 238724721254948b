package imagefile

import (
	"bufio"
	"bytes"
	oldlzw "compress/lzw"
	"fmt"
	"image"
	"io"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"
)

// The compressions that are read.
const (
	uncompressed = 1
	group3       = 3
	group4       = 4
	lzwCoded     = 5
	jpegCoded    = 7
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
	zstandard    = 50000
)

// compressionName names a compression that is not read.
func compressionName(code int) string {
	switch code {
	case 2:
		return "CCITT run-length"
	case 6:
		return "old-style JPEG"
	case 33003, 33004, 33005, 34712:
		return "JPEG 2000"
	case 34887:
		return "LERC"
	case 34925:
		return "LZMA"
	case 50001:
		return "WebP"
	case 50002, 52546:
		return "JPEG XL"
	}
	return fmt.Sprintf("type %d", code)
}

// A decompressor opens one block after another, and keeps its buffers from each to the next.
type decompressor struct {
	buffer bufio.Reader
	zlib   io.ReadCloser
	zstd   *zstd.Decoder
}

// open returns the bytes of a page's block i.
func (d *decompressor) open(p *page, i int) (io.Reader, error) {
	var coded io.Reader = io.NewSectionReader(p.file, int64(p.offsets[i]), int64(p.counts[i]))
	if p.reversed && p.compression != jpegCoded {
		coded = bitReverser{coded}
	}
	d.buffer.Reset(coded)
	switch p.compression {
	case group3, group4:
		format := ccitt.Group3
		if p.compression == group4 {
			format = ccitt.Group4
		}
		// The code's "white" runs are zeros, whatever the page says that zero looks like.
		options := &ccitt.Options{Invert: true}
		return ccitt.NewReader(&d.buffer, ccitt.MSB, format, p.block.X, p.blockBounds(i).Dy(), options), nil
	case lzwCoded:
		// Before TIFF 6.0 the low bit came first, which shows in the code that opens a block.
		if start, _ := d.buffer.Peek(2); len(start) == 2 && start[0] == 0 && start[1]&1 == 1 {
			return oldlzw.NewReader(&d.buffer, oldlzw.LSB, 8), nil
		}
		return lzw.NewReader(&d.buffer, lzw.MSB, 8), nil
	case deflated, oldDeflated:
		return d.openZlib()
	case zstandard:
		return d.openZstd()
	case packBits:
		return &packBitsReader{coded: &d.buffer}, nil
	case jpegCoded:
		return openJPEGBlock(p, &d.buffer)
	}
	return &d.buffer, nil
}

func (d *decompressor) openZlib() (_ io.Reader, err error) {
	if used, ok := d.zlib.(zlib.Resetter); ok {
		return d.zlib, used.Reset(&d.buffer, nil)
	}
	d.zlib, err = zlib.NewReader(&d.buffer)
	return d.zlib, err
}

func (d *decompressor) openZstd() (_ io.Reader, err error) {
	if d.zstd != nil {
		return d.zstd, d.zstd.Reset(&d.buffer)
	}
	// With one worker it starts no goroutine, and so needs no closing.
	d.zstd, err = zstd.NewReader(&d.buffer, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	return d.zstd, err
}

type bitReverser struct{ io.Reader }

func (r bitReverser) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		p[i] = bits.Reverse8(b)
	}
	return n, err
}

// A packBitsReader undoes the run-length code of TIFF 6.0, section 9.
type packBitsReader struct {
	coded   *bufio.Reader
	run     [128]byte
	pending []byte
}

func (r *packBitsReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if err := r.readRun(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *packBitsReader) readRun() error {
	code, err := r.coded.ReadByte()
	switch {
	case err != nil || code == 128:
	case code < 128:
		r.pending = r.run[:code+1]
		_, err = io.ReadFull(r.coded, r.pending)
	default:
		r.pending = r.run[:257-int(code)]
		r.run[0], err = r.coded.ReadByte()
		for i := range r.pending {
			r.pending[i] = r.run[0]
		}
	}
	return err
}

// openJPEGBlock decodes a block that is a JPEG, less the tables that all blocks share (TIFF Technical Note 2).
func openJPEGBlock(p *page, coded io.Reader) (io.Reader, error) {
	// Only the page says what the components are, so Adobe's marker is added to pass that on.
	const noTransform = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
	block, err := io.ReadAll(coded)
	if err != nil {
		return nil, err
	}
	var marker []byte
	if p.photometric != yCbCr {
		marker = []byte(noTransform)
	}
	tables := bytes.TrimSuffix(bytes.TrimPrefix(p.jpegTables, jpegStart), jpegEnd)
	file := inMemory(slices.Concat(jpegStart, marker, tables, bytes.TrimPrefix(block, jpegStart)))
	header, err := jpegHeader(file)
	if err != nil {
		return nil, err
	}
	if header.Stored.X != p.block.X || header.Stored.Y > 2*p.block.Y+16 ||
		checkSize(header.Stored.X, header.Stored.Y) != nil {
		return nil, fmt.Errorf("a JPEG of %d × %d does not fit its strip or tile", header.Stored.X, header.Stored.Y)
	}
	picture, err := decodeJPEG(file)
	if err != nil {
		return nil, err
	}
	return bytes.NewReader(jpegSamples(picture, p.samples/p.planes)), nil
}

// jpegSamples returns the first n components of each pixel.
func jpegSamples(picture image.Image, n int) []byte {
	if inks, ok := picture.(*image.CMYK); ok {
		for i, ink := range inks.Pix {
			inks.Pix[i] = 255 - ink // the decoder inverts them, as Adobe's files need
		}
		return inks.Pix
	}
	im := FromImage(picture)
	samples := make([]byte, n*len(im.R))
	for c := range min(n, 3) {
		for i, level := range im.Planes()[c] {
			samples[n*i+c] = byte(level >> 8)
		}
	}
	return samples
}
