package imagefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"

	"dorsal/ops"
)

// A netpbm reads P1 to P7, and PFM. The library's decoder will not do: it takes a first
// pixel of 9, 10, 13 or 32 for white space, and misreads the plain formats.
type netpbm struct {
	*bufio.Reader
	kind                 byte // the digit or letter after P
	w, h, channels, most int
	order                binary.ByteOrder // of floats; nil for whole numbers
	err                  error            // the first failure
}

func netpbmHeader(file *io.SectionReader) (Header, error) {
	p := newNetpbm(file)
	header := Header{Stored: image.Pt(p.w, p.h), Orientation: Upright}
	if p.order != nil {
		header.sampleBytes = 8 * p.channels
	} else if p.most > 1 {
		header.stored = ops.Range{Hi: float64(p.most)}
	}
	return header, p.err
}

// decodePFM reads a portable float map, whose rows run from the bottom up.
func decodePFM(r io.Reader) (image.Image, error) {
	p := newNetpbm(r)
	if p.err != nil {
		return nil, p.err
	}
	s := newSamples(image.Pt(p.w, p.h), p.channels, sampleType{float, 32})
	for y := p.h - 1; y >= 0; y-- {
		row := s.from(0, y, 0)[:p.w*s.pixelBytes()]
		if _, err := io.ReadFull(p, row); err != nil {
			return nil, err
		}
		toBigEndian(row, s.bytes(), p.order)
	}
	return s, nil
}

func decodeNetpbm(r io.Reader) (image.Image, error) {
	p := newNetpbm(r)
	if p.err != nil {
		return nil, p.err
	}
	if !p.isPlain() && p.most == 255 {
		switch p.channels {
		case 1:
			grey := image.NewGray(image.Rect(0, 0, p.w, p.h))
			_, err := io.ReadFull(p, grey.Pix)
			return grey, err
		case 3:
			return p.readColours()
		}
	}
	picture, pix, from := p.newImage()
	samples := make([]int, p.w*p.channels+1)
	raw := make([]byte, p.rowBytes())
	opaque := len(samples) - 1
	samples[opaque] = p.most
	for y := 0; y < p.h && p.err == nil; y++ {
		p.readRow(samples[:opaque], raw)
		for x := range p.w {
			for _, channel := range from {
				i := x*p.channels + channel
				if channel == p.channels {
					i = opaque
				}
				pix = p.appendSample(pix, min(samples[i], p.most))
			}
		}
	}
	return picture, p.err
}

// readColours reads raw 8-bit colour, which is what cameras send, straight into planes.
func (p *netpbm) readColours() (image.Image, error) {
	im := ops.NewImage(p.w, p.h)
	row := make([]byte, p.rowBytes())
	for i := 0; i < len(im.R); i += p.w {
		if _, err := io.ReadFull(p, row); err != nil {
			return nil, err
		}
		deinterleave(im.R[i:][:p.w], im.G[i:][:p.w], im.B[i:][:p.w], row)
	}
	return im, nil
}

// isPlain reports whether the samples are written as text.
func (p *netpbm) isPlain() bool { return p.kind <= '3' }

// rowBytes returns the length of a row of raw samples.
func (p *netpbm) rowBytes() int {
	switch {
	case p.kind == '4':
		return (p.w + 7) / 8
	case p.order != nil:
		return 4 * p.w * p.channels
	case p.most > 255:
		return 2 * p.w * p.channels
	}
	return p.w * p.channels
}

// skipPlain reads past the samples of a plain picture.
func (p *netpbm) skipPlain() {
	samples := make([]int, p.w*p.channels)
	for y := 0; y < p.h && p.err == nil; y++ {
		p.readRow(samples, nil)
	}
}

func newNetpbm(r io.Reader) *netpbm {
	p := &netpbm{Reader: bufio.NewReader(r), channels: 1, most: 1}
	p.next()
	p.kind = p.next()
	if strings.IndexByte("36F", p.kind) >= 0 {
		p.channels = 3
	}
	switch p.kind {
	case '1', '4':
		p.w, p.h = p.number(), p.number()
	case '2', '3', '5', '6':
		p.w, p.h, p.most = p.number(), p.number(), p.number()
	case 'f', 'F':
		p.w, p.h = p.number(), p.number()
		p.order = binary.BigEndian
		if strings.HasPrefix(p.word(), "-") { // the sign of the scale
			p.order = binary.LittleEndian
		}
	default:
		p.readFields()
	}
	if p.err == nil && (p.most < 1 || p.most > 0xffff || p.channels < 1 || p.channels > 4) {
		p.err = errors.New("the header's depth or maximum is out of range")
	}
	return p
}

func (p *netpbm) readFields() {
	fields := map[string]*int{"WIDTH": &p.w, "HEIGHT": &p.h, "DEPTH": &p.channels, "MAXVAL": &p.most}
	for word := p.word(); word != "ENDHDR" && p.err == nil; word = p.word() {
		if field := fields[word]; field != nil {
			*field = p.number()
		}
	}
}

// newImage returns an image, its empty pixels to append to, and the file's channel for each of its own.
func (p *netpbm) newImage() (picture image.Image, pix []byte, from []int) {
	box := image.Rect(0, 0, p.w, p.h)
	from = [][]int{{0}, {0, 0, 0, 1}, {0, 1, 2, 3}, {0, 1, 2, 3}}[p.channels-1]
	switch {
	case p.channels == 1 && p.most == 255:
		im := image.NewGray(box)
		return im, im.Pix[:0], from
	case p.channels == 1:
		im := image.NewGray16(box)
		return im, im.Pix[:0], from
	case p.most == 255:
		im := image.NewNRGBA(box)
		return im, im.Pix[:0], from
	}
	im := image.NewNRGBA64(box)
	return im, im.Pix[:0], from
}

func (p *netpbm) appendSample(pix []byte, v int) []byte {
	if p.most == 255 {
		return append(pix, byte(v))
	}
	return binary.BigEndian.AppendUint16(pix, uint16((v*0xffff+p.most/2)/p.most))
}

func (p *netpbm) readRow(samples []int, raw []byte) {
	var sample func(i int) int
	switch {
	case p.kind == '1':
		raw = nil
		sample = func(int) int { return 1 - int(p.skipSpace()&1) }
	case p.isPlain():
		raw = nil
		sample = func(int) int { return p.number() }
	case p.kind == '4':
		sample = func(i int) int { return 1 - int(raw[i/8]>>(7-i%8)&1) }
	case p.most <= 255:
		sample = func(i int) int { return int(raw[i]) }
	default:
		sample = func(i int) int { return int(binary.BigEndian.Uint16(raw[2*i:])) }
	}
	_, p.err = io.ReadFull(p, raw)
	for i := range samples {
		samples[i] = sample(i)
	}
}

func (p *netpbm) next() (c byte) {
	if p.err == nil {
		c, p.err = p.ReadByte()
	}
	return c
}

// skipSpace returns the next byte that is neither white space nor in a comment.
func (p *netpbm) skipSpace() byte {
	for inComment := false; p.err == nil; {
		c := p.next()
		inComment = c == '#' || inComment && c != '\n' && c != '\r'
		if !inComment && c > ' ' {
			return c
		}
	}
	return 0
}

// word reads a word and just the one byte after it, since pixels may follow.
func (p *netpbm) word() string {
	word := make([]byte, 0, 32)
	for c := p.skipSpace(); c > ' ' && len(word) < cap(word); c, _ = p.ReadByte() {
		word = append(word, c)
	}
	return string(word)
}

func (p *netpbm) number() int {
	word := p.word()
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%q is not a number", word)
	}
	return int(n)
}
