package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"dorsal/ops"
)

func TestPNGRoundTrip(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 500, 301))
	noise(picture.Pix[:len(picture.Pix)/2]) // half grain and half flat, in several pieces
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	want := FromImage(picture)
	path := filepath.Join(t.TempDir(), "a.PNG")
	for _, src := range []image.Image{picture, want} {
		if err := Write(path, src); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%T comes back changed (%v)", src, err)
		}
	}
}

func TestJPEGIsWrittenOverWhite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jpg")
	if err := Write(path, image.NewNRGBA(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	if m, err := ReadMap(path); err != nil || m.At(3, 3) != 1 {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestJPEGInBandsHasThePixelsOfAWholeOne(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {3, 9000}, {5000, 33}, {333, 1001}, {256, 256}} {
		box := image.Rectangle{Max: size}.Add(image.Pt(3, 5))
		grey := image.NewGray(box)
		colour := noisyYCbCr(box, image.YCbCrSubsampleRatio444)
		noise(grey.Pix)
		for _, picture := range []image.Image{grey, FromImage(colour).RGBA()} {
			var banded, whole bytes.Buffer
			err := errors.Join(EncodeJPEG(&banded, picture, 80),
				jpeg.Encode(&whole, picture, &jpeg.Options{Quality: 80}))
			if err != nil {
				t.Fatal(err)
			}
			got, err := Read(save(t, "banded.jpg", banded.String()))
			if want, _ := Read(save(t, "whole.jpg", whole.String())); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%T of %v differs (%v)", picture, size, err)
			}
		}
	}
}

func TestJPEGRefusesWhatItCannotHold(t *testing.T) {
	err := EncodeJPEG(io.Discard, image.NewGray(image.Rect(0, 0, 1, 1<<16)), 80)
	if err == nil || !strings.Contains(err.Error(), "1 × 65536") {
		t.Errorf("got %v", err)
	}
}

func TestWriteRefusesOtherNames(t *testing.T) {
	err := Write(filepath.Join(t.TempDir(), "a.gif"), ops.NewImage(1, 1))
	if err == nil || !strings.Contains(err.Error(), ".png or .jpg") {
		t.Errorf("got %v", err)
	}
}

func TestNPYRoundTrip(t *testing.T) {
	want := ops.Map{W: 3, H: 2, Pix: []float32{0, -1.5, 1e12, math.SmallestNonzeroFloat32, 0.1, 7}}
	path := filepath.Join(t.TempDir(), "a.npy")
	if err := WriteNPY(path, want); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadMap(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func npyFile(header, data string) string {
	return fmt.Sprintf("%s\x01\x00\x76\x00%-117s\n%s", npyMagic, header, data)
}

func TestNPYHeadersOfOtherWriters(t *testing.T) {
	for _, header := range []string{
		"{'descr': '|u1', 'fortran_order': False, 'shape': (2, 12)}",
		`{"shape":(2,12,),"fortran_order":False,"descr":"<u1"}`,
		"{'descr': '|u1', 'fortran_order': False, 'shape': (2L, 12L), }",
	} {
		m, err := ReadMap(save(t, "a.npy", npyFile(header, strings.Repeat("\x01", 24))))
		if err != nil || m.Size() != image.Pt(12, 2) {
			t.Errorf("%s: got %v, %v", header, m.Size(), err)
		}
	}
}

func TestReadNPY(t *testing.T) {
	for _, c := range []struct{ dtype, fortran, shape, data, want string }{
		{"|u1", "True", "(2, 3)", "\x01\x02\x03\x04\x05\x06", "{3 2 [1 3 5 2 4 6]}"},
		{">i2", "False", "(1, 1, 2)", "\xff\xfe\x01\x00", "{2 1 [-2 256]}"},
		{"<f8", "False", "(1, 1)", "\x00\x00\x00\x00\x00\x00\xe0\x3f", "{1 1 [0.5]}"},
		{"<f4", "False", "(1, 1)", "\x00\x00\xc0\x7f", "row 0, column 0 holds NaN"},
		{"<f4", "False", "(2, 2)", "\x00\x00\x00\x00", "cut short"},
		{"<c8", "False", "(1, 1)", "", `type "<c8"`},
		{"|u1", "False", "(2, 2, 3)", "", "shape is [2 2 3]"},
		{"|u1", "False", "(99999, 99999)", "", "over the limit"},
	} {
		header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", c.dtype, c.fortran, c.shape)
		m, err := ReadMap(save(t, "a.npy", npyFile(header, c.data)))
		if got := fmt.Sprint(m, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", header, got, c.want)
		}
	}
}

func BenchmarkEncodePNG(b *testing.B) {
	picture := image.NewRGBA(image.Rect(0, 0, 800, 600))
	noise(picture.Pix)
	for i := range picture.Pix { // a ramp with a photo's grain
		picture.Pix[i] = byte(i%picture.Stride/16) + picture.Pix[i]%8 | byte(255*(i%4/3))
	}
	for b.Loop() {
		encoded(EncodePNG, picture)
	}
}
