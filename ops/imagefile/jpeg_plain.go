package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"io"

	"github.com/kovidgoyal/imaging/jpeg"

	"dorsal/internal/base/kernel"
)

// decodePlainJPEG reads what cameras write: one sequential scan, in grey or YCbCr. It gives the library's pixels,
// several times as fast. For any other file, or a damaged one, it returns nil and leaves the verdict to the library.
func decodePlainJPEG(file *io.SectionReader) image.Image {
	config, err := jpeg.DecodeConfig(rewound(file))
	if err != nil || config.ColorModel != color.GrayModel && config.ColorModel != color.YCbCrModel {
		return nil
	}
	var frame jpegFrame
	if frame.readTables(standardStart()[len(jpegStart)+4:]) != nil {
		return nil
	}
	for s := range segments(file) {
		if s.marker >= firstApplication {
			continue
		}
		contents := readUpTo(s.in(file), s.end)
		if s.marker == startOfScan {
			coded := segment{start: s.end, end: file.Size()}.in(file)
			return frame.decodeOnlyScan(contents, readUpTo(coded, mostCoded(3*config.Width*config.Height)))
		}
		if frame.readSegment(s.marker, contents) != nil || frame.progressive {
			return nil
		}
	}
	return nil
}

// decodeOnlyScan returns nil unless the scan is all of the picture.
func (f *jpegFrame) decodeOnlyScan(header, data []byte) image.Image {
	s, err := f.openScan(header, data)
	if err != nil || len(s.components) != len(f.components) {
		return nil
	}
	picture := f.newPicture()
	if picture == nil {
		return nil
	}
	batch := new(blockBatch)
	f.eachBlock(s.components, func(unit, place int, at image.Point) bool {
		c := s.components[place]
		s.startUnit(unit)
		s.readSequential(batch.next(c, at), place, &f.quantisers[c.quantiser])
		return s.err == nil
	})
	batch.flush()
	if s.err != nil || !bytes.HasPrefix(s.rest, jpegEnd) {
		return nil
	}
	return picture
}

// newPicture gives each component a plane of whole units. It returns nil if package image has no such subsampling.
func (f *jpegFrame) newPicture() image.Image {
	luma := f.components[0]
	whole := image.Rect(0, 0, 8*f.units.X*luma.sampling.X, 8*f.units.Y*luma.sampling.Y)
	box := image.Rectangle{Max: f.size}
	if len(f.components) == 1 {
		grey := image.NewGray(whole)
		luma.plane = grey.Pix
		return grey.SubImage(box)
	}
	cb, cr := f.components[1], f.components[2]
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		step := chromaStep(ratio)
		if cb.sampling == cr.sampling && luma.sampling == image.Pt(step.X*cb.sampling.X, step.Y*cb.sampling.Y) {
			colour := image.NewYCbCr(whole, ratio)
			luma.plane, cb.plane, cr.plane = colour.Y, colour.Cb, colour.Cr
			return colour.SubImage(box)
		}
	}
	return nil
}

// readSequential reads a whole block into its place in a batch, and scales it (T.81, F.2.2).
// Nearly all of a JPEG's bits pass through its loop.
func (s *scan) readSequential(dst []int32, place int, quantiser *[64]int32) {
	run, size := s.symbol(s.dcTables[place])
	if run != 0 {
		s.fail(errBadCode)
	}
	s.dc[place] += s.signed(size)
	dst[0] = int32(s.dc[place]) * quantiser[0]
	table, data, at := s.acTables[place], s.data, s.at
	for k := uint(1); k < 64; k++ {
		window := peek(data, at)
		c := table.findShort(window)
		if c.length == 0 {
			c = table.find(window)
		}
		size := uint(c.symbol & 15)
		at += uint(c.length) + size
		k += uint(c.symbol >> 4)
		if size == 0 && c.symbol != sixteenZeros || k >= 64 {
			if c.symbol != endOfBlock || c.length == 0 {
				s.fail(errBadCode)
			}
			break
		}
		dst[zigzag[k]] = extend(window<<(c.length&63), size) * quantiser[k]
	}
	s.at = at
	s.checkEnd()
}

// The symbols of AC coefficients that have no value.
const (
	endOfBlock   = 0x00
	sixteenZeros = 0xf0
)

// zigzag holds the place in a batch of each coefficient of its first block, in the order of a file (T.81, A.3.6).
var zigzag = func() (places [64]int) {
	k := 0
	for diagonal := range 15 {
		for i := max(diagonal-7, 0); i <= min(diagonal, 7); i++ {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			places[k] = y*kernel.BlockRow + x*kernel.Blocks
			k++
		}
	}
	return places
}()

// A blockBatch gathers the coefficients of some blocks, and turns them into samples together.
type blockBatch struct {
	values  [64 * kernel.Blocks]int32
	packed  [16 * kernel.Blocks]uint32
	targets [kernel.Blocks]blockTarget
	count   int
}

// A blockTarget is a plane from a block's top left corner on.
type blockTarget struct {
	pix    []byte
	stride int
}

// next returns the room for the coefficients of one more block, which are zero.
func (b *blockBatch) next(c *component, at image.Point) []int32 {
	if b.count == kernel.Blocks {
		b.flush()
	}
	stride := 8 * c.stride
	b.targets[b.count] = blockTarget{c.plane[8*(at.Y*stride+at.X):], stride}
	b.count++
	return b.values[b.count-1:]
}

func (b *blockBatch) flush() {
	kernel.InverseAcross(b.values[:], 8, kernel.Blocks)
	kernel.InverseDown(b.values[:], kernel.BlockRow)
	kernel.PackSamples(b.packed[:], b.values[:], 16, kernel.Blocks)
	for i, t := range b.targets[:b.count] {
		for y := range 8 {
			left, right := b.packed[2*y*kernel.Blocks+i], b.packed[(2*y+1)*kernel.Blocks+i]
			binary.LittleEndian.PutUint64(t.pix[y*t.stride:], uint64(right)<<32|uint64(left))
		}
	}
	clear(b.values[:])
	b.count = 0
}
