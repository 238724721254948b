package detect

import (
	"math"
	"slices"

	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
)

// Fit returns the calibration that does best on some examples. Their maps are log-odds, best
// from formulas that were not trained on them. It is a grid search over spacing, valley and threshold for the F1
// and the count, and then over the extent for the boxes.
func Fit(examples []Example) lang.Calibration {
	const lowest, mostPeaks = -8, 500 // peaks beyond these are far too unlikely to matter
	peaks := make([][]peak, len(examples))
	for i, e := range examples {
		peaks[i] = e.peaks(lowest)
		peaks[i] = peaks[i][:min(len(peaks[i]), mostPeaks)]
	}
	var best lang.Calibration
	bestMerit := math.Inf(-1)
	side := medianSide(examples)
	for _, share := range [...]float64{0.6, 0.4, 0.9} { // the likeliest first, since it wins a tie
		for _, valley := range [...]float64{4, 2, 1, 0.3, 0} { // the deepest first, which splits no large object
			c := lang.Calibration{Spacing: math.Round(share * side), Valley: valley}
			candidates := matchPeaks(examples, peaks, c)
			c.Gain, c.Bias = plattScale(candidates)
			for _, c.Threshold = range [...]float64{0.4, 0.35, 0.45, 0.3, 0.5, 0.25, 0.6, 0.2} {
				if m := merit(examples, candidates, float64(leastHeight(&c))); m > bestMerit {
					best, bestMerit = c, m
				}
			}
		}
	}
	return fitExtent(examples, best)
}

func fitExtent(examples []Example, c lang.Calibration) (best lang.Calibration) {
	bestOverlap := -1.0
	for _, c.Extent = range [...]float64{3, 2, 4, 1.5, 5, 1, 6, 8, 11, 15} {
		findings := make([]Finding, len(examples))
		for i, e := range examples {
			findings[i] = e.Match(&c)
		}
		if overlap := Summarise(findings).BoxOverlap; overlap > bestOverlap {
			best, bestOverlap = c, overlap
		}
	}
	return best
}

// medianSide returns the median size of an object, in working pixels.
func medianSide(examples []Example) float64 {
	sides := []float64{ops.Cell}
	for _, e := range examples {
		for _, o := range e.Objects {
			sides = append(sides, math.Sqrt(area(o.Box))*float64(e.Frame.W)/float64(e.Size.X))
		}
	}
	slices.Sort(sides)
	return sides[len(sides)/2]
}

// A candidate is a peak that is a detection if the threshold is low enough.
type candidate struct {
	example int
	height  float64
	right   bool
}

func matchPeaks(examples []Example, peaks [][]peak, c lang.Calibration) (all []candidate) {
	for i, e := range examples {
		var matches []int
		for _, p := range distinct(peaks[i], c.Spacing, c.Valley) {
			at := e.locate(p).Pixel()
			if e.Ignore.Contains(at) {
				continue
			}
			match := e.match(matches, at)
			matches = append(matches, match)
			all = append(all, candidate{i, float64(p.height), match != Wrong})
		}
	}
	return all
}

// merit is the F1 of the candidates from some height up, less a part of the error of their count.
func merit(examples []Example, candidates []candidate, floor float64) float64 {
	counts := make([]int, len(examples))
	var found, right, objects, miscount int
	for _, c := range candidates {
		if c.height < floor {
			continue
		}
		counts[c.example]++
		found++
		if c.right {
			right++
		}
	}
	for i, e := range examples {
		objects += len(e.Objects)
		miscount += max(counts[i]-len(e.Objects), len(e.Objects)-counts[i])
	}
	return float64(2*right)/float64(objects+found) - float64(miscount)/float64(2*objects)
}

// plattScale is Platt scaling: a logistic regression of a peak's being right on its height, by Newton's method.
// A prior draws it towards taking the height as the log-odds, so that a few photos give a sane curve.
func plattScale(candidates []candidate) (gain, bias float64) {
	const (
		gainPrior, biasPrior = 4, 0.25
		leastGain            = 0.05
		// A formula that divides can peak in the thousands, and one such slip must not flatten the curve.
		greatestHeight = 12
	)
	gain = 1
	for range 25 {
		// The Hessian.
		gg := float64(gainPrior)
		gb := 0.0
		bb := float64(biasPrior)
		slopeG, slopeB := float64(gainPrior*(gain-1)), float64(biasPrior*bias)
		for _, c := range candidates {
			height := min(c.height, greatestHeight)
			residual := 1 / (1 + portable.Exp(-float64(gain*height)-bias))
			curvature := float64(residual * (1 - residual))
			if c.right {
				residual--
			}
			slopeG += float64(residual * height)
			slopeB += residual
			gg += float64(curvature * height * height)
			gb += float64(curvature * height)
			bb += curvature
		}
		determinant := float64(gg*bb) - float64(gb*gb)
		stepG := (float64(bb*slopeG) - float64(gb*slopeB)) / determinant
		stepB := (float64(gg*slopeB) - float64(gb*slopeG)) / determinant
		if gain == leastGain && stepG > 0 {
			// The joint step would move the bias to suit a gain that is never taken.
			stepG = 0
			stepB = slopeB / bb
		}
		damping := max(1, 4*math.Abs(stepG), math.Abs(stepB))
		gain = max(gain-stepG/damping, leastGain)
		bias -= stepB / damping
		if damping == 1 && math.Abs(stepG)+math.Abs(stepB) < 1e-3 {
			break
		}
	}
	return portable.Round(gain, 3), bias
}
