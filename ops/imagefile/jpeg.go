package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	stdjpeg "image/jpeg"
	"io"
	"iter"
	"sync"

	"github.com/kovidgoyal/imaging/jpeg"
)

// The second bytes of JPEG's markers, from table B.1 of ITU-T T.81.
const (
	startOfFrame     = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	defineHuffman    = 0xc4
	lastFrame        = 0xcf
	firstRestart     = 0xd0
	startOfImage     = 0xd8
	endOfImage       = 0xd9
	startOfScan      = 0xda
	defineQuantisers = 0xdb
	defineRestart    = 0xdd
	firstApplication = 0xe0
	exifApplication  = 0xe1
	adobeApplication = 0xee
)

var (
	jpegStart = []byte{0xff, startOfImage}
	jpegEnd   = []byte{0xff, endOfImage}
)

// A segment is a marker, and where its contents lie in the file.
type segment struct {
	marker     byte
	start, end int64
}

func (s segment) in(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, s.start, s.end-s.start)
}

// segments yields those of a JPEG until its end. It passes over fill bytes, restart markers and coded data.
func segments(file *io.SectionReader) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		source := rewound(file)
		r := bufio.NewReader(source)
		for previous := byte(0); ; {
			b, err := r.ReadByte()
			isMarker := previous == 0xff && b != 0xff && b >= startOfFrame
			previous = b
			if err != nil || isMarker && b == endOfImage {
				return
			}
			if !isMarker || firstRestart <= b && b <= startOfImage {
				continue
			}
			length, err := r.Peek(2)
			if err != nil {
				return
			}
			read, _ := source.Seek(0, io.SeekCurrent)
			at := read - int64(r.Buffered())
			n := max(int(binary.BigEndian.Uint16(length)), 2)
			if _, err := r.Discard(n); err != nil || !yield(segment{b, at + 2, at + int64(n)}) {
				return
			}
		}
	}
}

func jpegHeader(file *io.SectionReader) (Header, error) {
	header := Header{Orientation: Upright, Lossy: true}
	var hasEXIF, hasAdobe bool
	for s := range segments(file) {
		if s.marker == startOfScan {
			break
		}
		switch {
		case s.marker == exifApplication && !hasEXIF && startsWith(s.in(file), exifPrefix):
			header.Orientation = exifOrientation(s.in(file))
			hasEXIF = true
		case s.marker == adobeApplication:
			hasAdobe = true
		case s.marker <= progressiveFrame && !firstIsFinest(s.in(file)):
			return header, unsupported("colour at a finer grain than brightness")
		case s.marker > progressiveFrame && s.marker <= lastFrame && s.marker != defineHuffman:
			return header, unsupported("arithmetic, lossless or hierarchical coding")
		}
	}
	config, err := jpeg.DecodeConfig(rewound(file))
	if err == nil && config.ColorModel == color.CMYKModel && !hasAdobe {
		err = unsupported("four channels with no word of what they are")
	}
	header.Stored = image.Pt(config.Width, config.Height)
	return header, err
}

// firstIsFinest reports whether a frame samples no component more finely than its first, as the decoder assumes.
func firstIsFinest(frame io.Reader) bool {
	const sampling = 7             // where the first component's factors lie; the others follow 3 bytes apart
	header, _ := io.ReadAll(frame) // the decoder meets any error again
	for i := sampling; i < len(header); i += 3 {
		if header[i]>>4 > header[sampling]>>4 || header[i]&15 > header[sampling]&15 {
			return false
		}
	}
	return true
}

func decodeJPEG(file *io.SectionReader) (image.Image, error) {
	if picture := decodePlainJPEG(file); picture != nil {
		return picture, nil
	}
	if miscountsRestarts(file) {
		sequential, err := toSequential(file)
		if err != nil {
			return nil, err
		}
		return jpeg.Decode(bytes.NewReader(sequential))
	}
	// A file's own tables replace the standard ones.
	rest := io.NewSectionReader(file, int64(len(jpegStart)), file.Size())
	return jpeg.Decode(buffered(io.MultiReader(bytes.NewReader(standardStart()), rest), file.Size()))
}

// standardStart returns the start of a JPEG with the Huffman tables of T.81's annex K, which frames of
// Motion JPEG take for granted. Go's encoder writes just those.
var standardStart = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = stdjpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // memory takes every write
	start, end := findSegment(file.Bytes(), defineHuffman)
	return append(bytes.Clone(jpegStart), file.Bytes()[start:end]...)
})

// miscountsRestarts reports whether a file has restart markers in a scan of one component out of several.
// They count blocks there (T.81, A.2.2), but the decoder counts the units of an interleaved scan.
func miscountsRestarts(file *io.SectionReader) bool {
	var restarts, progressive bool
	var components int64
	for s := range segments(file) {
		switch s.marker {
		case startOfFrame, extendedFrame, progressiveFrame:
			components = (s.end - s.start - 6) / 3
			progressive = s.marker == progressiveFrame
		case defineRestart:
			restarts = restarts || !startsWith(s.in(file), "\x00\x00")
		case startOfScan:
			inScan := (s.end - s.start - 4) / 2
			if components == 1 || !progressive && inScan == components {
				return false // no later scan matters
			}
			if restarts {
				return true
			}
		}
	}
	return false
}
