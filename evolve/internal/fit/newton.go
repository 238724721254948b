package fit

import (
	"math"
	"slices"
)

// A quadratic is the objective near a model, once each photo's offset has been set free to follow the weights:
// its Hessian is the Schur complement of the offsets.
type quadratic struct {
	gradient []float64
	hessian  matrix      // factorised
	offsets  []offsetRow // by place in Train
}

// An offsetRow is a photo's offset's row of the Hessian, and its slope.
type offsetRow struct {
	photo            int
	cross            []float64
	curvature, slope float64
	gradient         []float64 // the photo's own part of the quadratic's
}

// expand returns the quadratic at m, and fills in m's losses.
func (f *Fitter) expand(features [][]float32, m *Model) quadratic {
	d := len(m.Weights)
	q := quadratic{make([]float64, d), newMatrix(d), make([]offsetRow, len(f.Train))}
	m.Losses = make([]float64, len(f.Train))
	m.Objective = 0
	store := make([]float64, 2*d*len(f.Train))
	for t, i := range f.Train {
		m.Losses[t] = f.photoLoss(&f.Photos[i], features, *m, m.Offsets[i])
		m.Objective += m.Losses[t]
		sums, stride := f.moments(&f.Photos[i], features)
		o := offsetRow{
			photo:     i,
			cross:     store[2*d*t:][:d],
			curvature: float64(sums[0]) + f.OffsetRidge,
			slope:     float64(sums[d]) + float64(f.OffsetRidge*m.Offsets[i]),
			gradient:  store[2*d*t+d:][:d],
		}
		for j := range d {
			o.cross[j] = float64(sums[j*stride])
			follows := o.cross[j] / o.curvature
			o.gradient[j] = float64(sums[j*stride+d]) - float64(follows*o.slope)
			q.gradient[j] += o.gradient[j]
			for k := range j + 1 {
				q.hessian[j][k] += float64(sums[j*stride+k]) - float64(follows*o.cross[k])
			}
		}
		q.offsets[t] = o
	}
	q.hessian[0][0] += 1e-6
	for j := 1; j < d; j++ {
		w := m.Weights[j]
		m.Objective += float64(f.Ridge * w * w / 2)
		q.gradient[j] += float64(f.Ridge * w)
		q.hessian[j][j] += f.Ridge
	}
	q.hessian.factorise()
	return q
}

// Empty returns a model of no feature, from which fitting can start.
func (f *Fitter) Empty() Model {
	return Model{Weights: []float64{-5}, Offsets: make([]float64, len(f.Photos))}
}

// With returns the model with room for one more feature.
func (m Model) With() Model {
	return Model{Weights: append(slices.Clip(m.Weights), 0), Offsets: m.Offsets}
}

// Without returns the model less one feature.
func (m Model) Without(feature int) Model {
	return Model{Weights: slices.Delete(slices.Clone(m.Weights), 1+feature, 2+feature), Offsets: m.Offsets}
}

// A Fit is a model at, or near, its best.
type Fit struct {
	Model
	near quadratic
}

// Fit improves a model by at most so many of Newton's steps.
func (f *Fitter) Fit(features [][]float32, start Model, steps int) Fit {
	const enough = 0.05 // a smaller gain is not worth a step
	best := Fit{Model: start}
	best.near = f.expand(features, &best.Model)
	for length := 1.0; steps > 0; steps-- {
		direction := best.near.hessian.solve(best.near.gradient)
		if dot(direction, best.near.gradient)/2 < enough {
			break
		}
		trial := Fit{Model: best.moved(direction, length)}
		trial.near = f.expand(features, &trial.Model)
		if trial.Objective < best.Objective {
			best = trial
			length = min(1, 2*length)
		} else {
			length /= 4
		}
	}
	return best
}

func (fit Fit) moved(direction []float64, length float64) Model {
	m := Model{Weights: slices.Clone(fit.Weights), Offsets: slices.Clone(fit.Offsets)}
	for j := range m.Weights {
		m.Weights[j] -= float64(length * direction[j])
	}
	for _, o := range fit.near.offsets {
		m.Offsets[o.photo] -= length * (o.slope - dot(o.cross, direction)) / o.curvature
	}
	return m
}

// Drop returns the model without a feature, with the others moved to make up for it,
// and about how much worse the objective then is: half the Wald statistic.
func (fit Fit) Drop(feature int) (Model, float64) {
	unit := make([]float64, len(fit.Weights))
	unit[1+feature] = 1
	column := fit.near.hessian.solve(unit)
	w := fit.Weights[1+feature]
	variance := column[1+feature]
	return fit.moved(column, w/variance).Without(feature), w * w / variance / 2
}

// Step returns the model one Newton step from a fit, whether or not that is better.
func (fit Fit) Step() Model { return fit.moved(fit.near.hessian.solve(fit.near.gradient), 1) }

// Gain returns by how much a fit beats another, less so many standard errors of the photos' gains.
// So a gain that few photos carry counts for little.
func (fit Fit) Gain(over Fit, errors float64) float64 {
	squares := 0.0
	for t, loss := range fit.Losses {
		d := over.Losses[t] - loss
		squares += float64(d * d)
	}
	return over.Objective - fit.Objective - float64(errors*math.Sqrt(squares))
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// A matrix is the lower triangle of a symmetric one. gonum's sums vary by CPU, so it cannot serve here.
type matrix [][]float64

func newMatrix(n int) matrix {
	m := make(matrix, n)
	for i := range m {
		m[i] = make([]float64, i+1)
	}
	return m
}

// factorise replaces m by its Cholesky factor.
func (m matrix) factorise() {
	for i, row := range m {
		for j := range i {
			row[j] = (row[j] - dot(row[:j], m[j])) / m[j][j]
		}
		row[i] = math.Sqrt(max(row[i]-dot(row[:i], row), 1e-9))
	}
}

// solve returns x with A·x = b, given the factor of A.
func (m matrix) solve(b []float64) []float64 {
	x := slices.Clone(b)
	for i, row := range m {
		x[i] = (x[i] - dot(row[:i], x)) / row[i]
	}
	for i, row := range slices.Backward(m) {
		x[i] /= row[i]
		for j := range i {
			x[j] -= float64(row[j] * x[i])
		}
	}
	return x
}
