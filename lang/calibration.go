package lang

// A Calibration turns the peaks of a program's unstretched map into detections
// that mean the same in every photo.
type Calibration struct {
	Gain, Bias float64 // a peak of height v has the confidence 1/(1 + exp(−Gain·v − Bias))
	Threshold  float64 // the least confidence of a detection
	Spacing    float64 // the least distance between two, in working pixels
	Valley     float64 // how far the map must dip between two
	Extent     float64 // how far below its peak the map has fallen at an object's edge

	Fitted string // the [Program.Digest] of the formula that it was fitted to; "" if that is not known
}

const fittedOption = "fitted"

// fields returns the calibration's numbers in the order of [calibrationOptions].
func (c *Calibration) fields() []*float64 {
	return []*float64{&c.Gain, &c.Bias, &c.Threshold, &c.Spacing, &c.Valley, &c.Extent}
}

func calibrationOptions() []Param {
	return []Param{
		Option("gain", "a peak of height v has the confidence 1/(1 + exp(−gain·v − bias))").Between(1e-12, 1e12),
		Option("bias", "see :gain").Between(-1e12, 1e12),
		Option("threshold", "the least confidence of a detection").Between(0, 1),
		Option("spacing", "the least distance between two detections, in working pixels").Between(0, MaxSide),
		Option("valley", "how far the map must dip between two detections").Between(0, 1e12),
		Option("extent", "how far below its peak the map has fallen at an object's edge").Between(0, 1e12),
		Option(fittedOption, "a digest of the formula that :gain and :bias were fitted to", StringType),
	}
}

// options returns the calibration as a script writes it.
func (c *Calibration) options() (items []*Node) {
	options := calibrationOptions()
	for i, field := range c.fields() {
		if field != &c.Gain || c.Gain != 0 {
			items = append(items, Key(options[i].Name), Num(*field))
		}
	}
	if c.Fitted != "" {
		items = append(items, Key(fittedOption), Str(c.Fitted))
	}
	return items
}

// Calibrate gives the program a calibration that was fitted to its formula as that now stands.
func (p *Program) Calibrate(c Calibration) {
	c.Fitted = p.Digest()
	p.Calibration = &c
	p.Rejected = nil
}

// vetCalibration sets aside one that would give wrong detections. That is no error
// in the script: the program still makes its map, and can be calibrated again.
func (p *Program) vetCalibration() {
	c := p.Calibration
	if c != nil && (c.Gain == 0 || c.Fitted != "" && c.Fitted != p.Digest()) {
		p.Rejected = c
		p.Calibration = nil
	}
}
