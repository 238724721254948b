package imagefile

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// The tags of TIFF 6.0 that are read, and two later ones.
const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagDescription     = 270
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagPlanar          = 284
	tagGroup3Options   = 292
	tagPredictor       = 317
	tagColorMap        = 320
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileByteCounts  = 325
	tagSubDirectories  = 330
	tagInkSet          = 332
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
	tagDepth           = 32997
)

// fieldWidths gives the bytes of each type of field that holds text or whole numbers.
var fieldWidths = map[uint16]int{1: 1, 2: 1, 3: 2, 4: 4, 6: 1, 7: 1, 8: 2, 9: 4, 13: 4, 16: 8, 17: 8, 18: 8}

// A tiffFile is a chain of directories, in TIFF or BigTIFF. EXIF metadata has the same form.
type tiffFile struct {
	*io.SectionReader
	order       binary.ByteOrder
	offsetBytes int    // 4, or 8 in BigTIFF
	first       uint64 // the offset of the first directory
}

func openTIFF(file *io.SectionReader) (*tiffFile, error) {
	f := &tiffFile{SectionReader: file, order: binary.LittleEndian, offsetBytes: 4}
	head, err := f.read(0, 4)
	if err != nil {
		return nil, err
	}
	if head[0] == 'M' {
		f.order = binary.BigEndian
	}
	if f.order.Uint16(head[2:]) == '+' {
		f.offsetBytes = 8
	}
	first, err := f.read(uint64(f.offsetBytes), uint64(f.offsetBytes))
	if err != nil {
		return nil, err
	}
	f.first = f.number(first)
	return f, nil
}

func (f *tiffFile) holds(offset, n uint64) bool {
	size := uint64(f.Size())
	return offset <= size && n <= size-offset
}

// read allocates nothing for bytes that the file does not have.
func (f *tiffFile) read(offset, n uint64) ([]byte, error) {
	if !f.holds(offset, n) {
		return nil, errCutShort
	}
	b := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(f, int64(offset), int64(n)), b)
	return b, err
}

// number decodes all of b, which is 1, 2, 4 or 8 bytes long.
func (f *tiffFile) number(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(f.order.Uint16(b))
	case 4:
		return uint64(f.order.Uint32(b))
	}
	return f.order.Uint64(b)
}

// A directory is the fields of one page. Their values are read on demand, and a failure gives none.
type directory struct {
	file   *tiffFile
	fields map[uint16]field
	next   uint64 // the offset of the next directory, or 0
	err    error  // the first failure
}

type field struct {
	width int
	count uint64
	value []byte // the values if they fit, and otherwise their offset
}

func (f *tiffFile) directory(offset uint64) (*directory, error) {
	countBytes := uint64(2)
	entryBytes := uint64(4 + 2*f.offsetBytes)
	if f.offsetBytes == 8 {
		countBytes = 8
	}
	head, err := f.read(offset, countBytes)
	if err != nil {
		return nil, err
	}
	count := f.number(head)
	if offset == 0 || count > 1<<16 {
		return nil, errors.New("a page's directory is missing")
	}
	entries, err := f.read(offset+countBytes, count*entryBytes)
	if err != nil {
		return nil, err
	}
	d := &directory{file: f, fields: map[uint16]field{}}
	for ; len(entries) > 0; entries = entries[entryBytes:] {
		tag := f.order.Uint16(entries)
		width := fieldWidths[f.order.Uint16(entries[2:])]
		n := f.number(entries[4:][:f.offsetBytes])
		if width > 0 && n > 0 {
			d.fields[tag] = field{width, n, entries[4+f.offsetBytes : entryBytes]}
		}
	}
	// Some writers end the file before the last directory's link.
	if link, err := f.read(offset+countBytes+count*entryBytes, uint64(f.offsetBytes)); err == nil {
		d.next = f.number(link)
	}
	return d, nil
}

func (d *directory) has(tag uint16) bool { return d.fields[tag].count > 0 }

// raw returns the bytes of the first n values of a field, or as many as it has.
func (d *directory) raw(tag uint16, n int) []byte {
	f := d.fields[tag]
	length := min(f.count, uint64(n)) * uint64(f.width)
	if f.width == 0 || f.count <= uint64(len(f.value)/f.width) {
		return f.value[:length]
	}
	b, err := d.file.read(d.file.number(f.value), length)
	if d.err == nil {
		d.err = err
	}
	return b
}

// numbers is raw for whole numbers.
func (d *directory) numbers(tag uint16, n int) (numbers []uint64) {
	width := d.fields[tag].width
	for b := d.raw(tag, n); len(b) > 0; b = b[width:] {
		numbers = append(numbers, d.file.number(b[:width]))
	}
	return numbers
}

// number returns a field's first value, held below 2³¹ so that products of two cannot overflow.
func (d *directory) number(tag uint16, otherwise int) int {
	if numbers := d.numbers(tag, 1); len(numbers) > 0 {
		return int(min(numbers[0], 1<<31-1))
	}
	return otherwise
}

func (d *directory) description() string {
	const longest = 64 << 20
	return strings.TrimRight(string(d.raw(tagDescription, longest)), "\x00")
}

func (d *directory) orientation() Orientation {
	if o := d.number(tagOrientation, 1); 1 <= o && o <= 8 {
		return Orientation(o)
	}
	return Upright
}
