package stream

import (
	"fmt"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// Confidence returns that of a peak of some height.
func Confidence(c *lang.Calibration, height float32) float64 {
	return 1 / (1 + portable.Exp(-float64(c.Gain*float64(height))-c.Bias))
}

// Floor returns the height at which a peak has the calibration's threshold as its confidence.
func Floor(c *lang.Calibration) float32 {
	threshold := min(max(c.Threshold, 1e-12), 1-1e-12)
	return float32((portable.Log(threshold/(1-threshold)) - c.Bias) / c.Gain)
}

// Uncalibrated returns the error for asking a confidence of a program that has none.
func Uncalibrated(p *lang.Program) error {
	return fmt.Errorf("%s has no calibration, so it gives no confidence and cannot tell whether a target is there: evolve a program with the default recipe", p.Name)
}

// Peaks returns the detections in an unstretched map of cells, the most confident first.
func Peaks(cells ops.Map, frame focus.Frame, c *lang.Calibration) []focus.Peak {
	if cells.IsConstant() {
		return nil
	}
	// A dip that goes below the floor by a valley's depth is deep enough, wherever it ends.
	floor := Floor(c)
	peaks := slices.DeleteFunc(frame.Peaks(cells, floor-float32(c.Valley)), func(p focus.Peak) bool { return p.Height < floor })
	return focus.Distinct(peaks, c.Spacing, c.Valley)
}

// Detect returns every target in an unstretched map of cells, in the pixels of an image of some size.
func Detect(cells ops.Map, frame focus.Frame, size image.Point, c *lang.Calibration) (found []Fixation) {
	peaks := Peaks(cells, frame, c)
	lo, hi := cells.Range()
	scaleX, scaleY := float64(size.X)/float64(frame.W), float64(size.Y)/float64(frame.H)
	lowest := float64(Floor(c)) - c.Extent/3 // or a faint peak's box would take in all the background
	for i, o := range frame.Outlines(cells, peaks, c.Extent, lowest) {
		p := peaks[i]
		f := Fixation{
			X:        min(max(float64(p.X*scaleX)-0.5, 0), float64(size.X-1)),
			Y:        min(max(float64(p.Y*scaleY)-0.5, 0), float64(size.Y-1)),
			Saliency: (p.Height - lo) / (hi - lo), Confidence: new(Confidence(c, p.Height)),
		}
		edge := func(at, scale float64) int { return int(math.Round(at * scale)) }
		f.Box = image.Rect(edge(o.X0, scaleX), edge(o.Y0, scaleY), edge(o.X1, scaleX), edge(o.Y1, scaleY))
		f.Box = f.Box.Union(image.Rectangle{f.Pixel(), f.Pixel().Add(image.Pt(1, 1))}).Intersect(image.Rectangle{Max: size})
		f.Region = []image.Rectangle{f.Box}
		found = append(found, f)
	}
	return found
}

// Pixel returns the one in which the fixation lies.
func (f Fixation) Pixel() image.Point { return image.Pt(int(f.X+0.5), int(f.Y+0.5)) }

// Targets returns every target that the program finds, once each, the most confident first.
// A threshold that is not nil stands in for the program's own.
func (a *Attention) Targets(threshold *float64) ([]Fixation, error) {
	if a.program.Calibration == nil {
		return nil, Uncalibrated(a.program)
	}
	c := *a.program.Calibration
	if threshold != nil {
		c.Threshold = *threshold
	}
	return Detect(a.unstretched, a.Frame, a.Size, &c), nil
}
