package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"dorsal/internal/base/intmath"
)

// A block is the 64 coefficients of 8 × 8 samples, in zigzag order.
type block [64]int16

// A component is one channel of a JPEG.
type component struct {
	id        byte
	sampling  image.Point // how many of its blocks lie in a unit of an interleaved scan
	coded     image.Point // how many a scan of it alone holds
	stride    int         // blocks to a row, with those that pad the last unit
	quantiser byte

	// It is decoded to one of these.
	blocks []block
	plane  []byte
}

func (c *component) block(at image.Point) *block { return &c.blocks[at.Y*c.stride+at.X] }

// A jpegFrame gathers the coefficients of a JPEG's scans.
type jpegFrame struct {
	size        image.Point
	components  []*component
	units       image.Point // of an interleaved scan, across and down
	progressive bool
	restart     int                // how many units lie between restart markers; 0 for no markers
	tables      [2][4]huffmanTable // for DC and for AC
	quantisers  [4][64]int32       // in zigzag order
}

var errBadSegment = errors.New("a segment is malformed")

// toSequential codes a JPEG again as one scan with no restart markers. It keeps every coefficient, and so every pixel.
func toSequential(file *io.SectionReader) ([]byte, error) {
	const mostScans = 256 // each costs a pass over the picture, however short it is
	data, err := io.ReadAll(rewound(file))
	if err != nil {
		return nil, err
	}
	data = slices.Concat(standardStart(), data[len(jpegStart):])
	var frame jpegFrame
	out := slices.Clone(jpegStart)
	scans := 0
	end := 0
	for s := range segments(inMemory(data)) {
		contents := data[s.start:s.end]
		end = int(s.end)
		switch s.marker {
		case startOfFrame, extendedFrame, progressiveFrame:
			err = frame.readSegment(s.marker, contents)
			out = appendSegment(out, extendedFrame, contents)
			for _, c := range frame.components {
				c.blocks = make([]block, c.stride*frame.units.Y*c.sampling.Y)
			}
		case defineHuffman, defineRestart:
			err = frame.readSegment(s.marker, contents)
		case startOfScan:
			scans++
			if scans > mostScans {
				return nil, unsupported("hundreds of scans")
			}
			err = frame.readScan(contents, data[s.end:])
		default:
			out = appendSegment(out, s.marker, contents)
		}
		if err != nil {
			return nil, err
		}
	}
	if !bytes.Contains(data[end:], jpegEnd) {
		return nil, errCutShort
	}
	return append(frame.appendScan(out), jpegEnd...), nil
}

func appendSegment(out []byte, marker byte, contents []byte) []byte {
	out = binary.BigEndian.AppendUint16(append(out, 0xff, marker), uint16(2+len(contents)))
	return append(out, contents...)
}

// readSegment takes note of a frame's header, or of tables for the scans that follow.
func (f *jpegFrame) readSegment(marker byte, contents []byte) error {
	switch marker {
	case startOfFrame, extendedFrame, progressiveFrame:
		f.progressive = marker == progressiveFrame
		return f.readComponents(contents)
	case defineHuffman:
		return f.readTables(contents)
	case defineQuantisers:
		return f.readQuantisers(contents)
	case defineRestart:
		if len(contents) == 2 {
			f.restart = int(binary.BigEndian.Uint16(contents))
			return nil
		}
	}
	return errBadSegment
}

// readQuantisers reads a segment of quantisation tables (T.81, B.2.4.1).
func (f *jpegFrame) readQuantisers(segment []byte) error {
	for len(segment) > 0 {
		width, id := 1+int(segment[0]>>4), segment[0]&15
		if width > 2 || id > 3 || len(segment) < 1+64*width {
			return errBadSegment
		}
		for k := range 64 {
			f.quantisers[id][k] = int32(getWord(segment[1+k*width:], width))
		}
		segment = segment[1+64*width:]
	}
	return nil
}

// readComponents reads a frame's header (T.81, B.2.2).
func (f *jpegFrame) readComponents(header []byte) error {
	if f.components != nil || len(header) < 9 || len(header) != 6+3*int(header[5]) || header[5] > 4 {
		return errBadSegment
	}
	size := image.Pt(int(binary.BigEndian.Uint16(header[3:])), int(binary.BigEndian.Uint16(header[1:])))
	if err := checkSize(size.X, size.Y); err != nil {
		return err
	}
	f.size = size
	var most image.Point
	for entry := range slices.Chunk(header[6:], 3) {
		sampling := image.Pt(int(entry[1]>>4), int(entry[1]&15))
		if !sampling.In(image.Rect(1, 1, 5, 5)) || entry[2] > 3 {
			return errBadSegment
		}
		most = image.Pt(max(most.X, sampling.X), max(most.Y, sampling.Y))
		f.components = append(f.components, &component{id: entry[0], sampling: sampling, quantiser: entry[2]})
	}
	f.units = image.Pt(intmath.CeilDiv(size.X, 8*most.X), intmath.CeilDiv(size.Y, 8*most.Y))
	for _, c := range f.components {
		c.coded = image.Pt(intmath.CeilDiv(size.X*c.sampling.X, 8*most.X), intmath.CeilDiv(size.Y*c.sampling.Y, 8*most.Y))
		c.stride = f.units.X * c.sampling.X
	}
	return nil
}

// readTables reads a segment of Huffman tables (T.81, B.2.4.2).
func (f *jpegFrame) readTables(segment []byte) error {
	for len(segment) > 0 {
		class, id := segment[0]>>4, segment[0]&15
		if len(segment) < 17 || class > 1 || id > 3 {
			return errBadSegment
		}
		counts := [16]byte(segment[1:])
		n := 0
		for _, count := range counts {
			n += int(count)
		}
		if len(segment) < 17+n {
			return errBadSegment
		}
		f.tables[class][id].set(counts, segment[17:17+n])
		segment = segment[17+n:]
	}
	return nil
}

// eachBlock visits the blocks of some components in the order of their scan (T.81, A.2), until visit returns false.
// It passes the number of the block's unit, its component's place in the scan, and its own among that one's blocks.
func (f *jpegFrame) eachBlock(components []*component, visit func(unit, place int, at image.Point) bool) {
	units := f.units
	if len(components) == 1 {
		units = components[0].coded
	}
	for unit := range units.X * units.Y {
		column, row := unit%units.X, unit/units.X
		for place, c := range components {
			per := c.sampling
			if len(components) == 1 {
				per = image.Pt(1, 1)
			}
			for y := range per.Y {
				for x := range per.X {
					if !visit(unit, place, image.Pt(column*per.X+x, row*per.Y+y)) {
						return
					}
				}
			}
		}
	}
}

// openScan reads a scan's header (T.81, B.2.3). Its coded data follows in the rest of the file.
func (f *jpegFrame) openScan(header, rest []byte) (*scan, error) {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) || header[0] > 4 {
		return nil, errBadSegment
	}
	s := &scan{bitReader: bitReader{rest: rest}, last: 63, restart: f.restart}
	for entry := range slices.Chunk(header[1:len(header)-3], 2) {
		i := slices.IndexFunc(f.components, func(c *component) bool { return c.id == entry[0] })
		if i < 0 || slices.Contains(s.components, f.components[i]) || entry[1]>>4 > 3 || entry[1]&15 > 3 {
			return nil, errBadSegment
		}
		s.components = append(s.components, f.components[i])
		s.dcTables = append(s.dcTables, &f.tables[0][entry[1]>>4])
		s.acTables = append(s.acTables, &f.tables[1][entry[1]&15])
	}
	if f.progressive {
		tail := header[len(header)-3:]
		s.first, s.last = int(tail[0]), int(tail[1])
		s.refines = tail[2]>>4 > 0
		s.shift = int(tail[2] & 15)
	} else if f.restart == 0 {
		s.data = make([]byte, 0, len(rest)+padding)
	}
	if s.first > s.last || s.last > 63 {
		return nil, errBadSegment
	}
	s.load()
	return s, nil
}

// readScan adds a scan to the coefficients.
func (f *jpegFrame) readScan(header, rest []byte) error {
	s, err := f.openScan(header, rest)
	if err != nil {
		return err
	}
	f.eachBlock(s.components, func(unit, place int, at image.Point) bool {
		s.startUnit(unit)
		s.readBlock(s.components[place].block(at), place)
		return s.err == nil
	})
	return s.err
}

// appendScan writes all the coefficients as one sequential scan (T.81, F.1.2).
// The file is only passed to the decoder, so each symbol has itself, in 8 bits, as its code.
func (f *jpegFrame) appendScan(out []byte) []byte {
	table := make([]byte, 16, 16+255)
	table[7] = 255
	for symbol := range 255 {
		table = append(table, byte(symbol))
	}
	out = appendSegment(out, defineHuffman, slices.Concat([]byte{0x00}, table, []byte{0x10}, table))
	header := []byte{byte(len(f.components))}
	for _, c := range f.components {
		header = append(header, c.id, 0)
	}
	w := bitWriter{out: appendSegment(out, startOfScan, append(header, 0, 63, 0))}
	var previous [4]int16
	f.eachBlock(f.components, func(_, place int, at image.Point) bool {
		b := f.components[place].block(at)
		w.coefficient(0, b[0]-previous[place])
		previous[place] = b[0]
		zeros := 0
		for _, v := range b[1:] {
			if v == 0 {
				zeros++
				continue
			}
			for ; zeros > 15; zeros -= 16 {
				w.coefficient(15, 0)
			}
			w.coefficient(zeros, v)
			zeros = 0
		}
		if zeros > 0 {
			w.coefficient(0, 0)
		}
		return true
	})
	w.bits(0x7f, 7)
	return w.out
}
