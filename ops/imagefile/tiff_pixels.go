package imagefile

import (
	"context"
	"errors"
	"io"

	"dorsal/internal/base/parallel"
)

// decode fills the channels of dst from first on, a block to a core.
func (p *page) decode(dst *Samples, first int) error {
	workers := make([]decompressor, parallel.Workers())
	return parallel.For(context.Background(), len(p.offsets), func(worker, i int) error {
		if p.offsets[i] == 0 && p.counts[i] == 0 { // GDAL leaves out blocks of zeros
			return nil
		}
		block, err := workers[worker].open(p, i)
		if err != nil {
			return err
		}
		return p.decodeBlock(dst, first+i/(p.grid.X*p.grid.Y), i, block)
	})
}

func (p *page) decodeBlock(dst *Samples, channel, i int, block io.Reader) error {
	bounds := p.blockBounds(i)
	pixelBytes := p.samples / p.planes * p.bytes()
	row := make([]byte, p.rowBytes())
	spare := make([]byte, p.block.X*pixelBytes)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		if _, err := io.ReadFull(block, row); err != nil {
			return blockError(err)
		}
		to := dst.from(bounds.Min.X, y, channel)
		copySamples(to, dst.pixelBytes(), p.rowToSamples(row, spare), pixelBytes, bounds.Dx(), pixelBytes)
	}
	if p.compression == deflated || p.compression == oldDeflated || p.compression == zstandard {
		// The checksum is tested at the end, after any rows of padding.
		padding := int64(p.block.Y-bounds.Dy()) * int64(len(row))
		_, err := io.Copy(io.Discard, io.LimitReader(block, padding+1))
		return blockError(err)
	}
	return nil
}

// blockError keeps the end of a block from being taken for the end of the file, which is known to hold it.
func blockError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("a strip or tile ends too soon")
	}
	return err
}

// rowToSamples returns a row's samples as whole big-endian bytes, in the memory of row or of spare.
func (p *page) rowToSamples(row, spare []byte) []byte {
	width := p.bytes()
	stride := p.samples / p.planes
	switch {
	case p.predictor == floatPredictor:
		// The high bytes of all samples come first, and so on down (TIFF Technical Note 3).
		accumulate(row, 1, stride)
		n := p.rowSamples()
		for k := range width {
			copySamples(spare[k:], width, row[k*n:], 1, n, 1)
		}
		return spare
	case p.bits == 24:
		for i := range p.rowSamples() {
			toBigEndian(row[3*i:][:3], 3, p.file.order)
		}
		fallthrough
	case p.bits != 8*width:
		unpackBits(spare, width, row, p.bits)
		return spare
	}
	toBigEndian(row, width, p.file.order)
	if p.predictor == horizontalPredictor {
		accumulate(row, width, stride)
	}
	return row
}

// accumulate undoes differencing: it adds to each sample the one that lies stride samples before it.
func accumulate(row []byte, width, stride int) {
	back := stride * width
	if width == 1 {
		for i := back; i < len(row); i++ {
			row[i] += row[i-back]
		}
		return
	}
	for i := back; i < len(row); i += width {
		putWord(row[i:], width, getWord(row[i:], width)+getWord(row[i-back:], width))
	}
}

// unpackBits fills dst, width bytes at a time, with samples of so many bits, whose high bits come first.
func unpackBits(dst []byte, width int, packed []byte, bits int) {
	var pool uint64
	held := 0
	for ; len(dst) > 0; dst = dst[width:] {
		for ; held < bits; held += 8 {
			pool = pool<<8 | uint64(packed[0])
			packed = packed[1:]
		}
		held -= bits
		putWord(dst, width, pool>>held&(1<<bits-1))
	}
}
