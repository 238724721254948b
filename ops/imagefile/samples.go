package imagefile

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// The limits on an image of many channels.
const (
	maxChannels = 256
	maxSamples  = 4 * ops.MaxPixels
)

type sampleKind int

const (
	unsigned sampleKind = iota
	signed
	float
)

// A sampleType is how a file writes each number.
type sampleType struct {
	kind sampleKind
	bits int
}

// bytes returns the room that a sample takes in memory: 1, 2, 4 or 8.
func (t sampleType) bytes() int {
	n := 1
	for 8*n < t.bits {
		n *= 2
	}
	return n
}

func (t sampleType) isReadable() bool {
	switch t.kind {
	case unsigned:
		return 1 <= t.bits && t.bits <= 32 || t.bits == 64
	case signed:
		return slices.Contains([]int{8, 16, 32, 64}, t.bits)
	}
	return slices.Contains([]int{16, 32, 64}, t.bits)
}

// hasRange reports whether the type's own limits can serve as black and white. Nothing fills a wider type.
func (t sampleType) hasRange() bool { return t.kind != float && t.bits <= 16 }

// limits returns the least and greatest whole number, or 0:1 for floats.
func (t sampleType) limits() ops.Range {
	switch t.kind {
	case unsigned:
		return ops.Range{Hi: math.Ldexp(1, t.bits) - 1}
	case signed:
		half := math.Ldexp(1, t.bits-1)
		return ops.Range{Lo: -half, Hi: half - 1}
	}
	return ops.Range{Hi: 1}
}

// value decodes the big-endian sample at the start of b.
func (t sampleType) value(b []byte, width int) float64 {
	word := getWord(b, width)
	switch {
	case t.kind == unsigned:
		return float64(word)
	case t.kind == signed:
		return float64(int64(word<<(64-t.bits)) >> (64 - t.bits))
	case t.bits == 16:
		return halfFloat(uint16(word))
	case t.bits == 32:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

// halfFloat decodes IEEE 754's binary16.
func halfFloat(word uint16) float64 {
	sign := 1 - 2*float64(word>>15)
	exponent := int(word >> 10 & 31)
	fraction := float64(word & 1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

func getWord(b []byte, width int) uint64 {
	switch width {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.BigEndian.Uint16(b))
	case 4:
		return uint64(binary.BigEndian.Uint32(b))
	}
	return binary.BigEndian.Uint64(b)
}

func putWord(b []byte, width int, word uint64) {
	switch width {
	case 1:
		b[0] = byte(word)
	case 2:
		binary.BigEndian.PutUint16(b, uint16(word))
	case 4:
		binary.BigEndian.PutUint32(b, uint32(word))
	default:
		binary.BigEndian.PutUint64(b, word)
	}
}

// toBigEndian reorders in place the bytes of samples of one width.
func toBigEndian(samples []byte, width int, order binary.ByteOrder) {
	if order == binary.BigEndian || width == 1 {
		return
	}
	for i := 0; i < len(samples); i += width {
		slices.Reverse(samples[i : i+width])
	}
}

// copySamples copies n runs of width bytes, which lie so many bytes apart in dst and in src.
func copySamples(dst []byte, dstStep int, src []byte, srcStep, n, width int) {
	if dstStep == width && srcStep == width {
		copy(dst, src[:n*width])
		return
	}
	if width == 1 { // a call to copy would cost more than the byte
		for i := range n {
			dst[i*dstStep] = src[i*srcStep]
		}
		return
	}
	for i := range n {
		copy(dst[i*dstStep:][:width], src[i*srcStep:])
	}
}

// Samples are a file's exact numbers, where no type of package image can hold them: signed, floating-point
// and wide ones, and channels that are not colours. As an [image.Image] they show their first channel, in grey.
type Samples struct {
	W, H, Channels int

	sampleType
	pix           []byte // big-endian, with the channels of a pixel together
	alpha         int    // the channel of opacity; 0 if there is none
	premultiplied bool
}

func newSamples(size image.Point, channels int, t sampleType) *Samples {
	pix := make([]byte, size.X*size.Y*channels*t.bytes())
	return &Samples{W: size.X, H: size.Y, Channels: channels, sampleType: t, pix: pix}
}

func checkChannels(size image.Point, channels int) error {
	if channels > maxChannels {
		return refusal(fmt.Sprintf("%d channels are over the limit of %d; save those that matter",
			channels, maxChannels))
	}
	if channels > maxSamples/(size.X*size.Y) {
		return refusal(fmt.Sprintf("%d channels of %d × %d are over the limit of %d million samples; cut it into tiles",
			channels, size.X, size.Y, maxSamples/1_000_000))
	}
	return nil
}

// pixelBytes returns the distance from one pixel to the next.
func (s *Samples) pixelBytes() int { return s.Channels * s.bytes() }

// from returns the memory from one sample on.
func (s *Samples) from(x, y, channel int) []byte {
	return s.pix[((y*s.W+x)*s.Channels+channel)*s.bytes():]
}

// Row fills the first W places of dst with row y of a channel.
func (s *Samples) Row(dst []float64, channel, y int) {
	row := s.from(0, y, channel)
	step := s.pixelBytes()
	width := s.bytes()
	for x := range dst[:s.W] {
		dst[x] = s.value(row[x*step:], width)
	}
}

// ColorModel implements [image.Image].
func (s *Samples) ColorModel() color.Model { return color.Gray16Model }

// Bounds implements [image.Image].
func (s *Samples) Bounds() image.Rectangle { return image.Rect(0, 0, s.W, s.H) }

// At implements [image.Image].
func (s *Samples) At(x, y int) color.Color {
	if !image.Pt(x, y).In(s.Bounds()) {
		return color.Gray16{}
	}
	return color.Gray16{Y: level(s.value(s.from(x, y, 0), s.bytes()), s.limits())}
}

// level returns the place of a value in a range, from 0 to 65535.
func level(value float64, r ops.Range) uint16 {
	if value > r.Lo {
		return uint16(min((value-r.Lo)*0xffff/r.Span()+0.5, 0xffff))
	}
	return 0
}

// upright returns the image of the samples, turned and laid over white.
func (s *Samples) upright(o Orientation) *ops.Image {
	size := o.Size(s.Bounds().Size())
	limits := s.limits()
	if s.hasRange() {
		levels := planesOf(s, o, func(v float64) uint16 { return level(v, limits) })
		return ops.ImageOfChannels(size, levels, limits)
	}
	return ops.ImageOfValues(size, planesOf(s, o, func(v float64) float32 { return float32(v) }))
}

// planesOf returns an upright plane for each channel but that of opacity.
func planesOf[T uint16 | float32](s *Samples, o Orientation, convert func(float64) T) (planes [][]T) {
	for channel := range s.Channels {
		if s.alpha > 0 && channel == s.alpha {
			continue
		}
		plane := make([]T, s.W*s.H)
		parallel.Rows(s.W, s.H, func(y0, y1 int) {
			values := make([]float64, s.W)
			opacity := make([]float64, s.W)
			row := make([]T, s.W)
			for y := y0; y < y1; y++ {
				s.Row(values, channel, y)
				if channel < s.alpha {
					s.Row(opacity, s.alpha, y)
					s.layOverWhite(values, opacity)
				}
				for x, v := range values {
					row[x] = convert(v)
				}
				Turn(o, plane, row, y, s.Bounds().Size())
			}
		})
		planes = append(planes, plane)
	}
	return planes
}

func (s *Samples) layOverWhite(values, opacity []float64) {
	white := s.limits().Hi
	for x, a := range opacity {
		a = min(max(a, 0), white)
		if !s.premultiplied {
			values[x] = values[x] * a / white
		}
		values[x] += white - a
	}
}

// standard returns the samples as a type of package image, if one holds them exactly, and otherwise s.
func (s *Samples) standard() image.Image {
	colours := s.Channels
	if s.alpha > 0 {
		colours--
	}
	if s.kind != unsigned || s.bits != 8 && s.bits != 16 || colours != 1 && colours != 3 ||
		s.alpha > 0 && s.alpha != colours {
		return s
	}
	box := s.Bounds()
	stride := 4 * s.W * s.bytes()
	straight := s.alpha > 0 && !s.premultiplied
	switch {
	case s.Channels == 1 && s.bits == 8:
		return &image.Gray{Pix: s.pix, Stride: s.W, Rect: box}
	case s.Channels == 1:
		return &image.Gray16{Pix: s.pix, Stride: 2 * s.W, Rect: box}
	case s.bits == 8 && straight:
		return &image.NRGBA{Pix: s.fourChannels(), Stride: stride, Rect: box}
	case s.bits == 8:
		return &image.RGBA{Pix: s.fourChannels(), Stride: stride, Rect: box}
	case straight:
		return &image.NRGBA64{Pix: s.fourChannels(), Stride: stride, Rect: box}
	}
	return &image.RGBA64{Pix: s.fourChannels(), Stride: stride, Rect: box}
}

// fourChannels returns r, g, b and opacity, from those, from r, g and b, or from grey and opacity.
func (s *Samples) fourChannels() []byte {
	if s.Channels == 4 {
		return s.pix
	}
	width := s.bytes()
	pix := slices.Repeat([]byte{0xff}, 4*width*s.W*s.H)
	sources := []int{0, 1, 2}
	if s.Channels == 2 {
		sources = []int{0, 0, 0, 1}
	}
	parallel.Rows(s.W, s.H, func(y0, y1 int) {
		for y := y0; y < y1; y++ {
			for to, from := range sources {
				copySamples(pix[(4*y*s.W+to)*width:], 4*width, s.from(0, y, from), s.pixelBytes(), s.W, width)
			}
		}
	})
	return pix
}
