package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"dorsal/ops"
)

// A pngKind is the end of a PNG's header: bit depth, colour type, and the methods of compression, filter and interlace.
type pngKind [5]byte

// plainPixelBytes holds the kinds that cameras and microscopes write, and the size of a pixel in each.
var plainPixelBytes = map[pngKind]int{
	{8, 0}:  1, // grey
	{16, 0}: 2,
	{8, 2}:  3, // red, green and blue
	{8, 6}:  4, // with alpha
}

// decodePlainPNG reads those kinds about twice as fast as package png does, with the same pixels.
// For any other file, or a damaged one, it returns nil and leaves the verdict to that package.
func decodePlainPNG(file *io.SectionReader) image.Image {
	const sizeAt, kindAt, headerEnd = 16, 24, 29
	head := readUpTo(file, headerEnd)
	if len(head) < headerEnd || string(head[sizeAt-4:sizeAt]) != "IHDR" {
		return nil
	}
	size := image.Pt(int(binary.BigEndian.Uint32(head[sizeAt:])), int(binary.BigEndian.Uint32(head[sizeAt+4:])))
	step := plainPixelBytes[pngKind(head[kindAt:])]
	if step == 0 {
		return nil
	}
	filtered, err := zlib.NewReader(bytes.NewReader(joinPixelData(readUpTo(file, mostCoded(step*size.X*size.Y)))))
	if err != nil {
		return nil
	}
	picture, store := newPlainPicture(size, step)
	// Each row has a pixel of zeros to its left. The number of its filter is read into the last byte of that.
	row := make([]byte, step*(1+size.X))
	above := make([]byte, len(row))
	for y := range size.Y {
		if _, err := io.ReadFull(filtered, row[step-1:]); err != nil {
			return nil
		}
		filter := row[step-1]
		row[step-1] = 0
		if !unfilter(filter, row, above, step) {
			return nil
		}
		store(y, row[step:])
		row, above = above, row
	}
	if _, err := io.ReadFull(filtered, row[:1]); err != io.EOF { // the end is where the checksum is compared
		return nil
	}
	return picture
}

// joinPixelData returns the contents of a file's IDAT chunks, which it moves together.
// It returns nil if a chunk is damaged or missing, or makes some colour transparent.
func joinPixelData(file []byte) []byte {
	const lengthBytes, nameBytes, checksumBytes = 4, 4, 4
	joined := file[:0]
	for rest := file[len(pngStart):]; len(rest) >= lengthBytes; {
		end := lengthBytes + nameBytes + int64(binary.BigEndian.Uint32(rest))
		if end+checksumBytes > int64(len(rest)) {
			break
		}
		chunk := rest[lengthBytes:end]
		if crc32.ChecksumIEEE(chunk) != binary.BigEndian.Uint32(rest[end:]) {
			break
		}
		switch string(chunk[:nameBytes]) {
		case "IDAT":
			joined = append(joined, chunk[nameBytes:]...)
		case "tRNS":
			return nil
		case "IEND":
			return joined
		}
		rest = rest[end+checksumBytes:]
	}
	return nil
}

// newPlainPicture returns a picture for pixels of so many bytes, and how to store a row of them in it.
func newPlainPicture(size image.Point, step int) (image.Image, func(y int, row []byte)) {
	into := func(pix []byte) func(int, []byte) {
		return func(y int, row []byte) { copy(pix[y*len(row):], row) }
	}
	switch box := (image.Rectangle{Max: size}); step {
	case 1:
		grey := image.NewGray(box)
		return grey, into(grey.Pix)
	case 2:
		deep := image.NewGray16(box)
		return deep, into(deep.Pix)
	case 4:
		straight := image.NewNRGBA(box)
		return straight, into(straight.Pix)
	}
	im := ops.NewImage(size.X, size.Y)
	return im, func(y int, row []byte) {
		i := y * im.W
		deinterleave(im.R[i:][:im.W], im.G[i:], im.B[i:], row)
	}
}

// The filters of PNG, each of which stores a byte less a prediction of it.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilter undoes a filter, and reports whether there is such a one. The rows begin with a pixel of zeros.
func unfilter(filter byte, row, above []byte, step int) bool {
	own := row[step:]
	left, up, corner := row[:len(own)], above[step:][:len(own)], above[:len(own)]
	switch filter {
	case filterSub:
		for i := range own {
			own[i] += left[i]
		}
	case filterUp:
		for i := range own {
			own[i] += up[i]
		}
	case filterAverage:
		for i := range own {
			own[i] += byte((int(left[i]) + int(up[i])) >> 1)
		}
	case filterPaeth:
		unfilterPaeth(own, left, up, corner)
	}
	return filter <= filterPaeth
}

// unfilterPaeth predicts each byte by the first of three neighbours that is nearest to left + up − corner.
// A photo's grain would defeat branches, so each neighbour goes under its distance and its rank, and the least wins.
func unfilterPaeth(own, left, up, corner []byte) {
	left, up, corner = left[:len(own)], up[:len(own)], corner[:len(own)]
	for i := range own {
		a, b, c := int(left[i]), int(up[i]), int(corner[i])
		fromA, fromB := b-c, a-c
		fromC := fromA + fromB
		own[i] += byte(min(fromA*fromA<<10|a, fromB*fromB<<10|1<<8|b, fromC*fromC<<10|2<<8|c))
	}
}
