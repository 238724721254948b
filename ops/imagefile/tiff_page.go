package imagefile

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"dorsal/internal/base/intmath"
)

// The photometric interpretations, which say what the samples mean.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgbColour   = 2
	paletted    = 3
	separated   = 5
	yCbCr       = 6
)

// The predictors.
const (
	noPredictor         = 1
	horizontalPredictor = 2
	floatPredictor      = 3
)

// A page is the layout of one directory's pixels. They lie in blocks, which are strips or tiles.
type page struct {
	*directory
	sampleType
	size        image.Point
	samples     int // to a pixel
	planes      int // 1 if a pixel's samples lie together, and otherwise as many as they
	photometric int
	compression int
	predictor   int
	reversed    bool // the low bit of each byte comes first
	jpegTables  []byte

	block, grid     image.Point // the size of a block, and how many cover a plane
	offsets, counts []uint64
}

// newPage refuses all that can be known to be unreadable without decoding.
func newPage(d *directory) (*page, error) {
	p := &page{
		directory:   d,
		size:        image.Pt(d.number(tagWidth, 0), d.number(tagHeight, 0)),
		samples:     d.number(tagSamplesPerPixel, 1),
		planes:      1,
		compression: d.number(tagCompression, uncompressed),
		predictor:   noPredictor,
		reversed:    d.number(tagFillOrder, 1) == 2,
	}
	if d.number(tagPlanar, 1) == 2 {
		p.planes = p.samples
	}
	for _, step := range []func() error{p.readShape, p.readType, p.readCoding, p.readColours, p.readBlocks} {
		err := step()
		if d.err != nil {
			return nil, d.err
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *page) readShape() error {
	if p.samples < 1 {
		return errors.New("a pixel has no samples")
	}
	if depth := p.number(tagDepth, 1); depth > 1 {
		return stackError(depth, "slices")
	}
	if err := checkSize(p.size.X, p.size.Y); err != nil {
		return err
	}
	return checkChannels(p.size, p.samples)
}

func (p *page) readType() error {
	for _, tag := range []uint16{tagBitsPerSample, tagSampleFormat} {
		if len(slices.Compact(p.numbers(tag, p.samples))) > 1 {
			return unsupported("channels of different types")
		}
	}
	p.bits = p.number(tagBitsPerSample, 1)
	switch p.number(tagSampleFormat, 1) {
	case 1, 4: // 4 is "undefined"
		p.kind = unsigned
	case 2:
		p.kind = signed
	case 3:
		p.kind = float
	default:
		return unsupported("complex numbers")
	}
	if !p.isReadable() {
		return unsupported(fmt.Sprintf("samples of %d bits", p.bits))
	}
	return nil
}

func (p *page) readCoding() error {
	const twoDimensional, fillBits = 1, 4
	switch p.compression {
	case 0:
		p.compression = uncompressed
	case uncompressed, packBits:
	case lzwCoded, deflated, oldDeflated, zstandard:
		p.predictor = max(p.number(tagPredictor, noPredictor), noPredictor)
	case group3, group4:
		if p.bits != 1 || p.samples != 1 {
			return errors.New("fax coding is only for samples of one bit")
		}
		if p.compression == group3 && p.number(tagGroup3Options, 0)&(twoDimensional|fillBits) != 0 {
			return unsupported("Group 3 compression in two dimensions or with fill bits")
		}
	case jpegCoded:
		if p.sampleType != (sampleType{unsigned, 8}) || p.samples/p.planes == 2 || p.samples/p.planes > 4 {
			return unsupported(fmt.Sprintf("JPEG compression of %d channels of %d bits", p.samples, p.bits))
		}
		p.jpegTables = p.raw(tagJPEGTables, 1<<16)
	default:
		return unsupported(compressionName(p.compression) + " compression")
	}
	if p.predictor > floatPredictor || p.predictor != noPredictor && p.bits != 8*p.bytes() {
		return unsupported(fmt.Sprintf("predictor %d on samples of %d bits", p.predictor, p.bits))
	}
	return nil
}

func (p *page) readColours() error {
	usual := blackIsZero
	if p.compression == group3 || p.compression == group4 {
		usual = whiteIsZero
	}
	p.photometric = p.number(tagPhotometric, usual)
	switch p.photometric {
	case whiteIsZero, blackIsZero, rgbColour:
	case paletted:
		if p.samples > 1 {
			return unsupported("a palette with extra samples")
		}
	case separated:
		if p.samples != 4 || p.sampleType != (sampleType{unsigned, 8}) || p.number(tagInkSet, 1) != 1 {
			return unsupported("inks other than CMYK of 8 bits")
		}
	case yCbCr:
		if p.compression != jpegCoded || p.samples != 3 || p.planes != 1 {
			return unsupported("YCbCr colours that are in planes or not in JPEG")
		}
	case 8, 9, 10:
		return unsupported("Lab colours")
	case 32803, 34892:
		return unsupported("a camera's raw data")
	default:
		return unsupported(fmt.Sprintf("photometric interpretation %d", p.photometric))
	}
	return nil
}

func (p *page) readBlocks() error {
	const largestSpareTile = 4096 // tiles may be larger than a small image
	offsets, counts := uint16(tagStripOffsets), uint16(tagStripByteCounts)
	if p.has(tagTileOffsets) {
		offsets, counts = tagTileOffsets, tagTileByteCounts
	}
	p.block = p.size
	if rows := p.number(tagRowsPerStrip, 0); rows > 0 {
		p.block.Y = min(rows, p.size.Y)
	}
	if p.has(tagTileWidth) {
		p.block = image.Pt(p.number(tagTileWidth, 0), p.number(tagTileHeight, 0))
	}
	if min(p.block.X, p.block.Y) < 1 || p.block.X > max(2*p.size.X, largestSpareTile) ||
		p.block.Y > max(2*p.size.Y, largestSpareTile) {
		return fmt.Errorf("tiles of %d × %d do not suit the image", p.block.X, p.block.Y)
	}
	p.grid = image.Pt(intmath.CeilDiv(p.size.X, p.block.X), intmath.CeilDiv(p.size.Y, p.block.Y))
	n := p.planes * p.grid.X * p.grid.Y
	p.offsets, p.counts = p.numbers(offsets, n), p.numbers(counts, n)
	if n == 1 && len(p.offsets) == 1 && len(p.counts) == 0 { // some cameras leave it out
		p.counts = []uint64{uint64(p.file.Size()) - p.offsets[0]}
	}
	if len(p.offsets) < n || len(p.counts) < n {
		return errors.New("some strips or tiles are not listed")
	}
	for i, offset := range p.offsets {
		if p.compression == uncompressed { // some writers count the last strip as a whole one
			p.counts[i] = min(p.counts[i], uint64(p.blockBounds(i).Dy()*p.rowBytes()))
		}
		if !p.file.holds(offset, p.counts[i]) {
			return errCutShort
		}
	}
	return nil
}

// blockBounds returns the pixels of the image that lie in block i.
func (p *page) blockBounds(i int) image.Rectangle {
	corner := image.Pt(i%p.grid.X*p.block.X, i/p.grid.X%p.grid.Y*p.block.Y)
	return image.Rectangle{corner, corner.Add(p.block)}.Intersect(image.Rectangle{Max: p.size})
}

// rowSamples returns how many samples a row of a block has, and rowBytes what they take in the file.
func (p *page) rowSamples() int { return p.block.X * p.samples / p.planes }
func (p *page) rowBytes() int   { return intmath.CeilDiv(p.rowSamples()*p.bits, 8) }
