package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"dorsal/ops"
)

// maxFrameBytes bounds the memory that a frame with no end can take.
const maxFrameBytes = 256 << 20

const (
	errFrameCut  = refusal("the frame is cut short")
	errNoFrame   = refusal("the data is not a Netpbm, PNG or JPEG image")
	errLongFrame = refusal("the frame is over the limit of 256 MB; scale it down")
)

// The marks by which frames are told.
const (
	pngStart    = "\x89PNG\r\n\x1a\n"
	endChecksum = "\xae\x42\x60\x82" // of PNG's last chunk
	jpegFirst   = "\xff\xd8\xff"
)

var (
	netpbmStart = regexp.MustCompile(`^P[1-7Ff]\s`)
	boundary    = regexp.MustCompile(`^(--|Content-)[[:graph:]]*$`)
	chunkName   = regexp.MustCompile(`^[A-Za-z]{4}$`)
)

// Encoded is the bytes of one picture's file.
type Encoded []byte

// Header is [ReadHeader] for a picture in memory.
func (e Encoded) Header() (header Header, err error) {
	defer survive(&err)
	_, header, err = identify(inMemory(e))
	return header, err
}

// Decode is [Read] for a picture in memory.
func (e Encoded) Decode() (im *ops.Image, err error) {
	defer survive(&err)
	stored, header, err := decode(inMemory(e))
	if err != nil {
		return nil, err
	}
	return convert(stored, header), nil
}

// A Splitter parts a stream of Netpbm, PNG and JPEG pictures into frames.
// It returns a whole frame without waiting for any byte that follows.
type Splitter struct {
	source  io.Reader
	ahead   []byte // read, and not yet returned
	err     error  // that ended the source
	begun   bool
	damaged bool // what lies ahead is the rest of a frame that has been reported
}

// NewSplitter returns the splitter of a stream.
func NewSplitter(source io.Reader) *Splitter { return &Splitter{source: source} }

// Next returns the next frame, or [io.EOF] after the last. Any other
// error stands for one damaged frame, and the next call looks for the one after it.
func (s *Splitter) Next() (Encoded, error) {
	if !s.begun {
		s.begun = true
		if err := s.checkKind(); err != nil {
			*s = Splitter{begun: true, err: io.EOF}
			return nil, err
		}
	}
	isPadding := s.skipToFrame()
	wasDamaged := s.damaged
	s.damaged = false
	switch {
	case !isPadding && !wasDamaged:
		return nil, errNoFrame
	case len(s.ahead) == 0:
		err := s.err
		s.err = io.EOF
		return nil, err
	}
	end, err := s.frameEnd()
	frame := s.ahead[:end:end]
	s.ahead = s.ahead[end:]
	if err != nil {
		s.damaged = true
		return nil, err
	}
	return frame, nil
}

// checkKind refuses a file of another kind, in which a search would find thumbnails and chance matches.
func (s *Splitter) checkKind() error {
	const advice = "name its file, or send frames as Netpbm, PNG or JPEG"
	if s.atFrame() || !s.has(8) {
		return nil
	}
	f, err := sniff(bytes.NewReader(s.ahead))
	if err == nil && !slices.Contains([]string{"Netpbm", "PFM", "PNG", "JPEG"}, f.name) {
		return fmt.Errorf("%s cannot be read as a stream; %s", f.name, advice)
	}
	if s.hasAt(4, "ftyp") || s.hasAt(0, "RIFF") || s.hasAt(0, "\x1a\x45\xdf\xa3") || s.hasAt(0, "YUV4MPEG") {
		return errors.New("a video cannot be read as a stream; " + advice)
	}
	return nil
}

// has reads until n bytes lie ahead, and reports whether they do.
func (s *Splitter) has(n int) bool {
	const leastRead = 1 << 16
	if n > maxFrameBytes {
		return false
	}
	for len(s.ahead) < n && s.err == nil {
		if n > cap(s.ahead) {
			s.ahead = slices.Grow(s.ahead, max(n-len(s.ahead), len(s.ahead), leastRead))
		}
		var read int
		read, s.err = s.source.Read(s.ahead[len(s.ahead):cap(s.ahead)])
		s.ahead = s.ahead[:len(s.ahead)+read]
	}
	return len(s.ahead) >= n
}

// hasAt reports whether a mark lies at an offset. It waits for no byte after one that differs.
func (s *Splitter) hasAt(offset int, mark string) bool {
	for i := range len(mark) {
		if !s.has(offset+i+1) || s.ahead[offset+i] != mark[i] {
			return false
		}
	}
	return true
}

// index returns the offset of a mark's first place between two offsets, or -1. It reads no further than it must.
func (s *Splitter) index(mark string, from, to int) int {
	for from+len(mark) <= to && s.has(from+len(mark)) {
		end := min(len(s.ahead), to)
		if i := bytes.Index(s.ahead[from:end], []byte(mark)); i >= 0 {
			return from + i
		}
		from = end - len(mark) + 1
	}
	return -1
}

// whyShort returns the reason that the end of a frame was not reached.
func (s *Splitter) whyShort() error {
	if s.err == nil {
		return errLongFrame
	}
	return errFrameCut
}

func (s *Splitter) atFrame() bool {
	return s.hasAt(0, jpegFirst) || s.hasAt(0, pngStart) || s.atNetpbm()
}

// atNetpbm asks for a whole header, since the two bytes that begin one are common among pixels.
func (s *Splitter) atNetpbm() bool {
	const longestHeader = 1 << 13
	if !s.hasAt(0, "P") || !s.has(3) || !netpbmStart.Match(s.ahead[:3]) {
		return false
	}
	p := newNetpbm(io.LimitReader(&lookahead{Splitter: s}, longestHeader))
	return p.err == nil && p.w > 0 && p.h > 0
}

// skipToFrame drops all before the next frame. It reports whether
// that was only white space, zeros or the boundary of a multipart stream.
func (s *Splitter) skipToFrame() (isPadding bool) {
	const longestBoundary = 1024
	var skipped []byte
	for s.has(1) && !s.atFrame() {
		if c := s.ahead[0]; strings.IndexByte("\x00 \t\r\n", c) < 0 && len(skipped) <= longestBoundary {
			skipped = append(skipped, c)
		}
		s.ahead = s.ahead[1:]
	}
	return len(skipped) == 0 || len(skipped) <= longestBoundary && boundary.Match(skipped)
}

// frameEnd returns the length of the frame ahead. With an error, it returns where the search for the next may begin.
func (s *Splitter) frameEnd() (int, error) {
	switch s.ahead[0] {
	case jpegFirst[0]:
		return s.jpegEnd()
	case pngStart[0]:
		return s.pngEnd()
	}
	return s.netpbmEnd()
}

// jpegEnd steps over each segment, since one may hold a thumbnail with an end marker of its own.
func (s *Splitter) jpegEnd() (int, error) {
	for at := len(jpegStart); ; {
		at = s.index("\xff", at, maxFrameBytes)
		if at < 0 || !s.has(at+2) {
			return len(s.ahead), s.whyShort()
		}
		switch marker := s.ahead[at+1]; {
		case marker == endOfImage:
			return at + 2, nil
		case marker == startOfImage:
			return at, errFrameCut
		case marker == 0xff || marker < startOfFrame || firstRestart <= marker && marker < startOfImage:
			at++
			continue
		case !s.has(at + 4):
			return at + 2, s.whyShort()
		case marker == startOfScan:
			at += 4
			continue
		}
		end := at + 2 + max(int(binary.BigEndian.Uint16(s.ahead[at+2:])), 2)
		if !s.hasAt(end, "\xff") {
			if next := s.index(jpegFirst, at+2, end+len(jpegFirst)); next >= 0 {
				return next, errFrameCut
			}
		}
		at = end
	}
}

// pngEnd steps over each chunk: its length, its name, its contents and their checksum.
func (s *Splitter) pngEnd() (int, error) {
	const head, checksum = 8, 4
	for at := len(pngStart); ; {
		if !s.has(at + head) {
			return len(pngStart), s.whyShort()
		}
		name := string(s.ahead[at+4 : at+head])
		if !chunkName.MatchString(name) {
			return len(pngStart), refusal("the PNG data is damaged")
		}
		end := at + head + int(min(binary.BigEndian.Uint32(s.ahead[at:]), maxFrameBytes)) + checksum
		if name == "IDAT" { // a frame cut short here must not hold back the next
			if next := s.index(pngStart, at+head, end); next >= 0 {
				return next, errFrameCut
			}
		}
		switch {
		case !s.has(end):
			return len(pngStart), s.whyShort()
		case name == "IEND" && string(s.ahead[end-checksum:end]) != endChecksum:
			return at, errFrameCut
		case name == "IEND":
			return end, nil
		}
		at = end
	}
}

// netpbmEnd counts the bytes of a raw picture, and the samples of a plain one.
func (s *Splitter) netpbmEnd() (int, error) {
	source := &lookahead{Splitter: s}
	p := newNetpbm(source)
	start := source.read - p.Buffered()
	if err := checkSize(p.w, p.h); err != nil {
		return start, err
	}
	if p.isPlain() {
		p.skipPlain()
		if p.err != nil {
			return start, errFrameCut
		}
		return source.read - p.Buffered(), nil
	}
	end := start + p.h*p.rowBytes()
	if end > maxFrameBytes {
		return start, errLongFrame
	}
	if !s.has(end) {
		return start, s.whyShort()
	}
	// Raw pixels have no checksum. A frame that was cut short shows by the next one's header
	// among its pixels, and by the lack of one after them.
	header := string(s.ahead[:start])
	next := s.index(header, start, min(end+len(header)-1, len(s.ahead)))
	if next >= 0 && s.has(end+1) && !s.hasAt(end, header[:2]) {
		return next, errFrameCut
	}
	return end, nil
}

// A lookahead reads what lies ahead of a splitter, and leaves it there.
type lookahead struct {
	*Splitter
	read int
}

func (l *lookahead) Read(p []byte) (int, error) {
	if !l.has(l.read + 1) {
		return 0, io.EOF
	}
	n := copy(p, l.ahead[l.read:])
	l.read += n
	return n, nil
}
