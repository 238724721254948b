package label

import (
	"errors"
	"image"

	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// transposed is the orientation that turns rows into columns.
const transposed imagefile.Orientation = 5

var errRunLengths = errors.New("its run lengths do not add up to the size of its mask")

// rowRuns reads lengths of ground and target in turn, which go along the rows.
func rowRuns(counts []int, size image.Point) (ops.Mask, error) {
	mask := ops.Mask{W: size.X, H: size.Y}
	at := 0
	for i, n := range counts {
		if n < 0 || n > size.X*size.Y-at {
			return ops.Mask{}, errRunLengths
		}
		if i%2 == 1 {
			appendSpan(&mask, at, at+n)
		}
		at += n
	}
	if at != size.X*size.Y {
		return ops.Mask{}, errRunLengths
	}
	return mask, nil
}

// appendSpan marks the pixels from start up to end, counted along the rows. None after start is marked yet.
func appendSpan(mask *ops.Mask, start, end int) {
	for start < end {
		x := start % mask.W
		length := min(end-start, mask.W-x)
		mask.Runs = ops.Extend(mask.Runs, ops.Run{Y: int32(start / mask.W), X0: int32(x), X1: int32(x + length)})
		start += length
	}
}

// columnRuns is [rowRuns] for lengths that go down the columns, as COCO's do.
func columnRuns(counts []int, size image.Point) (ops.Mask, error) {
	columns, err := rowRuns(counts, transposed.Size(size))
	return region.Turn(columns, transposed), err
}

// The bits of a character of COCO's text form of run lengths, beside the five that are its digit.
const (
	packedMore = 0x20 // another character follows
	packedSign = 0x10 // in the last one, the number is negative
)

// unpackCounts reads COCO's text form of run lengths: signed numbers of five bits
// to a character, each from the fourth on being a difference from the last but one.
func unpackCounts(packed string) (counts []int) {
	var value, shift int
	for _, c := range []byte(packed) {
		bits := int(c - '0')
		value |= bits % packedMore << shift
		shift += 5
		if bits&packedMore != 0 {
			continue
		}
		if bits&packedSign != 0 {
			value -= 1 << shift
		}
		if len(counts) > 2 {
			value += counts[len(counts)-2]
		}
		counts = append(counts, value)
		value = 0
		shift = 0
	}
	return counts
}

// brushRuns reads Label Studio's packing of an RGBA picture, whose target is not transparent.
//
// Its bits are the number of samples (32), their width less one (5), and four widths of a
// length, each less one (4). Blocks follow: whether the samples repeat (1), which width the
// length has (2), the length less one, and then one sample or all of them.
func brushRuns(packed []byte, size image.Point) (ops.Mask, error) {
	const channels = 4
	in := bitReader{bytes: packed}
	samples := in.read(32)
	if samples != channels*size.X*size.Y {
		return ops.Mask{}, errRunLengths
	}
	sampleWidth := in.read(5) + 1
	var lengthWidths [4]int
	for i := range lengthWidths {
		lengthWidths[i] = in.read(4) + 1
	}
	mask := ops.Mask{W: size.X, H: size.Y}
	for at := 0; at < samples && !in.overrun; {
		repeats := in.read(1) == 1
		end := min(at+in.read(lengthWidths[in.read(2)])+1, samples)
		for at < end && !in.overrun {
			next := at + 1
			if repeats {
				next = end
			}
			if in.read(sampleWidth) != 0 {
				appendSpan(&mask, at/channels, next/channels) // the pixels whose last sample is in the span
			}
			at = next
		}
	}
	if in.overrun {
		return ops.Mask{}, errRunLengths
	}
	return mask, nil
}

// A bitReader reads numbers of any width, the highest bit first.
type bitReader struct {
	bytes   []byte
	at      int
	overrun bool // a read went past the end, and gave 0
}

func (r *bitReader) read(width int) (value int) {
	if r.at+width > 8*len(r.bytes) {
		r.overrun = true
		return 0
	}
	for range width {
		value = value<<1 | int(r.bytes[r.at/8]>>(7-r.at%8)&1)
		r.at++
	}
	return value
}
