package imagefile

import (
	"cmp"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"
)

// A tiffImage is the pages of a TIFF that make one image: a single page, or one for each channel.
// The library's decoder will not do: it knows only whole numbers in grey or RGB, and only the first page.
type tiffImage struct {
	pages []*page
	stack stack
}

func readTIFF(file *io.SectionReader) (*tiffImage, error) {
	directories, description, err := fullSizeDirectories(file)
	if err != nil {
		return nil, err
	}
	t := &tiffImage{stack: parseStack(description)}
	if err := t.stack.check(len(directories), directories[0].number(tagSamplesPerPixel, 1)); err != nil {
		return nil, err
	}
	for _, d := range t.inChannelOrder(directories) {
		p, err := newPage(d)
		if err != nil {
			return nil, err
		}
		t.pages = append(t.pages, p)
		if first := t.pages[0]; p.size != first.size || p.sampleType != first.sampleType || p.samples != first.samples {
			return nil, unsupported("channels of different sizes or types")
		}
	}
	return t, checkChannels(t.pages[0].size, t.channels())
}

// fullSizeDirectories leaves out thumbnails, the smaller levels of a pyramid, and masks of transparency.
// It stops at more pages than an image can have channels. The description is that of the file's first page.
func fullSizeDirectories(file *io.SectionReader) (full []*directory, description string, err error) {
	const reduced, transparency, mostDirectories = 1, 4, 16 * maxChannels
	f, err := openTIFF(file)
	if err != nil {
		return nil, "", err
	}
	first, err := f.directory(f.first)
	if err != nil {
		return nil, "", err
	}
	seen := map[uint64]bool{0: true, f.first: true}
	for d := first; ; {
		if d.number(tagSubfileType, 0)&(reduced|transparency) == 0 && (d == first || d.has(tagWidth)) {
			full = append(full, d)
		}
		if seen[d.next] || len(full) > maxChannels {
			break
		}
		if len(seen) > mostDirectories {
			return nil, "", unsupported("thousands of thumbnails")
		}
		seen[d.next] = true
		if d, err = f.directory(d.next); err != nil {
			return nil, "", err
		}
	}
	if len(full) == 0 && first.has(tagSubDirectories) {
		return nil, "", unsupported("a thumbnail in place of the image, as in a camera's raw file")
	}
	if len(full) == 0 {
		full = append(full, first)
	}
	return full, first.description(), nil
}

func (t *tiffImage) inChannelOrder(directories []*directory) []*directory {
	if len(t.stack.channelOfPage) != len(directories) {
		return directories
	}
	channel := func(d *directory) int { return t.stack.channelOfPage[slices.Index(directories, d)] }
	byChannel := func(a, b *directory) int { return cmp.Compare(channel(a), channel(b)) }
	return slices.SortedStableFunc(slices.Values(directories), byChannel)
}

func (t *tiffImage) channels() int { return len(t.pages) * t.pages[0].samples }

// alpha returns the channel of opacity, or 0, and whether the colours are already multiplied by it.
func (t *tiffImage) alpha() (channel int, premultiplied bool) {
	const associated, unassociated = 1, 2
	p := t.pages[0]
	// Unasked, tifffile marks the fourth channel of any array as opacity. Only 8-bit RGBA is likely to mean it.
	isData := t.stack.fromArray && (p.bits > 8 || p.planes > 1) || t.stack.fromMicroscope && p.bits > 8
	extra := p.numbers(tagExtraSamples, p.samples-1)
	i := slices.IndexFunc(extra, func(kind uint64) bool { return kind == associated || kind == unassociated })
	if i < 0 || len(t.pages) > 1 || isData && extra[i] == unassociated && p.photometric == rgbColour {
		return 0, false
	}
	return p.samples - len(extra) + i, extra[i] == associated
}

func tiffHeader(file *io.SectionReader) (Header, error) {
	t, err := readTIFF(file)
	if err != nil {
		return Header{}, err
	}
	p := t.pages[0]
	header := Header{Stored: p.size, Orientation: p.orientation(), Lossy: p.compression == jpegCoded}
	colours := t.channels()
	if alpha, _ := t.alpha(); alpha > 0 || len(t.pages) == 1 && p.photometric == separated {
		colours--
	}
	header.Extra = max(colours-3, 0)
	header.sampleBytes = t.channels() * p.bytes()
	if !p.hasRange() {
		header.sampleBytes += 4 * colours
	}
	return header, nil
}

func decodeTIFF(file *io.SectionReader) (image.Image, error) {
	t, err := readTIFF(file)
	if err != nil {
		return nil, err
	}
	first := t.pages[0]
	s := newSamples(first.size, t.channels(), first.sampleType)
	s.alpha, s.premultiplied = t.alpha()
	for i, p := range t.pages {
		if err := p.decode(s, i*p.samples); err != nil {
			return nil, err
		}
	}
	switch {
	case len(t.pages) > 1: // a palette there only tints a channel on the screen
	case first.photometric == paletted && s.bits <= 8:
		palette, err := first.palette()
		return &image.Paletted{Pix: s.pix, Stride: s.W, Rect: s.Bounds(), Palette: palette}, err
	case first.photometric == separated:
		return &image.CMYK{Pix: s.pix, Stride: 4 * s.W, Rect: s.Bounds()}, nil
	case first.photometric == whiteIsZero && s.kind == unsigned && s.hasRange():
		invertFirstChannel(s)
	}
	if s.bits < 8 {
		widenToBytes(s)
	}
	return s.standard(), nil
}

func (p *page) palette() (color.Palette, error) {
	n := 1 << p.bits
	levels := p.numbers(tagColorMap, 3*256)
	if len(levels) < 3*n {
		return nil, errors.New("the palette is incomplete")
	}
	third := len(levels) / 3
	palette := make(color.Palette, n)
	for i := range palette {
		palette[i] = color.RGBA64{uint16(levels[i]), uint16(levels[third+i]), uint16(levels[2*third+i]), 0xffff}
	}
	return palette, nil
}

func invertFirstChannel(s *Samples) {
	white := uint64(s.limits().Hi)
	width := s.bytes()
	step := s.pixelBytes()
	for i := 0; i < len(s.pix); i += step {
		putWord(s.pix[i:], width, white-getWord(s.pix[i:], width))
	}
}

// widenToBytes scales samples of fewer than 8 bits to 0..255, as the PNG decoder does.
func widenToBytes(s *Samples) {
	white := int(s.limits().Hi)
	for i, v := range s.pix {
		s.pix[i] = byte((255*int(v) + white/2) / white)
	}
	s.bits = 8
}
