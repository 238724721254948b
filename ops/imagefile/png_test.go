package imagefile

import (
	"bytes"
	"compress/zlib"
	"image/png"
	"reflect"
	"slices"
	"testing"
)

// pngOfNoise returns a file of 13 × 40 whose rows take each filter in turn. Its data is in two chunks.
func pngOfNoise(kind pngKind, step int, more ...byte) []byte {
	stride := 1 + 13*step
	rows := make([]byte, 40*stride)
	noise(rows)
	for i := range rows {
		if i > len(rows)/2 {
			rows[i] &= 1 // so that Paeth's distances tie
		}
		if i%stride == 0 {
			rows[i] = byte(i / stride % 5)
		}
	}
	var data bytes.Buffer
	w := zlib.NewWriter(&data)
	w.Write(append(rows, more...))
	w.Close()
	file := appendChunk([]byte(pngStart), "IHDR", append([]byte{0, 0, 0, 13, 0, 0, 0, 40}, kind[:]...))
	file = appendChunk(file, "IDAT", data.Next(50))
	file = appendChunk(file, "IDAT", data.Bytes())
	return appendChunk(file, "IEND", nil)
}

func TestPlainPNGsHaveTheLibrarysPixels(t *testing.T) {
	for kind, step := range plainPixelBytes {
		file := pngOfNoise(kind, step)
		want, err := png.Decode(bytes.NewReader(file))
		got := decodePlainPNG(inMemory(file))
		if err != nil || got == nil {
			t.Fatalf("%v is not read (%v)", kind, err)
		}
		for _, o := range []Orientation{Upright, 6} {
			if !reflect.DeepEqual(convert(got, Header{Orientation: o}), convert(want, Header{Orientation: o})) {
				t.Errorf("%v differs in orientation %d", kind, o)
			}
		}
	}
}

func TestDamagedPNGsAreRefused(t *testing.T) {
	whole := pngOfNoise(pngKind{8, 2}, 3)
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for name, file := range map[string][]byte{
		"a flipped bit":   flipped,
		"no end":          whole[:len(whole)-12],
		"a byte too many": pngOfNoise(pngKind{8, 2}, 3, 0),
		"too few bytes":   pngOfNoise(pngKind{8, 6}, 3),
	} {
		if _, err := Encoded(file).Decode(); err == nil {
			t.Errorf("a file with %s is read", name)
		}
	}
}
