package fit

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// Settings shape the objective.
type Settings struct {
	Ridge       float64 // the penalty on half the square of each weight
	OffsetRidge float64 // and on half the square of each photo's offset
	Sharpness   float64 // from 0, where every cell of an object must stand out, to 1, where some suffice
	Background  float64 // the weight of a background cell beside an object's
	// Negligible is the log-odds below which a background cell costs nothing. Most are, which makes fitting quick.
	Negligible float64
}

// A Fitter fits weights on some photos of a problem. It is not safe for concurrent use.
type Fitter struct {
	*Problem
	Settings
	Train []int // the photos

	// Of the photo at hand: the cells that count, and the loss's slope and curvature at each.
	cells                  []int32
	slopes, curvatures     []float32
	z, picked, p, logLoss  []float32
	rows, columns, product []float32
	spread, squares        []float32

	floor struct{ negligible, loss float64 }
}

// Clone returns a fitter like f that may be used at the same time.
func (f *Fitter) Clone() Fitter {
	return Fitter{Problem: f.Problem, Settings: f.Settings, Train: f.Train}
}

// A Model is a weighted sum of features.
type Model struct {
	Weights []float64 `json:"weights"` // the bias, and then one for each feature
	Offsets []float64 `json:"offsets"` // by photo

	Losses    []float64 `json:"-"` // by place in [Fitter.Train]
	Objective float64   `json:"-"` // their sum, with the penalty on the weights
}

// Sum sets dst to the model's sum over the features' cells from first on.
func (m Model) Sum(dst []float32, features [][]float32, first int) {
	kernel.Fill(dst, float32(m.Weights[0]))
	for j, feature := range features {
		kernel.AddScaled(dst, dst, feature[first:], float32(m.Weights[1+j]))
	}
}

// photoLoss returns the loss of one photo, and leaves the cells that count in the fitter.
func (f *Fitter) photoLoss(photo *Photo, features [][]float32, m Model, offset float64) (loss float64) {
	z := lists.Resize(&f.z, len(photo.Background))
	m.Sum(z, features, photo.First)
	shift := float32(offset)
	negligible := float32(f.Negligible)
	// Whether a cell counts is too hard to foresee for a branch. So each is written down, and kept if it does.
	cells, picked := lists.Resize(&f.cells, 2*len(z)), lists.Resize(&f.picked, 2*len(z))
	kept := 0
	for c, weight := range photo.Background {
		v := z[c] + shift
		cells[kept], picked[kept] = int32(c), -v
		kept += lists.Indicator(v > negligible) & lists.Indicator(weight > 0)
	}
	background := kept
	for c, weight := range photo.Target {
		cells[kept], picked[kept] = int32(c), z[c]+shift
		kept += lists.Indicator(weight > 0)
	}
	cells, picked = cells[:kept], picked[:kept]
	bags := len(cells)
	for _, o := range photo.Objects {
		for _, c := range o.Cells {
			cells = append(cells, c)
			picked = append(picked, z[c]+shift)
		}
	}
	n := len(cells)
	f.cells, f.picked = cells, picked
	// right is the probability that the model gives each cell's true class.
	right, logLoss := lists.Resize(&f.p, n), lists.Resize(&f.logLoss, n)
	slopes, curvatures := lists.Resize(&f.slopes, n), lists.Resize(&f.curvatures, n)
	kernel.Logistic(right, logLoss, picked)
	floor := f.negligibleLoss() // so that the loss has no step there
	for k, c := range cells[:background] {
		weight := photo.Background[c] * float32(f.Background)
		loss += float64(weight * (logLoss[k] - floor))
		slopes[k] = weight * (1 - right[k])
		curvatures[k] = slopes[k] * right[k]
	}
	for k := background; k < bags; k++ {
		weight := photo.Target[cells[k]]
		loss += float64(weight * logLoss[k])
		slopes[k] = weight * (right[k] - 1)
		curvatures[k] = -slopes[k] * right[k]
	}
	at := bags
	for _, o := range photo.Objects {
		end := at + len(o.Cells)
		loss += float64(o.Weight * f.bagLoss(slopes[at:end], logLoss[at:end], o.Prior))
		for ; at < end; at++ {
			slopes[at] *= float32(o.Weight) * (right[at] - 1)
			curvatures[at] = -slopes[at] * right[at]
		}
	}
	return loss + float64(f.OffsetRidge*offset*offset/2)
}

// negligibleLoss returns that of a background cell whose log-odds are just negligible.
func (f *Fitter) negligibleLoss() float32 {
	if f.floor.loss == 0 || f.floor.negligible != f.Negligible {
		f.floor.negligible = f.Negligible
		f.floor.loss = portable.Log(1 + portable.Exp(f.Negligible))
	}
	return float32(f.floor.loss)
}

// bagLoss returns an object's multiple-instance loss, −ln(Σ prior·p^γ)/γ for the sharpness γ.
// It sets each cell's share of that loss.
func (f *Fitter) bagLoss(shares, logLoss, prior []float32) float64 {
	least, _ := ops.Map{Pix: logLoss}.Range()
	kernel.Rescale(shares, logLoss, least, float32(-1/f.Sharpness))
	kernel.Exp(shares, shares)
	var total, priors float32
	for k := range shares {
		shares[k] *= prior[k]
		total += float32(shares[k])
		priors += prior[k]
	}
	kernel.Rescale(shares, shares, 0, total)
	return float64(least) - portable.Log(float64(total/priors))/f.Sharpness
}

// lanes rounds a count of columns up to what the kernels do best.
func lanes(n int) int { return (n + 7) &^ 7 }

// moments returns, for the photo last measured, the sums over its cells of each feature times each
// feature times the curvature, with a last column of each times the slope. Feature 0 is the constant 1.
func (f *Fitter) moments(photo *Photo, features [][]float32) (sums []float32, stride int) {
	n := len(f.cells)
	d := len(features) + 1
	quads := (d + 3) / 4
	stride = lanes(d + 1)
	rows, columns := lists.Resize(&f.rows, 4*quads*n), lists.Resize(&f.columns, n*stride)
	clear(rows[d*n:])
	clear(columns)
	for k := range n {
		rows[k] = 1
		columns[k*stride] = f.curvatures[k]
		columns[k*stride+d] = f.slopes[k]
	}
	for j, feature := range features {
		values := photo.Of(feature)
		row := rows[(1+j)*n:][:n]
		curvatures := f.curvatures[:n]
		for k, c := range f.cells[:n] {
			row[k] = values[c]
			columns[k*stride+1+j] = row[k] * curvatures[k]
		}
	}
	sums = lists.Resize(&f.product, 4*quads*stride)
	kernel.Product(sums, rows, columns, stride, n, stride, quads, n, stride)
	return sums, stride
}

// Derivatives returns the slope and the curvature of the loss at each cell, with respect to its log-odds.
func (f *Fitter) Derivatives(features [][]float32, m Model) (slopes, curvatures []float32) {
	slopes = make([]float32, f.Cells)
	curvatures = make([]float32, f.Cells)
	for _, i := range f.Train {
		photo := &f.Photos[i]
		f.photoLoss(photo, features, m, m.Offsets[i])
		for k, c := range f.cells {
			slopes[photo.First+int(c)] += f.slopes[k]
			curvatures[photo.First+int(c)] += f.curvatures[k]
		}
	}
	return slopes, curvatures
}

// Loss returns one photo's, given the log-odds of every cell, with the offset that suits it best.
func (f *Fitter) Loss(photo int, logOdds []float32) float64 {
	features := [][]float32{logOdds}
	model := Model{Weights: []float64{0, 1}}
	offset := 0.0
	loss := math.Inf(1)
	for range 6 {
		loss = min(loss, f.photoLoss(&f.Photos[photo], features, model, offset))
		slope := lists.Sum(f.slopes) + float64(f.OffsetRidge*offset)
		offset -= min(max(slope/(lists.Sum(f.curvatures)+f.OffsetRidge), -2), 2)
	}
	return loss
}
