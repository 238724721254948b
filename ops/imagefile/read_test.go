package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

func save(t testing.TB, name, contents string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func encoded(encode func(io.Writer, image.Image) error, picture image.Image) string {
	var out bytes.Buffer
	if err := encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}

func encodeJPEG(w io.Writer, m image.Image) error {
	return jpeg.Encode(w, m, &jpeg.Options{Quality: 90})
}
func encodeGIF(w io.Writer, m image.Image) error  { return gif.Encode(w, m, nil) }
func encodeTIFF(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }

func noise(pix []byte) { rand.NewChaCha8([32]byte{}).Read(pix) }

func exif(o Orientation) string {
	return "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
		string(rune(o)) + "\x00\x00\x00\x00\x00\x00"
}

func chunk(name, contents string) string {
	return name + string(binary.LittleEndian.AppendUint32(nil, uint32(len(contents)))) +
		contents + "\x00"[:len(contents)%2]
}

// flatWebP returns a lossless bitstream of 2 × 1 pixels, whose codes each have one symbol.
func flatWebP(c color.NRGBA) string {
	var bits []byte
	put := func(value, n int) {
		for i := range n {
			bits = append(bits, byte(value>>i&1))
		}
	}
	put(0x2f|1<<8, 40+3)
	for _, symbol := range []uint8{c.G, c.R, c.B, c.A, 0} {
		put(0b101|int(symbol)<<3, 11)
	}
	stream := make([]byte, len(bits)/8+2)
	for i, bit := range bits {
		stream[i/8] |= bit << (i % 8)
	}
	return chunk("VP8L", string(stream))
}

func TestRead(t *testing.T) {
	row := image.Rect(0, 0, 2, 1)
	deep := image.NewNRGBA64(row)
	copy(deep.Pix, "\x00\x01\x00\x02\x00\x03\xff\xff\x00\x00\x00\x00\x00\x00\x40\x00")
	inset := &gif.GIF{
		Image:  []*image.Paletted{image.NewPaletted(image.Rect(1, 0, 2, 1), color.Palette{color.Black})},
		Delay:  []int{0},
		Config: image.Config{Width: 2, Height: 1},
	}
	upright := encoded(png.Encode, deep)
	afterHeader := 33
	turnedPNG := string(appendChunk([]byte(upright[:afterHeader]), "eXIf", []byte(exif(6)[6:]))) + upright[afterHeader:]
	still := flatWebP(color.NRGBA{1, 0, 255, 255})
	frame := "\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	animation := chunk("ANIM", frame[:6]) + chunk("ANMF", frame+still) + chunk("ANMF", "?")
	extended := func(flags string) string {
		return "WEBP" + chunk("VP8X", flags+"\x00\x00\x00\x01\x00\x00\x00\x00\x00")
	}
	for _, c := range []struct{ name, contents, want string }{
		{"16-bit PNG", encoded(png.Encode, deep), "2 1 [1 49151] [2 49151] [3 49151]"},
		{"16-bit TIFF", encoded(encodeTIFF, deep), "2 1 [1 49151] [2 49151] [3 49151]"},
		{"BMP", encoded(bmp.Encode, &image.Gray{Pix: []byte{1, 255}, Stride: 2, Rect: row}),
			"2 1 [257 65535] [257 65535] [257 65535]"},
		{"GIF", encoded(func(w io.Writer, _ image.Image) error { return gif.EncodeAll(w, inset) }, nil),
			"2 1 [65535 0] [65535 0] [65535 0]"},
		{"WebP", chunk("RIFF", "WEBP"+still), "2 1 [257 257] [0 0] [65535 65535]"},
		{"turned WebP", chunk("RIFF", extended("\x08")+still+chunk("EXIF", exif(6))),
			"1 2 [257 257] [0 0] [65535 65535]"},
		{"animated WebP", chunk("RIFF", extended("\x02")+animation), "2 1 [257 257] [0 0] [65535 65535]"},
		{"P1", "P1 2 1\n01", "2 1 [65535 0] [65535 0] [65535 0]"},
		{"P2", "P2\n# note\n2 1 # size\n5\n1\t5", "2 1 [13107 65535] [13107 65535] [13107 65535]"},
		{"P3", "P3 1 1 65535 1 2 300\n", "1 1 [1] [2] [300]"},
		{"P4", "P4\n2 1\n\x80", "2 1 [0 65535] [0 65535] [0 65535]"},
		{"P5", "P5\n1 1\n65535\n\x01\x02", "1 1 [258] [258] [258]"},
		{"P6 that begins like white space", "P6\n1 1\n255\n\n #", "1 1 [2570] [8224] [8995]"},
		{"PFM", "Pf\n1 2\n-1.0\n\x00\x00\x80\x3f\x00\x00\x00\x00", "1 2 [0 65535] [0 65535] [0 65535]"},
		{"turned PNG", turnedPNG, "1 2 [1 49151] [2 49151] [3 49151]"},
		{"P7", "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x01\xff\x01\x00",
			"2 1 [257 65535] [257 65535] [257 65535]"},
	} {
		im, err := Read(save(t, "misnamed.jpg", c.contents))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := fmt.Sprint(im.W, im.H, im.R, im.G, im.B); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestOrientation(t *testing.T) {
	blocks := image.NewGray(image.Rect(0, 0, 3*48, 2*48)) // numbered 0 to 5, and larger than a tile
	for i := range blocks.Pix {
		blocks.Pix[i] = byte(i/blocks.Stride/48*3+i%blocks.Stride/48) * 32
	}
	plain := encoded(encodeJPEG, blocks)
	orders := strings.Fields("012345 012345 210543 543210 345012 031425 304152 524130 251403 012345")
	for o, want := range orders {
		path := save(t, "a.jpg", plain[:2]+"\xff\xe1\x00\x22"+exif(Orientation(o))+plain[2:])
		im, err := Read(path)
		header, _ := ReadHeader(path)
		if err != nil || header.Size() != im.Bounds().Size() {
			t.Fatalf("orientation %d: header %v (%v)", o, header, err)
		}
		for i, v := range im.B {
			if block := i/im.W/48*(im.W/48) + i%im.W/48; byte((v/257+16)/32) != want[block]-'0' {
				t.Fatalf("orientation %d: pixel %d is %d", o, i, v/257)
			}
		}
	}
}

func TestReadRefuses(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 32, 32))
	noise(picture.Pix)
	cases := map[string]string{
		"":                         "is empty",
		"hello":                    "is not a JPEG",
		"\x00\x00\x00\x18ftypheic": "HEIC images cannot be read; convert",
		"version https://git-lfs.": "git lfs pull",
		"P5 20000 10001 255 ":      "over the limit of 200 megapixels",
		"P5 0 1 255 ":              "no pixels",
		"P2 1 1 255 x":             "damaged",
		"P6 2 2 255 abc":           "cut short",
	}
	encoders := []func(io.Writer, image.Image) error{encodeJPEG, png.Encode, encodeGIF, encodeTIFF, bmp.Encode}
	for _, encode := range encoders {
		whole := encoded(encode, picture)
		cases[whole[:len(whole)*3/4]], cases[whole[:12]] = "cut short", "cut short"
	}
	for contents, want := range cases {
		path := save(t, "a.png", contents)
		_, err := Read(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path+": ") {
			t.Errorf("%.20q: got %v, want %q", contents, err, want)
		}
	}
}

// onlyAt hides an image's type, and so the fast paths.
type onlyAt struct{ image.Image }

func TestFastPathsAgreeWithAt(t *testing.T) {
	box := image.Rect(-3, 5, 20, 16)
	grey, deep, straight, opaque := image.NewGray(box), image.NewGray16(box), image.NewNRGBA(box), image.NewRGBA(box)
	paletted := image.NewPaletted(box, slices.Repeat(color.Palette{color.NRGBA{9, 99, 199, 77}, color.Black}, 128))
	for _, pix := range [][]byte{grey.Pix, deep.Pix, straight.Pix, paletted.Pix} {
		noise(pix)
	}
	for i := range opaque.Pix {
		opaque.Pix[i] = min(straight.Pix[i], straight.Pix[i|3])
	}
	for _, whole := range []interface {
		SubImage(image.Rectangle) image.Image
	}{grey, deep, straight, opaque, paletted} {
		if src := whole.SubImage(box.Inset(2)); !reflect.DeepEqual(FromImage(src), FromImage(onlyAt{src})) {
			t.Errorf("%T differs", src)
		}
	}
}

func TestList(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"b.JPG", "a.heic", "._b.JPG", "notes.txt"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{filepath.Join(folder, "a.heic"), filepath.Join(folder, "b.JPG")}
	if got, err := List(folder); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
