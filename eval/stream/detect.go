package stream

import (
	"image"

	"dorsal/eval/detect"
)

// Pixel returns the one in which the fixation lies.
func (f Fixation) Pixel() image.Point { return image.Pt(int(f.X+0.5), int(f.Y+0.5)) }

// Targets returns every target that the program finds, once each, the most confident first.
// A threshold that is not nil stands in for the program's own.
func (a *Attention) Targets(threshold *float64) (found []Fixation, err error) {
	if err := detect.Check(a.program); err != nil {
		return nil, err
	}
	if a.segmentation != nil {
		outlines, _ := a.Outlines(threshold) // it is an outliner
		for _, d := range detect.Detections(outlines.Objects) {
			found = append(found, target(d, d.Height))
		}
		return found, nil
	}
	c := *a.program.Calibration
	if threshold != nil {
		c.Threshold = *threshold
	}
	lo, hi := a.unstretched.Range()
	for _, d := range (detect.Map{Cells: a.unstretched, Frame: a.Frame, Size: a.Size}).Detect(&c) {
		found = append(found, target(d, (d.Height-lo)/(hi-lo)))
	}
	return found, nil
}

func target(d detect.Detection, saliency float32) Fixation {
	return Fixation{
		X: d.X, Y: d.Y, Saliency: saliency, Confidence: &d.Confidence,
		Box: d.Box, Region: []image.Rectangle{d.Box}, Class: d.Class,
	}
}
