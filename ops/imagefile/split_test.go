package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// noisyFrame returns the file of a picture that is one pixel wider than its seed.
func noisyFrame(t *testing.T, kind string, seed int) []byte {
	const h = 9
	w := seed + 1
	picture := image.NewGray(image.Rect(0, 0, w, h))
	rand.NewChaCha8([32]byte{byte(seed)}).Read(picture.Pix)
	var file bytes.Buffer
	var err error
	switch kind {
	case "PNG":
		err = EncodePNG(&file, picture)
	case "JPEG":
		err = EncodeJPEG(&file, picture, 90)
	case "JPEG with a thumbnail":
		thumbnail := noisyFrame(t, "JPEG", 0)
		length := len(thumbnail) + 2
		file.Write([]byte{0xff, startOfImage, 0xff, exifApplication, byte(length >> 8), byte(length)})
		file.Write(slices.Concat(thumbnail, noisyFrame(t, "JPEG", seed)[2:]))
	case "P2":
		fmt.Fprintf(&file, "P2 %d %d 255\n%s\n", w, h, strings.Trim(fmt.Sprint(picture.Pix), "[]"))
	case "P4":
		fmt.Fprintf(&file, "P4 %d %d\n%s", w, h, picture.Pix[:(w+7)/8*h])
	case "P5":
		fmt.Fprintf(&file, "P5\n# a comment\n%d %d\n1023\n%s", w, h, bytes.Repeat(picture.Pix, 2))
	case "P6":
		fmt.Fprintf(&file, "P6\n%d %d\n255\n%s", w, h, bytes.Repeat(picture.Pix, 3))
	case "P7":
		fmt.Fprintf(&file, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 1\nMAXVAL 255\nENDHDR\n%s", w, h, picture.Pix)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

var frameKinds = []string{"PNG", "JPEG", "JPEG with a thumbnail", "P2", "P4", "P5", "P6", "P7"}

// widths returns that of each frame of a stream, and 0 for one that is damaged.
func widths(stream ...[]byte) (all []int) {
	splitter := NewSplitter(iotest.HalfReader(bytes.NewReader(slices.Concat(stream...))))
	for {
		frame, err := splitter.Next()
		if err == io.EOF {
			return all
		}
		width := 0
		if im, errDecoding := frame.Decode(); errors.Join(err, errDecoding) == nil {
			width = im.W
		}
		all = append(all, width)
	}
}

func TestAFrameWaitsForNoLaterByte(t *testing.T) {
	var arrived bytes.Buffer
	splitter := NewSplitter(iotest.OneByteReader(&arrived)) // to read too far would end the stream
	for seed, kind := range slices.Repeat(frameKinds, 2) {
		sent := noisyFrame(t, kind, seed)
		arrived.Write(sent)
		frame, err := splitter.Next()
		if err != nil || splitter.err != nil || !bytes.Equal(frame, sent) {
			t.Fatalf("%s: got %d of %d bytes: %v, %v", kind, len(frame), len(sent), err, splitter.err)
		}
	}
}

func TestAStreamThatEndsMidFrame(t *testing.T) {
	for _, kind := range frameKinds {
		frame := noisyFrame(t, kind, 9)
		for end := 1; end < len(frame)-4; end++ { // a plain picture may lose its last digits unseen
			got := widths(frame, frame[:end])
			if len(got) < 2 || got[0] != 10 || got[1] != 0 || len(got) > 2 && kind != "JPEG with a thumbnail" {
				t.Fatalf("%s cut at %d gives %v", kind, end, got)
			}
		}
	}
}

func TestTheStreamGoesOnAfterDamage(t *testing.T) {
	for _, kind := range []string{"PNG", "JPEG", "P2", "P6", "P7"} {
		frame := noisyFrame(t, kind, 39)
		for name, damaged := range map[string][]byte{
			"cut early":    frame[:len(frame)/4],
			"cut late":     frame[:len(frame)*9/10],
			"with no mark": frame[2:],
		} {
			if got := widths(frame, damaged, frame, frame); !slices.Equal(got, []int{40, 0, 40, 40}) {
				t.Errorf("%s %s gives %v", kind, name, got)
			}
		}
	}
}

func TestWhatMayLieBetweenFrames(t *testing.T) {
	frame := noisyFrame(t, "JPEG", 9)
	for _, between := range []string{"\r\n", "\x00\x00\x00", "\r\n--camera\r\nContent-Type: image/jpeg\r\n\r\n"} {
		padding := []byte(between)
		if got := widths(padding, frame, padding, frame, padding); !slices.Equal(got, []int{10, 10}) {
			t.Errorf("%q gives %v", between, got)
		}
	}
}

func TestPixelsThatSpellAHeader(t *testing.T) {
	const header = "P5 12 1 255\n"
	frame := []byte(header + header)
	if got := widths(frame, frame); !slices.Equal(got, []int{12, 12}) {
		t.Errorf("got %v", got)
	}
}

func TestAFramePastTheLimitIsPassedOver(t *testing.T) {
	got := widths([]byte("P6 99999 99999 255\nabc"), []byte("P6 10000 10000 255\nabc"), noisyFrame(t, "P6", 1))
	if !slices.Equal(got, []int{0, 0, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestRawColoursOfEveryWidth(t *testing.T) {
	for seed := range 20 {
		file := noisyFrame(t, "P6", seed)
		im, err := Encoded(file).Decode()
		if err != nil {
			t.Fatal(err)
		}
		for i, sample := range file[len(file)-3*len(im.R):] {
			if got := im.Planes()[i%3][i/3]; got != uint16(sample)*257 {
				t.Fatalf("at a width of %d, sample %d is %d, not 257 × %d", im.W, i, got, sample)
			}
		}
	}
}
