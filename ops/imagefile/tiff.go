package imagefile

import (
	"encoding/binary"
	"image"
	"io"

	"golang.org/x/image/tiff"
)

// decodeTIFF refuses colours in separate planes, which the decoder would take for interleaved.
func decodeTIFF(file *io.SectionReader) (image.Image, error) {
	const samplesPerPixel, planarConfiguration = 277, 284
	tags, err := readShortTags(file)
	if err != nil {
		return nil, err
	}
	if tags[planarConfiguration] == 2 && tags[samplesPerPixel] > 1 {
		return nil, tiff.UnsupportedError("colours in separate planes")
	}
	return tiff.Decode(file)
}

// readShortTags returns the first 16 bits of each tag of a TIFF's first page.
func readShortTags(file *io.SectionReader) (map[uint16]uint16, error) {
	var (
		head  [8]byte
		order binary.ByteOrder = binary.LittleEndian
		count uint16
	)
	if _, err := file.ReadAt(head[:], 0); err != nil {
		return nil, err
	}
	if head[0] == 'M' {
		order = binary.BigEndian
	}
	page := io.NewSectionReader(file, int64(order.Uint32(head[4:])), file.Size())
	if err := binary.Read(page, order, &count); err != nil {
		return nil, err
	}
	entries := make([][6]uint16, count) // tag, type, two for the count, two for the value
	err := binary.Read(page, order, entries)
	tags := map[uint16]uint16{}
	for _, entry := range entries {
		tags[entry[0]] = entry[4]
	}
	return tags, err
}
