package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

// A huffmanTable is how many codes there are of 1 to 16 bits, and their symbols in order.
type huffmanTable struct {
	counts  [16]byte
	symbols []byte
	short   [1 << shortBits]code // by the bits that begin with each
}

// shortBits is the length of the codes that are found by one look.
const shortBits = 10

// A code is a symbol, and how many bits stand for it. The zero code is none.
type code struct{ symbol, length uint8 }

var errBadCode = errors.New("a Huffman code is not in its table")

func (t *huffmanTable) set(counts [16]byte, symbols []byte) {
	*t = huffmanTable{counts: counts, symbols: symbols}
	next := 0
	for length := uint8(1); length <= shortBits; length++ {
		for range counts[length-1] {
			for end := min(next+len(t.short)>>length, len(t.short)); next < end; next++ {
				t.short[next] = code{symbols[0], length}
			}
			symbols = symbols[1:]
		}
	}
}

// findShort is quicker than [huffmanTable.find], and misses the long codes.
func (t *huffmanTable) findShort(window uint64) code { return t.short[window>>(64-shortBits)] }

// find returns the code at the top of a window.
func (t *huffmanTable) find(window uint64) code {
	offset, index := 0, 0 // the offset counts from the first code of its length
	for i, count := range t.counts {
		offset = offset<<1 | int(window>>(63-i)&1)
		if offset < int(count) {
			return code{t.symbols[index+offset], uint8(i + 1)}
		}
		offset -= int(count)
		index += int(count)
	}
	return code{}
}

// A bitReader reads a JPEG's coded data, one restart interval at a time.
type bitReader struct {
	rest []byte // of the file, from the marker that ends the interval
	data []byte // of the interval, and then zeros
	at   uint   // how many bits of that have been read
	err  error
}

// padding is more bytes than a block can take, so that the end need be looked for only between blocks.
const padding = 512

// load takes in the next interval, in which 0xff is followed by a 0 that is no data.
func (r *bitReader) load() {
	r.data = r.data[:0]
	r.at = 0
	for {
		n := bytes.IndexByte(r.rest, 0xff)
		if n < 0 {
			n = len(r.rest)
		}
		r.data = append(r.data, r.rest[:n]...)
		r.rest = r.rest[n:]
		if len(r.rest) < 2 || r.rest[1] != 0 {
			break
		}
		r.data = append(r.data, 0xff)
		r.rest = r.rest[2:]
	}
	r.data = append(r.data, make([]byte, padding)...)
}

// checkEnd fails if more has been read than the interval holds. That explains any other failure.
func (r *bitReader) checkEnd() {
	switch {
	case r.at <= 8*uint(len(r.data)-padding):
	case len(r.rest) < 2:
		r.err = errCutShort
	default:
		r.err = errors.New("a scan ends too soon")
	}
}

func (r *bitReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// peek returns a window, whose top 57 bits are those of data from some place on.
func peek(data []byte, at uint) uint64 { return binary.BigEndian.Uint64(data[at/8:at/8+8]) << (at % 8) }

// extend returns the coefficient in the top bits of a window: RECEIVE and EXTEND in T.81, F.2.2.1.
// A negative one begins with 0, and is the complement of its magnitude.
func extend(window uint64, size uint) int32 {
	sign := ^(int64(window) >> 63)
	magnitude := int64((window ^ uint64(sign)) >> 1 >> (63 - size&15))
	return int32(magnitude ^ sign - sign)
}

func (r *bitReader) take(n int) (window uint64) {
	window = peek(r.data, r.at)
	r.at += uint(n)
	return window
}

func (r *bitReader) bit() int           { return r.bits(1) }
func (r *bitReader) bits(n int) int     { return int(r.take(n) >> (64 - n)) }
func (r *bitReader) signed(n int) int16 { return int16(extend(r.take(n), uint(n))) }

// symbol reads a Huffman code, and returns the high and low halves of its symbol.
func (r *bitReader) symbol(t *huffmanTable) (run, size int) {
	window := peek(r.data, r.at)
	c := t.findShort(window)
	if c.length == 0 {
		c = t.find(window)
	}
	if c.length == 0 {
		r.fail(errBadCode)
	}
	r.at += uint(c.length)
	return int(c.symbol >> 4), int(c.symbol & 15)
}

// A scan decodes some bits of some coefficients of each block (T.81, G.1.2). A sequential one has them all.
type scan struct {
	bitReader
	components         []*component
	dcTables, acTables []*huffmanTable // of each component
	first, last        int             // the coefficients
	shift              int             // the lowest bit
	refines            bool            // whether it adds one bit to those of an earlier scan
	restart            int             // how many units lie between restart markers; 0 for no markers

	interval int      // how many restart markers have been passed
	dc       [4]int16 // the latest of each component
	empty    int      // how many blocks are still to come that have no new coefficient: EOBRUN
}

// startUnit passes the marker that ends an interval, and any fill bytes before it, if a unit is the first of the next.
func (s *scan) startUnit(unit int) {
	if s.restart == 0 || unit < (s.interval+1)*s.restart {
		return
	}
	for len(s.rest) >= 2 && (s.rest[0] != 0xff || s.rest[1] == 0xff || s.rest[1] == 0) {
		s.rest = s.rest[1:]
	}
	switch {
	case len(s.rest) < 2:
		s.fail(errCutShort)
	case s.rest[1] != firstRestart+byte(s.interval%8):
		s.fail(errors.New("a restart marker is missing"))
	default:
		s.rest = s.rest[2:]
		s.load()
	}
	s.interval++
	s.dc = [4]int16{}
	s.empty = 0
}

func (s *scan) readBlock(b *block, place int) {
	defer s.checkEnd()
	switch {
	case s.first > 0:
	case s.refines:
		b[0] |= int16(s.bit()) << s.shift
	default:
		_, size := s.symbol(s.dcTables[place])
		s.dc[place] += s.signed(size)
		b[0] = s.dc[place] << s.shift
	}
	k := max(s.first, 1)
	for k <= s.last && s.empty == 0 && s.err == nil {
		run, size := s.symbol(s.acTables[place])
		if size == 0 && run < 15 {
			s.empty = 1<<run + s.bits(run)
			break
		}
		value := s.signed(size) << s.shift
		k = s.skipZeros(b, k, run)
		if k <= s.last {
			b[k] = value
		}
		k++
	}
	if s.empty > 0 {
		s.skipZeros(b, k, len(b))
		s.empty--
	}
}

// skipZeros returns the place of the zero that follows so many others, from k on.
// A refining scan has one more bit for each coefficient on the way that is not zero.
func (s *scan) skipZeros(b *block, k, zeros int) int {
	if !s.refines {
		return k + zeros
	}
	for ; k <= s.last; k++ {
		switch {
		case b[k] > 0:
			b[k] += int16(s.bit()) << s.shift
		case b[k] < 0:
			b[k] -= int16(s.bit()) << s.shift
		case zeros == 0:
			return k
		default:
			zeros--
		}
	}
	return k
}

// A bitWriter appends coded data.
type bitWriter struct {
	out  []byte
	pool uint64
	held int
}

func (w *bitWriter) bits(value, n int) {
	w.pool = w.pool<<n | uint64(value)&(1<<n-1)
	for w.held += n; w.held >= 8; w.held -= 8 {
		b := byte(w.pool >> (w.held - 8))
		w.out = append(w.out, b)
		if b == 0xff {
			w.out = append(w.out, 0)
		}
	}
}

// coefficient writes the symbol for a run of zeros and the size of the value after it, and then the value.
func (w *bitWriter) coefficient(zeros int, value int16) {
	v := int(value)
	size := bits.Len(uint(max(v, -v)))
	if v < 0 {
		v--
	}
	w.bits(zeros<<4|size, 8)
	w.bits(v, size)
}
