package terms

import (
	"image"
	"math"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/portable"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A verdict is a peak in a photo that its formula was not trained on.
type verdict struct {
	item   int
	height float64
	right  bool
}

// calibrate returns the calibration of log-odds that does best on the held-out photos, and how it does there.
func (s *Search) calibrate() (lang.Calibration, *score.Detection) {
	const lowest, mostPeaks = -8, 500 // peaks beyond these are far too unlikely to matter
	maps, peaks := make([]ops.Map, len(s.items)), make([][]focus.Peak, len(s.items))
	for i := range maps {
		maps[i] = s.logOdds(s.unseenBy(i), i)
		peaks[i] = s.scenes[i].frame.Peaks(maps[i], lowest)
		peaks[i] = peaks[i][:min(len(peaks[i]), mostPeaks)]
	}
	var best lang.Calibration
	bestMerit, side := math.Inf(-1), s.objectSide()
	for _, share := range [...]float64{0.6, 0.4, 0.9} { // the likeliest first, since it wins a tie
		for _, valley := range [...]float64{1, 0.3, 2, 0, 4} {
			c := lang.Calibration{Spacing: math.Round(share * side), Valley: valley}
			verdicts := s.verdicts(peaks, c)
			c.Gain, c.Bias = plattScale(verdicts)
			for _, c.Threshold = range [...]float64{0.4, 0.35, 0.45, 0.3, 0.5, 0.25, 0.6, 0.2} {
				if merit := s.merit(verdicts, float64(stream.Floor(&c))); merit > bestMerit {
					best, bestMerit = c, merit
				}
			}
		}
	}
	var detection *score.Detection
	c := best
	for _, c.Extent = range [...]float64{3, 2, 4, 1.5, 5, 1, 6, 8, 11, 15} {
		findings := make([]score.Finding, len(maps))
		for i := range maps {
			findings[i] = score.Find(maps[i], s.scenes[i].frame, &s.items[i], &c)
		}
		if d := score.SummariseFindings(findings); detection == nil || d.BoxOverlap > detection.BoxOverlap {
			best, detection = c, d
		}
	}
	return best, detection
}

// objectSide returns the median size of an object, in working pixels.
func (s *Search) objectSide() float64 {
	sides := []float64{ops.Cell}
	for i, item := range s.items {
		for _, o := range item.Objects {
			sides = append(sides, math.Sqrt(float64(o.Box.Dx()*o.Box.Dy()))*float64(s.scenes[i].frame.W)/float64(item.Mask.W))
		}
	}
	slices.Sort(sides)
	return sides[len(sides)/2]
}

func (s *Search) verdicts(peaks [][]focus.Peak, c lang.Calibration) (all []verdict) {
	for i, item := range s.items {
		var claims []int
		frame := s.scenes[i].frame
		for _, p := range focus.Distinct(peaks[i], c.Spacing, c.Valley) {
			at := image.Pt(int(p.X*float64(item.Mask.W)/float64(frame.W)), int(p.Y*float64(item.Mask.H)/float64(frame.H)))
			claim := score.Claim(item.Objects, claims, at)
			claims, all = append(claims, claim), append(all, verdict{i, float64(p.Height), claim != score.Wrong})
		}
	}
	return all
}

// merit is the F1 of the peaks from some height up, less a part of the error of their count.
func (s *Search) merit(verdicts []verdict, floor float64) float64 {
	counts := make([]int, len(s.items))
	var found, right, objects, miscount int
	for _, v := range verdicts {
		if v.height >= floor {
			if counts[v.item], found = counts[v.item]+1, found+1; v.right {
				right++
			}
		}
	}
	for i, item := range s.items {
		objects, miscount = objects+len(item.Objects), miscount+max(counts[i]-len(item.Objects), len(item.Objects)-counts[i])
	}
	return float64(2*right)/float64(objects+found) - float64(miscount)/float64(2*objects)
}

// plattScale fits the chance that a peak is right to its height, by logistic regression.
// A prior draws it towards taking the height as the log-odds, so that a few photos give a sane curve.
func plattScale(verdicts []verdict) (gain, bias float64) {
	const (
		gainPrior, biasPrior = 4, 0.25
		leastGain            = 0.05
		certain              = 12 // a formula that divides can peak in the thousands, and one such slip must not flatten the curve
	)
	gain = 1
	for range 25 {
		gg, gb, bb := float64(gainPrior), 0.0, float64(biasPrior)
		slopeG, slopeB := float64(gainPrior*(gain-1)), float64(biasPrior*bias)
		for _, v := range verdicts {
			v.height = min(v.height, certain)
			p := 1 / (1 + portable.Exp(-float64(gain*v.height)-bias))
			curvature := float64(p * (1 - p))
			if v.right {
				p--
			}
			slopeG, slopeB = slopeG+float64(p*v.height), slopeB+p
			gg, gb, bb = gg+float64(curvature*v.height*v.height), gb+float64(curvature*v.height), bb+curvature
		}
		determinant := float64(gg*bb) - float64(gb*gb)
		stepG, stepB := (float64(bb*slopeG)-float64(gb*slopeB))/determinant, (float64(gg*slopeB)-float64(gb*slopeG))/determinant
		if gain == leastGain && stepG > 0 {
			stepG, stepB = 0, slopeB/bb // the joint step would move the bias to suit a gain that is never taken
		}
		damping := max(1, 4*math.Abs(stepG), math.Abs(stepB))
		gain, bias = max(gain-stepG/damping, leastGain), bias-stepB/damping
		if damping == 1 && math.Abs(stepG)+math.Abs(stepB) < 1e-3 {
			break
		}
	}
	return rounded(gain, weightDigits), bias
}
