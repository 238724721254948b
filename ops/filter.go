package ops

import (
	"math"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/portable"
)

// A Filter works down the columns and then across the rows of a map,
// repeating the edge pixel beyond the border. It can be run a row at a time.
type Filter struct {
	Radius       int // how many neighbours it reads on each side
	down, across pass
	sparse       []int // the only places in its window that it reads, if not all
}

// Taps returns the weights of a linear filter, from the top and from the left. The caller must not change them.
func (f *Filter) Taps() (down, across []float32) { return f.down.weights, f.across.weights }

// A pass makes one row from the rows of src that start at the given offsets.
type pass struct {
	kernel  rowsKernel
	weights []float32
}

type rowsKernel func(dst, src []float32, offsets []int, weights []float32)

// Scratch is the working memory of filters and reducers. Its zero value is ready for use.
type Scratch struct {
	row            []float32
	between        [2][]float32
	rows, adjacent []int
	sparse         [5]int
}

// Window returns room for the offsets of the source rows that [Filter.Rows] reads to make so many.
func (s *Scratch) Window(f *Filter, rows int) []int {
	for len(s.adjacent) < rows+2*f.Radius {
		s.rows = append(s.rows, 0)
		s.adjacent = append(s.adjacent, len(s.adjacent))
	}
	return s.rows[:rows+2*f.Radius]
}

// Rows makes dst from a window of source rows, which are as wide.
func (f *Filter) Rows(dst Map, src []float32, window []int, s *Scratch) {
	w := dst.W
	taps := 2*f.Radius + 1
	margin := intmath.RoundUp(f.Radius, 16) // keeps the stores of the first pass aligned
	s.row = grown(s.row, margin+w+f.Radius)
	padded, adjacent := s.row[margin-f.Radius:margin+w+f.Radius], s.adjacent[:taps]
	left := padded[:f.Radius]
	middle := padded[f.Radius:][:w]
	right := padded[f.Radius+w:]
	for y := range dst.H {
		rows := window[y:][:taps]
		columns := adjacent
		if f.sparse != nil {
			for i, tap := range f.sparse {
				s.sparse[i] = rows[tap]
			}
			rows = s.sparse[:]
			columns = f.sparse
		}
		f.down.kernel(middle, src, rows, f.down.weights)
		fill(left, middle[0])
		fill(right, middle[w-1])
		f.across.kernel(dst.Row(y), padded, columns, f.across.weights)
	}
}

// Apply filters all of src into dst.
func (f *Filter) Apply(dst, src Map, s *Scratch) {
	window := s.Window(f, src.H)
	for i := range window {
		window[i] = min(max(i-f.Radius, 0), src.H-1) * src.W
	}
	f.Rows(dst, src.Pix, window, s)
}

func fill(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

func centred(radius int, down, across pass) *Filter {
	return &Filter{Radius: radius, down: down, across: across}
}

// Blur returns the Gaussian blur of half-width floor(2.5σ), whose taps sum to 1.
func Blur(sigma float64) *Filter {
	taps := gaussian(sigma)
	return centred(len(taps)/2, smooth(taps), smooth(taps))
}

// SlopeX returns the Gaussian derivative along x, with σ = 1, that gives 1 on a unit ramp.
func SlopeX() *Filter { return centred(2, smooth(gaussian(1)), slope()) }

// SlopeY is [SlopeX] along y.
func SlopeY() *Filter { return centred(2, slope(), smooth(gaussian(1))) }

// A Wave is a Gaussian blur whose taps on each axis are multiplied by a cosine,
// or by a sine. Sums of four make a Gabor filter.
type Wave struct {
	Frequency float64 // in cycles a sample
	Sine      bool
}

// Modulated returns the blur of the given σ under one wave on each axis,
// and what it gives on a map of ones.
func Modulated(sigma float64, x, y Wave) (f *Filter, gain float64) {
	across, down := x.taps(sigma), y.taps(sigma)
	return centred(len(down)/2, weigh(down), weigh(across)), lists.Sum(across) * lists.Sum(down)
}

func (w Wave) taps(sigma float64) []float64 {
	taps := gaussian(sigma)
	for i := range taps {
		sin, cos := portable.SinCos(float64(i-len(taps)/2) * w.Frequency)
		if w.Sine {
			cos = sin
		}
		taps[i] *= cos
	}
	return taps
}

// GaussianRadius returns the half-width of the Gaussian filters of a given σ.
func GaussianRadius(sigma float64) int { return int(math.Floor(2.5 * sigma)) }

func gaussian(sigma float64) []float64 {
	radius := GaussianRadius(sigma)
	return sampledGaussian(-radius, radius+1, sigma)
}

// sampledGaussian returns a Gaussian at the whole numbers from lo up to hi, scaled to sum to 1.
func sampledGaussian(lo, hi int, sigma float64) []float64 {
	return normalised(unscaledGaussian(lo, hi, sigma))
}

func unscaledGaussian(lo, hi int, sigma float64) []float64 {
	taps := make([]float64, hi-lo)
	for i := range taps {
		z := float64(lo+i) / sigma
		taps[i] = portable.Exp(-z * z / 2)
	}
	return taps
}

func normalised(taps []float64) []float64 {
	total := lists.Sum(taps)
	for i := range taps {
		taps[i] /= total
	}
	return taps
}

func toFloat32(values []float64) []float32 {
	out := make([]float32, len(values))
	for i, v := range values {
		out[i] = float32(v)
	}
	return out
}

func weigh(taps []float64) pass { return pass{kernel.Weigh, toFloat32(taps)} }

// smooth is weigh for symmetric taps.
func smooth(taps []float64) pass {
	switch len(taps) {
	case 5:
		return pass{kernel.Blur5, toFloat32(taps)}
	case 7:
		return pass{kernel.Blur7, toFloat32(taps)}
	case 11:
		return pass{kernel.Blur11, toFloat32(taps)}
	}
	return weigh(taps)
}

func slope() pass {
	taps := gaussian(1)
	onRamp := float64(2*taps[3]) + float64(8*taps[4])
	for i := range taps {
		taps[i] *= float64(i-2) / onRamp
	}
	return pass{kernel.Slope5, toFloat32(taps)}
}
