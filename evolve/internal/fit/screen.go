package fit

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
)

// Candidates are features that might join a model: rows of one value for each cell of a problem.
type Candidates struct {
	values       []float32
	count, cells int
}

// Reset makes room for so many candidates.
func (c *Candidates) Reset(count, cells int) {
	c.count, c.cells = count, cells
	lists.Resize(&c.values, (count+3)*cells) // the kernel reads four at a time
	clear(c.values[count*cells:])
}

// Slice returns the candidates from one to before another. They share their values with c.
func (c *Candidates) Slice(from, to int) *Candidates {
	return &Candidates{values: c.values[from*c.cells:], count: to - from, cells: c.cells}
}

// Feature returns one candidate's values.
func (c *Candidates) Feature(i int) []float32 { return c.values[i*c.cells:][:c.cells] }

// Screen returns about how much each candidate would lower the objective, by Rao's score test: with no
// fitting, and so for thousands at once. It takes so many standard errors over the photos off each slope.
func (f *Fitter) Screen(features [][]float32, fit Fit, candidates *Candidates, errors float64) []float64 {
	d, photos := len(fit.Weights), len(f.Train)
	tests := make([]scoreTest, candidates.count)
	for c := range tests {
		store := make([]float64, d+photos)
		tests[c] = scoreTest{cross: store[:d], slopes: store[d:]}
	}
	for t, i := range f.Train {
		f.photoLoss(&f.Photos[i], features, fit.Model, fit.Offsets[i])
		f.moments(&f.Photos[i], features)
		f.screenPhoto(&f.Photos[i], candidates, d, func(c int, sums []float32, square float32) {
			tests[c].add(t, sums, square, &fit.near.offsets[t])
		})
	}
	gains := make([]float64, len(tests))
	for c := range tests {
		gains[c] = tests[c].gain(&fit.near, f.Ridge, errors)
	}
	return gains
}

// screenPhoto gives each candidate's row of [Fitter.moments], and its sum of squares times the curvature.
func (f *Fitter) screenPhoto(
	photo *Photo, candidates *Candidates, d int, visit func(c int, sums []float32, square float32),
) {
	const batch = 32
	n := len(photo.Background)
	stride := lanes(d + 1)
	columns := lists.Resize(&f.spread, n*stride) // the fitter's, put back at their cells
	clear(columns)
	for k, c := range f.cells {
		part := columns[int(c)*stride:][:stride]
		kernel.Add(part, part, f.columns[k*stride:])
	}
	squares := lists.Resize(&f.squares, batch*n)
	sums := make([]float32, batch*stride)
	squareSums := make([]float32, batch*8)
	for first := 0; first < candidates.count; first += batch {
		count := min(batch, candidates.count-first)
		for c := range count {
			kernel.Square(squares[c*n:][:n], photo.Of(candidates.Feature(first+c)))
		}
		quads := (count + 3) / 4
		values := candidates.values[first*candidates.cells+photo.First:]
		kernel.Product(sums, values, columns, stride, candidates.cells, stride, quads, n, stride)
		kernel.Product(squareSums, squares, columns, 8, n, stride, quads, n, 8)
		for c := range count {
			visit(first+c, sums[c*stride:][:d+1], squareSums[c*8])
		}
	}
}

// A scoreTest holds one candidate's row of the Hessian, and its slope on each photo.
type scoreTest struct {
	cross, slopes []float64
	curvature     float64
}

func (s *scoreTest) add(photo int, sums []float32, square float32, o *offsetRow) {
	follows := float64(sums[0]) / o.curvature
	for j := range s.cross {
		s.cross[j] += float64(sums[j]) - float64(follows*o.cross[j])
	}
	s.curvature += float64(square) - float64(follows*float64(sums[0]))
	s.slopes[photo] = float64(sums[len(s.cross)]) - float64(follows*o.slope)
}

func (s *scoreTest) gain(near *quadratic, ridge, errors float64) float64 {
	explained := near.hessian.solve(s.cross) // the part of it that the model has already
	slope := -dot(explained, near.gradient)
	scatter := 0.0
	for t, own := range s.slopes {
		slope += own
		own -= dot(explained, near.offsets[t].gradient)
		scatter += float64(own * own)
	}
	slope = max(math.Abs(slope)-float64(errors*math.Sqrt(scatter)), 0)
	return slope * slope / (max(s.curvature-dot(explained, s.cross), 0) + ridge) / 2
}
