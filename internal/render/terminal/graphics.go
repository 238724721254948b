package terminal

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"
	itermfile "github.com/charmbracelet/x/ansi/iterm2"

	"dorsal/internal/render/draw"
	"dorsal/ops/imagefile"
)

const (
	kittyChunk  = 4096    // the most base64 in one of kitty's sequences
	iterm2Bytes = 780_000 // what fits, as base64, in iTerm2's longest sequence of 1 MiB
)

// writeKitty sends a PNG by kitty's graphics protocol.
func writeKitty(out *bytes.Buffer, picture image.Image, area window) error {
	// Before 0.35, kitty stretches a picture that is given only its columns or only its rows.
	pixels, cells := fitToCells(prepare(picture, area.pixels()), area)
	var file bytes.Buffer
	if err := encodePNG(&file, compact(pixels)); err != nil {
		return err
	}
	payload := base64.StdEncoding.AppendEncode(nil, file.Bytes())
	out.Grow(len(payload) + len(payload)/64)
	// q=2 forbids a reply, which would arrive as typed input.
	options := []string{"a=T", "f=100", "q=2", fmt.Sprint("c=", cells.X), fmt.Sprint("r=", cells.Y)}
	left := len(payload)
	for chunk := range slices.Chunk(payload, kittyChunk) {
		left -= len(chunk)
		out.WriteString(ansi.KittyGraphics(chunk, append(options, fmt.Sprint("m=", min(left, 1)))...))
		options = nil
	}
	return out.WriteByte('\n')
}

// fitToCells returns the columns and rows in which to show a picture, which the terminal stretches to fill them.
// Where that would visibly change its shape, the picture gains a transparent margin on the right or below.
func fitToCells(pixels *image.RGBA, area window) (_ *image.RGBA, cells image.Point) {
	const unseenStretch = 0.01
	size := pixels.Rect.Size()
	box := area.pixels()
	zoom := min(float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	fit := func(length, cell int) (count, padded int) {
		exact := float64(length) * zoom / float64(cell)
		if nearest := math.Round(exact); math.Abs(nearest-exact) <= unseenStretch*exact {
			return int(nearest), length
		}
		whole := math.Ceil(exact)
		return int(whole), int(math.Round(float64(length) * whole / exact))
	}
	var padded image.Point
	cells.X, padded.X = fit(size.X, area.cell.X)
	cells.Y, padded.Y = fit(size.Y, area.cell.Y)
	if padded == size {
		return pixels, cells
	}
	out := image.NewRGBA(image.Rectangle{Max: padded})
	for y := range size.Y {
		copy(out.Pix[y*out.Stride:], pixels.Pix[y*pixels.Stride:][:4*size.X])
	}
	return out, cells
}

// writeITerm2 sends a picture by iTerm2's protocol: as a PNG if it has few
// colours, as maps have, and otherwise as the best JPEG that fits.
func writeITerm2(out *bytes.Buffer, picture image.Image, area window) error {
	pixels := prepare(picture, area.pixels())
	var file bytes.Buffer
	var err error
	if indexed, ok := compact(pixels).(*image.Paletted); ok {
		err = encodePNG(&file, indexed)
	}
	for quality := 92; err == nil && quality > 0 && (file.Len() == 0 || file.Len() > iterm2Bytes); quality -= 22 {
		file.Reset()
		err = imagefile.EncodeJPEG(&file, pixels, quality)
	}
	if err != nil {
		return err
	}
	content := base64.StdEncoding.AppendEncode(nil, file.Bytes())
	sequence := itermfile.File{Inline: true, Size: int64(file.Len()), Content: content}
	if columns, rows := area.limit(pixels.Rect.Size()); columns > 0 {
		sequence.Width = itermfile.Cells(columns)
	} else {
		sequence.Height = itermfile.Cells(rows)
	}
	out.WriteString(ansi.ITerm2(sequence))
	return out.WriteByte('\n')
}

// prepare shrinks a picture to fit box. The terminal enlarges what is smaller,
// but blurs it, so the pixels of a very small picture are first made into blocks.
func prepare(picture image.Image, box image.Point) *image.RGBA {
	const sharpEnough = 640
	size := picture.Bounds().Size()
	if size.X > box.X || size.Y > box.Y {
		return draw.Scale(picture, draw.Fit(size, box))
	}
	factor := min(min(box.X, sharpEnough)/size.X, min(box.Y, sharpEnough)/size.Y)
	return draw.Scale(picture, size.Mul(max(factor, 1)))
}

// compact returns pixels with a palette, a third of the bytes to send, if it has few enough colours.
func compact(pixels *image.RGBA) image.Image {
	out := image.NewPaletted(pixels.Rect, nil)
	// An open-addressed table is several times quicker here than a map.
	const slots = 1 << 12
	var table [slots]struct {
		colour uint32
		index  uint8
		used   bool
	}
	for i := range out.Pix {
		p := pixels.Pix[4*i:][:4]
		colour := binary.LittleEndian.Uint32(p)
		slot := colour * 0x9e3779b1 >> 20
		for table[slot].used && table[slot].colour != colour {
			slot = (slot + 1) % slots
		}
		entry := &table[slot]
		if !entry.used {
			if len(out.Palette) == 256 {
				return pixels
			}
			entry.colour = colour
			entry.index = uint8(len(out.Palette))
			entry.used = true
			out.Palette = append(out.Palette, color.RGBA{p[0], p[1], p[2], p[3]})
		}
		out.Pix[i] = entry.index
	}
	return out
}

// encodePNG leaves a small picture with a palette uncompressed, since compressing takes longer than sending it.
func encodePNG(file *bytes.Buffer, picture image.Image) error {
	if indexed, ok := picture.(*image.Paletted); ok && len(indexed.Pix) <= 700_000 {
		return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(file, picture)
	}
	return imagefile.EncodePNG(file, picture)
}
