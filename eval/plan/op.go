package plan

import (
	"dorsal/ops"
	"dorsal/ops/stentiford"
)

// An Op says what a node computes from its arguments. It is one of the types in this file, which are
// the primitives that every operator of the language is lowered to. Maps hold float32, and filters
// repeat the edge sample beyond the border.
type Op interface {
	// identity tells the op from every other function of the same arguments.
	identity() (name string, params []float64)
}

// A Constant is a number. Where it meets a map, it is first brought within ±1e12 and rounded to float32.
type Constant struct{ Value float64 }

// A Given is a map or an image that was at hand when the graph was built: see [Node.Known].
type Given struct{}

// A PhotoSlot is the image that the plan is run on, at its working size.
type PhotoSlot struct{}

// A Channel is the red, green or blue of an image, in 0..1.
type Channel struct{ Index int }

// An ExtraBand is a map that the user supplies with an image.
type ExtraBand struct{ Name string }

// A Pointwise is a function of one sample of each argument. Any argument may be a number,
// and the result is one if all are. Each but the last three is the operator of that name.
type Pointwise string

const (
	Add        Pointwise = "+"
	Subtract   Pointwise = "-"
	Multiply   Pointwise = "*"
	Divide     Pointwise = "/"
	AbsSum     Pointwise = "|+|"
	AbsDiff    Pointwise = "|-|"
	Min        Pointwise = "min"
	Max        Pointwise = "max"
	Above      Pointwise = ">"
	Abs        Pointwise = "abs"
	Square     Pointwise = "sq"
	Sqrt       Pointwise = "sqrt"
	Log2       Pointwise = "log2"
	Exp        Pointwise = "exp"
	Half       Pointwise = "half"
	Complement Pointwise = "complement"
	Ink        Pointwise = "ink"       // (a − b)/max(a, 1e-6)
	Hue        Pointwise = "hue"       // the hexcone hue of r, g and b, in 0..1
	Intensity  Pointwise = "intensity" // (r + g + b)/3
)

// A Threshold is 1 where a map is above the limit, and 0 elsewhere.
type Threshold struct{ Limit float32 }

// A Correlation is a separable linear filter. It weighs the samples down each column, and then those across each row.
type Correlation struct {
	Kind  FilterKind
	Sigma float64

	waves [2]ops.Wave // along x and y, of a GaborPart
}

// Taps returns the weights. The first is that of the topmost or leftmost sample, and the middle one the sample's own.
func (op Correlation) Taps() (down, across []float32) { return op.filter().Taps() }

// A FilterKind says how a correlation's taps were made.
type FilterKind string

const (
	Gaussian FilterKind = "blur"
	// The derivatives sum differences of opposite samples, so that a constant gives exactly 0.
	DerivativeX FilterKind = "D_x"
	DerivativeY FilterKind = "D_y"
	GaborPart   FilterKind = "gabor" // a Gaussian under a sine or a cosine on each axis
)

// A Morphology is the maximum or the minimum over a square of side 2·Radius + 1. A wide one is lowered to several.
type Morphology struct {
	Dilate bool // it is the maximum
	Radius int

	stage int // its place among those several
}

// A Reduce goes down the pyramid. Each step takes n samples to ceil(n/2) on each axis,
// by out[j] = (1 5 10 10 5 1)/32 · in[2j−2 .. 2j+3].
type Reduce struct{ Steps int }

// An Enlarge goes up the pyramid. It enlarges by exactly 2^Steps, linearly between sample centres,
// and cuts the result to its level's size.
type Enlarge struct{ Steps int }

// A Resize resamples a map to a new grid: by area when shrinking, and linearly when enlarging.
// With no Height, Width is the longer side. [Node.Grid] gives the size.
type Resize struct{ Width, Height int }

// A CellAverage averages its second argument over each cell of its first, which is an image.
type CellAverage struct{}

// A CentreSurround makes a conspicuity map on the cells, from level 3 of a pyramid: see [ops.CentreSurround].
type CentreSurround struct{ Compete bool }

// A WholeMap needs all of one map at once, and gives another on the same grid.
// Each but Border is the operator of that name.
type WholeMap string

const (
	Stretch     WholeMap = "stretch"
	Equalise    WholeMap = "EQ"
	Promote     WholeMap = "promote"
	Compete     WholeMap = "compete"
	Residual    WholeMap = "residual"
	ProtoObject WholeMap = "proto-object" // its argument is stretched already
	XPosition   WholeMap = "x-position"
	YPosition   WholeMap = "y-position"
	Border      WholeMap = "border" // the weights that fade multiplies by
)

// A Distance is that from each sample above ½ to the nearest that is not, in pixels, and at most Limit.
type Distance struct{ Limit float64 }

// A Noise is uniform in 0..1, drawn from the seed and its argument's values.
type Noise struct{ Seed uint64 }

// A Statistic is a number that describes a map. Each is the operator of that name.
type Statistic string

const (
	Mean      Statistic = "mean"
	Deviation Statistic = "sd"
	Lowest    Statistic = "lowest"
	Highest   Statistic = "highest"
	Width     Statistic = "width"
	Height    Statistic = "height"
)

// A Quantile is the least value that at least this share of a map does not exceed.
type Quantile struct{ Share float64 }

// A Stentiford is Stentiford's estimator, of an image or of one to three maps.
type Stentiford struct{ stentiford.Options }

func (op Constant) identity() (string, []float64)  { return "number", []float64{op.Value} }
func (Given) identity() (string, []float64)        { return "given", nil }
func (PhotoSlot) identity() (string, []float64)    { return "photo", nil }
func (op Channel) identity() (string, []float64)   { return "channel", floats(op.Index) }
func (op ExtraBand) identity() (string, []float64) { return "band " + op.Name, nil }
func (op Pointwise) identity() (string, []float64) { return string(op), nil }
func (op Threshold) identity() (string, []float64) { return "threshold", []float64{float64(op.Limit)} }
func (op Reduce) identity() (string, []float64)    { return "reduce", floats(op.Steps) }
func (op Enlarge) identity() (string, []float64)   { return "enlarge", floats(op.Steps) }
func (op Resize) identity() (string, []float64)    { return "resize", floats(op.Width, op.Height) }
func (CellAverage) identity() (string, []float64)  { return "cells", nil }
func (op WholeMap) identity() (string, []float64)  { return string(op), nil }
func (op Distance) identity() (string, []float64)  { return "distance", []float64{op.Limit} }
func (op Noise) identity() (string, []float64)     { return "noise", []float64{float64(op.Seed)} }
func (op Statistic) identity() (string, []float64) { return string(op), nil }
func (op Quantile) identity() (string, []float64)  { return "quantile", []float64{op.Share} }

func (op Correlation) identity() (string, []float64) {
	params := []float64{op.Sigma}
	if op.Kind == GaborPart {
		for _, wave := range op.waves {
			params = append(params, wave.Frequency, indicator(wave.Sine))
		}
	}
	return string(op.Kind), params
}

func (op Morphology) identity() (string, []float64) {
	return "morphology", append(floats(op.Radius, op.stage), indicator(op.Dilate))
}

func (op CentreSurround) identity() (string, []float64) {
	return "centre-surround", []float64{indicator(op.Compete)}
}

func (op Stentiford) identity() (string, []float64) {
	counts := floats(op.T, op.M, op.Eps, op.Eta, op.Grid)
	return "stentiford", append(counts, op.Delta, op.Trigger, op.Mutate, float64(op.Seed))
}

func floats(values ...int) []float64 {
	converted := make([]float64, len(values))
	for i, v := range values {
		converted[i] = float64(v)
	}
	return converted
}

// indicator returns 1 for true and 0 for false.
func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
