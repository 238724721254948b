package imagefile

import (
	"image"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/kovidgoyal/imaging/jpeg"
)

func TestJPEGsOfTheSameCoefficientsAgree(t *testing.T) {
	baseline := testFile(t, "baseline.jpg")
	frame := baseline
	for strings.Contains(frame, "\xff\xc4") {
		start, end := findSegment([]byte(frame), defineHuffman)
		frame = frame[:start] + frame[end:]
	}
	progressive := testFile(t, "progressive-restarts.jpg")
	want := mustRead(t, "testdata/baseline.jpg")
	for name, contents := range map[string]string{
		"no Huffman tables":          frame,
		"progressive, with restarts": progressive,
		"fill bytes before restarts": strings.ReplaceAll(progressive, "\xff\xd1", "\xff\xff\xd1"),
		"three scans, with restarts": testFile(t, "three-scans-restarts.jpg"),
	} {
		if got, err := Read(save(t, "a.jpg", contents)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs (%v)", name, err)
		}
	}
}

func TestPlainJPEGsHaveTheLibrarysPixels(t *testing.T) {
	files := []string{testFile(t, "baseline.jpg")}
	for _, size := range []image.Point{{1, 1}, {17, 9}, {203, 411}} {
		colour := noisyYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio444)
		grey := &image.Gray{Pix: colour.Y, Stride: colour.YStride, Rect: colour.Rect}
		for _, quality := range []int{1, 60, 100} {
			encode := func(w io.Writer, picture image.Image) error { return EncodeJPEG(w, picture, quality) }
			files = append(files, encoded(encode, colour), encoded(encode, grey))
		}
	}
	for i, contents := range files {
		want, err := jpeg.Decode(strings.NewReader(contents))
		got := decodePlainJPEG(inMemory([]byte(contents)))
		if err != nil || got == nil || !reflect.DeepEqual(FromImage(got), FromImage(want)) {
			t.Errorf("file %d differs (%v)", i, err)
		}
	}
}

func TestADamagedJPEGIsReadAsTheLibraryReadsIt(t *testing.T) {
	whole := testFile(t, "baseline.jpg")
	_, coded := findSegment([]byte(whole), startOfScan)
	for i := coded; i < len(whole); i++ {
		damaged := []byte(whole)
		damaged[i] ^= 1 << (i % 8)
		got := decodePlainJPEG(inMemory(damaged))
		want, err := jpeg.Decode(strings.NewReader(string(damaged)))
		if got != nil && (err != nil || !reflect.DeepEqual(FromImage(got), FromImage(want))) {
			t.Errorf("it differs with a bit of byte %d flipped (%v)", i, err)
		}
	}
}

func TestOrientationIsFoundAfterFillBytesAndOtherMetadata(t *testing.T) {
	plain := testFile(t, "baseline.jpg")
	for _, before := range []string{"\xff\xff\xff", "\xff\xe1\x00\x06XMP\x00"} {
		header, err := ReadHeader(save(t, "a.jpg", plain[:2]+before+"\xff\xe1\x00\x22"+exif(6)+plain[2:]))
		if err != nil || header.Size() != image.Pt(18, 21) {
			t.Errorf("after %q: got %+v, %v", before, header, err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	picture := FromImage(noisyYCbCr(image.Rect(0, 0, 100, 75), image.YCbCrSubsampleRatio444)).Resize(800, 600).RGBA()
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"JPEG": encodeJPEG, "PNG": EncodePNG, "TIFF": encodeTIFF,
	} {
		path := save(b, "picture", encoded(encode, picture))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustRead(b, path)
			}
		})
	}
}
