package imagefile

import (
	"errors"
	"math/bits"
)

// A huffmanTable is how many codes there are of 1 to 16 bits, and their symbols in order.
type huffmanTable struct {
	counts  [16]byte
	symbols []byte
}

// A bitReader reads a JPEG's coded data, in which 0xff is followed by 0. After a failure it gives zeros.
type bitReader struct {
	data    []byte
	current byte
	held    int // how many bits of current are unread
	err     error
}

func (r *bitReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *bitReader) bit() int {
	if r.held == 0 {
		r.nextByte()
	}
	r.held--
	return int(r.current >> r.held & 1)
}

func (r *bitReader) nextByte() {
	r.current = 0
	r.held = 8
	switch {
	case len(r.data) < 2: // a marker must follow
		r.fail(errCutShort)
	case r.data[0] != 0xff:
		r.current = r.data[0]
		r.data = r.data[1:]
	case r.data[1] == 0:
		r.current = 0xff
		r.data = r.data[2:]
	default:
		r.fail(errors.New("a scan ends too soon"))
	}
}

func (r *bitReader) bits(n int) (value int) {
	for range n {
		value = value<<1 | r.bit()
	}
	return value
}

// signed reads a coefficient of n bits: RECEIVE and EXTEND in T.81, F.2.2.1.
func (r *bitReader) signed(n int) int16 {
	value := r.bits(n)
	if n > 0 && value>>(n-1) == 0 {
		value -= 1<<n - 1
	}
	return int16(value)
}

// symbol reads a canonical Huffman code, and returns the high and low halves of its symbol.
func (r *bitReader) symbol(t *huffmanTable) (run, size int) {
	code, index := 0, 0 // code counts from the first one of its length
	for _, count := range t.counts {
		code = code<<1 | r.bit()
		if code < int(count) {
			return int(t.symbols[index+code] >> 4), int(t.symbols[index+code] & 15)
		}
		code -= int(count)
		index += int(count)
	}
	r.fail(errors.New("a Huffman code is not in its table"))
	return 0, 0
}

// A scan decodes some bits of some coefficients of each block (T.81, G.1.2). A sequential one has them all.
type scan struct {
	bitReader
	first, last int  // the coefficients
	shift       int  // the lowest bit
	refines     bool // whether it adds one bit to those of an earlier scan

	dc    [4]int16 // the latest of each component
	empty int      // how many blocks are still to come that have no new coefficient: EOBRUN
}

// restart passes the marker that ends an interval, and any fill bytes before it.
func (s *scan) restart(interval int) {
	for len(s.data) >= 2 && (s.data[0] != 0xff || s.data[1] == 0xff || s.data[1] == 0) {
		s.data = s.data[1:]
	}
	switch {
	case len(s.data) < 2:
		s.fail(errCutShort)
	case s.data[1] != firstRestart+byte(interval%8):
		s.fail(errors.New("a restart marker is missing"))
	default:
		s.data = s.data[2:]
	}
	s.held = 0
	s.dc = [4]int16{}
	s.empty = 0
}

func (s *scan) readBlock(b *block, place int, dc, ac *huffmanTable) {
	switch {
	case s.first > 0:
	case s.refines:
		b[0] |= int16(s.bit()) << s.shift
	default:
		_, size := s.symbol(dc)
		s.dc[place] += s.signed(size)
		b[0] = s.dc[place] << s.shift
	}
	k := max(s.first, 1)
	for k <= s.last && s.empty == 0 && s.err == nil {
		run, size := s.symbol(ac)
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
