// Package detect turns a program's map into detections: places with a box, and a confidence that means the same in
// every photo. It also matches detections to labelled objects, scores them, and fits the calibration that they need.
package detect

import (
	"fmt"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/portable"
	"dorsal/lang"
)

// Confidence returns that of a peak of some height: 1/(1 + exp(−gain·height − bias)).
func Confidence(c *lang.Calibration, height float32) float64 {
	return 1 / (1 + portable.Exp(-float64(c.Gain*float64(height))-c.Bias))
}

// leastHeight returns the height at which a peak has the calibration's threshold as its confidence.
func leastHeight(c *lang.Calibration) float32 {
	threshold := min(max(c.Threshold, 1e-12), 1-1e-12)
	return float32((portable.Log(threshold/(1-threshold)) - c.Bias) / c.Gain)
}

// Check says why a program cannot detect, and what to do. It is nil if the program can.
func Check(p *lang.Program) error {
	switch {
	case p.Calibration != nil || p.IsOutliner():
		return nil
	case p.Rejected == nil:
		return fmt.Errorf("%s has no calibration, so it gives no confidence and "+
			"cannot tell whether a target is there: give it one with dorsal fit PROGRAM DATA", p.Name)
	case p.Rejected.Gain == 0:
		return fmt.Errorf("%s has no :gain, so its :threshold and the like mean nothing: give :gain and :bias "+
			"(with :gain 1 :bias -V, a peak of height V has the confidence 0.5), or evolve a program", p.Name)
	}
	return fmt.Errorf("%s has a stale calibration, since its formula, :size or :range has changed: "+
		"undo the change, run dorsal fit PROGRAM DATA, or set :gain and :bias by hand and delete :fitted", p.Name)
}

// A Detection is a target that was found, in the image's own pixels, whose centres are whole numbers.
type Detection struct {
	X, Y       float64
	Height     float32 // of the map there
	Confidence float64
	Box        image.Rectangle
	Class      string // "" unless an outliner found it
}

// Pixel returns the one in which the detection lies.
func (d Detection) Pixel() image.Point { return image.Pt(int(d.X+0.5), int(d.Y+0.5)) }

// Detect returns every target in the map, once each, the most confident first.
func (m Map) Detect(c *lang.Calibration) (found []Detection) {
	if m.Cells.IsConstant() {
		return nil
	}
	// A dip that goes below the floor by a valley's depth is deep enough, wherever it ends.
	floor := leastHeight(c)
	peaks := slices.DeleteFunc(m.peaks(floor-float32(c.Valley)), func(p peak) bool { return p.height < floor })
	peaks = distinct(peaks, c.Spacing, c.Valley)
	evenOdds := float32(-c.Bias / c.Gain) // a low threshold must not make one plateau of the whole map
	peaks = m.onePerPlateau(peaks, max(floor, evenOdds))

	scaleX, scaleY := m.scale()
	edge := func(at, scale float64) int { return int(math.Round(at * scale)) }
	lowest := float64(floor) - c.Extent/3 // or a faint peak's box would take in all the background
	for i, b := range m.boxes(peaks, c.Extent, lowest) {
		d := m.locate(peaks[i])
		d.Confidence = Confidence(c, d.Height)
		d.Box = image.Rect(edge(b.x0, scaleX), edge(b.y0, scaleY), edge(b.x1, scaleX), edge(b.y1, scaleY))
		own := image.Rectangle{d.Pixel(), d.Pixel().Add(image.Pt(1, 1))}
		d.Box = d.Box.Union(own).Intersect(image.Rectangle{Max: m.Size})
		found = append(found, d)
	}
	return found
}

// scale returns how many of the image's pixels a working pixel spans.
func (m Map) scale() (x, y float64) {
	return float64(m.Size.X) / float64(m.Frame.W), float64(m.Size.Y) / float64(m.Frame.H)
}

// locate returns a peak's place in the image, and its height.
func (m Map) locate(p peak) Detection {
	scaleX, scaleY := m.scale()
	return Detection{
		X:      min(max(float64(p.x*scaleX)-0.5, 0), float64(m.Size.X-1)),
		Y:      min(max(float64(p.y*scaleY)-0.5, 0), float64(m.Size.Y-1)),
		Height: p.height,
	}
}
