package imagefile

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/parallel"
)

// EncodeJPEG writes a picture, over white, with a quality from 1 to 100. Package jpeg uses
// one core, so it is given bands of rows, which restart markers join into a file with the same pixels.
func EncodeJPEG(w io.Writer, picture image.Image, quality int) error {
	box := picture.Bounds()
	if box.Empty() || max(box.Dx(), box.Dy()) > math.MaxUint16 {
		return fmt.Errorf("a JPEG has 1 to %d pixels a side, and this is %d × %d; save it as PNG",
			math.MaxUint16, box.Dx(), box.Dy())
	}
	crop, unit := croppable(picture)
	unitsAcross := intmath.CeilDiv(box.Dx(), unit)
	rows := unit * max(1, 1<<15/(unit*unit*unitsAcross))
	bands := make([][]byte, intmath.CeilDiv(box.Dy(), rows))
	err := parallel.For(context.Background(), len(bands), func(_, i int) error {
		var band bytes.Buffer
		err := jpeg.Encode(&band, crop(image.Rect(0, i*rows, box.Dx(), (i+1)*rows)), &jpeg.Options{Quality: quality})
		bands[i] = band.Bytes()
		return err
	})
	if err == nil {
		_, err = w.Write(joinBands(bands, box.Dy(), unitsAcross*rows/unit))
	}
	return err
}

// croppable returns how to take parts of a picture, counted from its
// corner, and the side of the squares in which package jpeg will code them.
func croppable(picture image.Image) (crop func(image.Rectangle) image.Image, unit int) {
	if grey, ok := picture.(*image.Gray); ok {
		return func(r image.Rectangle) image.Image { return grey.SubImage(r.Add(grey.Rect.Min)) }, 8
	}
	colour, ok := picture.(*image.RGBA)
	if !ok || !colour.Opaque() {
		colour = FromImage(picture).RGBA()
	}
	return func(r image.Rectangle) image.Image { return colour.SubImage(r.Add(colour.Rect.Min)) }, 16
}

// joinBands makes one file of several that differ only in height. All but the last hold so many units.
func joinBands(bands [][]byte, height, units int) []byte {
	first := bands[0]
	frame, _ := findSegment(first, startOfFrame)
	scan, data := findSegment(first, startOfScan)
	binary.BigEndian.PutUint16(first[frame+5:], uint16(height))
	pieces := [][]byte{first[:scan], {0xff, defineRestart, 0, 4, byte(units >> 8), byte(units)}, first[scan:data]}
	for i, band := range bands {
		if i < len(bands)-1 {
			band[len(band)-1] = firstRestart + byte(i%8) // in place of the end of its image
		}
		pieces = append(pieces, band[data:])
	}
	return bytes.Join(pieces, nil)
}

// findSegment returns where the first segment with a marker starts and ends, the marker included.
func findSegment(file []byte, marker byte) (start, end int) {
	for s := range segments(inMemory(file)) {
		if s.marker == marker {
			return int(s.start) - 4, int(s.end)
		}
	}
	panic("imagefile: package jpeg left out a segment")
}
