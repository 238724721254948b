// Package ops holds images, maps and masks, and the arithmetic on them:
// filters, resampling, pyramids and competition. It knows no trees.
//
// Every result has the same bits on every CPU and at any number of workers.
// To keep that, a product that feeds a sum is converted explicitly, as in
// float32(a*b) + c, which forbids the compiler a fused multiply-add.
package ops

import "image"

// MaxPixels is the size of the largest image or map.
const MaxPixels = 200_000_000

// A Map is a plane of finite values, stored row after row with no gaps.
// Like a slice, a copy shares its pixels.
type Map struct {
	W, H int
	Pix  []float32
}

// NewMap returns a map of zeros.
func NewMap(w, h int) Map {
	return Map{w, h, Aligned(w * h)}
}

// Size returns the width and the height.
func (m Map) Size() image.Point { return image.Pt(m.W, m.H) }

// At returns the value in column x of row y.
func (m Map) At(x, y int) float32 { return m.Pix[y*m.W+x] }

// Row returns row y.
func (m Map) Row(y int) []float32 { return m.Pix[y*m.W:][:m.W] }

// Rows returns rows y0 to y1, the end excluded, sharing their pixels with m.
func (m Map) Rows(y0, y1 int) Map { return Map{m.W, y1 - y0, m.Pix[y0*m.W : y1*m.W]} }

// Clone returns a copy that shares nothing with m.
func (m Map) Clone() Map { return Map{m.W, m.H, append([]float32(nil), m.Pix...)} }

// Aligned returns n zeros that start on a cache line, where vector loads are fastest.
func Aligned(n int) []float32 {
	return inLargePages(make([]float32, n, max(n, 128))) // Go so aligns every block of 512 bytes or more
}

// grown returns a buffer of at least n values, which is the one given if that will do.
func grown(buffer []float32, n int) []float32 {
	if len(buffer) < n {
		return Aligned(n)
	}
	return buffer
}
