package lang

import (
	"slices"
	"sync"

	"dorsal/internal/base/limit"
)

// An Operator is a pure function of maps and numbers. Programs are made of operators alone.
type Operator struct {
	Signature
	TeX        string // the paper's notation, with #1 and #2 for the arguments; "" writes name(#1)
	ReadsImage bool   // it needs the image itself, and not only its arguments
}

// A Band is a map that every image has.
type Band struct{ Name, Summary string }

// Bands returns the paper's ten bands, and then ours.
func Bands() []Band {
	return []Band{
		{"I_r", "Red, in 0..1."},
		{"I_g", "Green, in 0..1."},
		{"I_b", "Blue, in 0..1."},
		{"I_c", "Cyan: (v − r)/v, where v = max(r, g, b)."},
		{"I_m", "Magenta: (v − g)/v."},
		{"I_y", "Yellow: (v − b)/v."},
		{"I_k", "Black: 1 − v."},
		{"I_h", "Hexcone hue in 0..1; 0 for grey."},
		{"I_s", "Saturation: (v − min(r, g, b))/v."},
		{"I_v", "Value: v = max(r, g, b)."},
		{"I_int", "Intensity: (r + g + b)/3."},
		{"I_rg", "Red against green: (r − g)/max(v, 0.1)."},
		{"I_by", "Blue against yellow: (b − min(r, g))/max(v, 0.1)."},
	}
}

var bandNames = sync.OnceValue(func() (names []string) {
	for _, b := range Bands() {
		names = append(names, b.Name)
	}
	return slices.Clip(names)
})

// IsBand reports whether name is one of [Bands].
func IsBand(name string) bool { return slices.Contains(bandNames(), name) }

// Operators returns every operator, in the order of the manual.
var Operators = sync.OnceValue(func() []*Operator {
	return slices.Concat(
		topic("Arithmetic", arithmetic()),
		topic("Filters", filters()),
		topic("Whole maps", wholeMaps()),
		topic("Statistics", statistics()),
		topic("Stages of the stream", stages()),
	)
})

var operatorsByName = sync.OnceValue(func() map[string]*Operator {
	index := map[string]*Operator{}
	for _, op := range Operators() {
		index[op.Name] = op
	}
	return index
})

// FindOperator returns the operator of that name, or nil.
func FindOperator(name string) *Operator { return operatorsByName()[name] }

func topic(name string, rows []*Operator) []*Operator {
	for _, op := range rows {
		op.Topic = name
	}
	return rows
}

// pointwise returns an operator that gives a map if any argument is one, and else a number.
func pointwise(name, tex, summary, example string, params ...Param) *Operator {
	derive := func(args []Type) Type {
		for _, t := range [...]Type{MapType, AnyType} {
			if slices.Contains(args, t) {
				return t
			}
		}
		return NumberType
	}
	return &Operator{Signature: Signature{Name: name, Params: params, Result: MapType, Derive: derive, Summary: summary, Example: example}, TeX: tex}
}

// ofMap returns an operator from a map A, and any further parameters, to a map.
func ofMap(name, tex, summary, example string, more ...Param) *Operator {
	params := append([]Param{Arg("a", MapType)}, more...)
	return &Operator{Signature: Signature{Name: name, Params: params, Result: MapType, Summary: summary, Example: example}, TeX: tex}
}

func statistic(name, summary, example string, more ...Param) *Operator {
	op := ofMap(name, "", summary, example, more...)
	op.Result = NumberType
	return op
}

func arithmetic() []*Operator {
	a, b := Arg("a", MapType, NumberType), Arg("b", MapType, NumberType)
	return []*Operator{
		pointwise("+", `#1 + #2`, "a + b, of many arguments from the left.", "(+ I_r I_g I_b)", a, b.Repeated()),
		pointwise("-", `#1 - #2`, "a − b.", "(- I_r I_g)", a, b),
		pointwise("*", `#1 \times #2`, "a × b, of many arguments from the left.", "(* 2 I_s I_v)", a, b.Repeated()),
		pointwise("/", `\frac{#1}{#2}`, "a/b, and a where |b| < 1e-6.", "(/ I_r I_v)", a, b),
		pointwise("|+|", `\left|#1 + #2\right|`, "|a + b|.", "(|+| (D_x I_m) (D_y I_m))", a, b),
		pointwise("|-|", `\left|#1 - #2\right|`, "|a − b|.", "(|-| I_r I_b)", a, b),
		pointwise("abs", `\left|#1\right|`, "|a|.", "(abs (D_x I_m))", a),
		pointwise("sq", `{#1}^2`, "a².", "(sq I_m)", a),
		pointwise("sqrt", `\sqrt{#1}`, "√|a|.", "(sqrt I_s)", a),
		pointwise("log2", `\log_2(#1)`, "log₂|a|, and 0 where |a| < 1e-6.", "(log2 I_v)", a),
		pointwise("exp", `\exp(#1)`, "e to the power a, with a kept within ±27.", "(exp I_m)", a),
		pointwise("half", `0.5 \times #1`, "a/2.", "(half I_r)", a),
		pointwise("complement", "", "1 − a.", "(complement I_h)", a),
		pointwise("neg", `-#1`, "−a.", "(neg I_rg)", a),
		pointwise("positive", `\left[#1\right]_+`, "max(a, 0).", "(positive (- I_r I_g))", a),
		pointwise("min", `\min(#1, #2)`, "The lesser of a and b, at each pixel.", "(min I_m I_y)", a, b),
		pointwise("max", `\max(#1, #2)`, "The greater of a and b, at each pixel.", "(max I_r 0.5)", a, b),
		pointwise(">", `\left[#1 > #2\right]`, "1 where a > b, and 0 elsewhere.", "(> I_m 0.5)", a, b),
		pointwise("<", `\left[#1 < #2\right]`, "1 where a < b, and 0 elsewhere.", "(< I_v 0.2)", a, b),
		pointwise(">=", `\left[#1 \ge #2\right]`, "1 where a ≥ b, and 0 elsewhere.", "(>= I_r I_g)", a, b),
		pointwise("<=", `\left[#1 \le #2\right]`, "1 where a ≤ b, and 0 elsewhere.", "(<= I_r I_g)", a, b),
		pointwise("=", `\left[#1 = #2\right]`, "1 where a equals b, and 0 elsewhere.", "(= I_r I_v)", a, b),
	}
}

func filters() []*Operator {
	surroundings := Arg("sigma").Between(0.01, 500).Or(Num(2))
	radius := Arg("radius").Count(0, 500).Or(Num(2))
	return []*Operator{
		ofMap("G1", `G_{\sigma=1}(#1)`, "Gaussian blur with σ = 1.", "(G1 I_m)"),
		ofMap("G2", `G_{\sigma=2}(#1)`, "Gaussian blur with σ = 2.", "(G2 I_m)"),
		ofMap("blur", `G_{\sigma=#2}(#1)`, "Gaussian blur with any σ, 4 unless given. Its half-width is floor(2.5σ), and its taps sum to 1.", "(blur I_m 8)",
			Arg("sigma").Between(0.01, 500).Or(Num(4))),
		ofMap("detail", "", "a less its blur, with σ = 2 unless given: how far each sample stands above its surroundings.", "(detail I_v)", surroundings),
		ofMap("relative", "", "a over its blur, with σ = 2 unless given: detail that does not change with the light.", "(relative I_v 8)", surroundings),
		ofMap("D_x", `D_x(#1)`, "Gaussian derivative along x, with σ = 1. It gives +1 on a unit ramp.", "(D_x I_m)"),
		ofMap("D_y", `D_y(#1)`, "Gaussian derivative along y, which runs down.", "(D_y I_m)"),
		ofMap("D_xx", `D_{xx}(#1)`, "(D_x (D_x a)).", "(D_xx I_m)"),
		ofMap("D_yy", `D_{yy}(#1)`, "(D_y (D_y a)).", "(D_yy I_m)"),
		ofMap("D_xy", `D_{xy}(#1)`, "(D_x (D_y a)).", "(D_xy I_m)"),
		ofMap("gabor", "", "The energy √(even² + odd²) of a pair of Gabor filters that give 0 on a constant.", "(gabor I_v :angle 45)",
			Option("angle", "of the stripes, in degrees anticlockwise from level").Between(-360, 360).Or(Num(0)),
			Option("wavelength", "in samples").Between(2, 1000).Or(Num(7)),
			Option("sigma", "of the Gaussian window").Between(0.4, 500).Or(Num(2.5))),
		ofMap("dilate", "", "The maximum over a square of side 2·radius + 1; 5 × 5 unless given.", "(dilate I_m)", radius),
		ofMap("erode", "", "The minimum over a square of side 2·radius + 1; 5 × 5 unless given.", "(erode I_m 1)", radius),
		ofMap("opening", "", "Erosion, then dilation: it removes bright specks.", "(opening (> I_m 0.5))", radius),
		ofMap("closing", "", "Dilation, then erosion: it fills dark gaps.", "(closing (> I_m 0.5) 4)", radius),
	}
}

// MaxSide bounds the sides that a script may ask for.
const MaxSide = 1 << 16

// StentifordOptions returns the options of Stentiford's estimator.
func StentifordOptions() []Param {
	return []Param{
		Option("t", "comparisons for each pixel").Count(1, limit.Trials).Or(Num(100)),
		Option("m", "neighbours in a fork").Count(1, limit.Fork).Or(Num(3)),
		Option("eps", "how far a neighbour may lie").Count(1, limit.Reach).Or(Num(3)),
		Option("eta", "a neighbour lies farther than this").Count(0, limit.Reach-1).Or(Num(0)),
		Option("delta", "colours match if each axis differs by less").Between(limit.MinDelta, 1).Or(Num(0.08)),
		Seed(),
		Option("grid", "the spacing of a sparse grid to score first").Count(1, limit.Grid).Or(Num(1)),
		Option("trigger", "the score on that grid above which all pixels around are scored").Between(0, 1).Or(Num(0.95)),
	}
}

func wholeMaps() []*Operator {
	return []*Operator{
		ofMap("EQ", `\mathrm{EQ}(#1)`, "Histogram equalisation: the share of pixels in a's bin or below, of 256 bins over its range.", "(EQ I_v)"),
		ofMap("stretch", "", "a with its range mapped onto 0..1. A constant map becomes all zeros.", "(stretch (D_x I_m))"),
		ofMap("resize", "", "a at width × height, or with its longer side at the one size given: by area when shrinking, linearly when enlarging.", "(resize I_m 64 48)",
			Arg("width").Count(1, MaxSide), Arg("height").Count(1, MaxSide).Or(nil)),
		{ReadsImage: true, Signature: Signature{
			Name: "stentiford", Result: MapType, Example: "(G2 (stentiford :t 200))",
			Params:  append(StentifordOptions(), Arg("maps", MapType).Or(nil).Repeated()),
			Summary: "Stentiford's estimator: the share of random neighbourhoods that a pixel's own fails to match. It compares the image's colours, or one to three maps in their place.",
		}},
		ofMap("residual", "", "Hou and Zhang's spectral residual of a map of at most 1024 a side.", "(residual (resize I_int 64 64))"),
		ofMap("noise", "", "Uniform noise in 0..1 on a's grid, drawn from the seed and a's values.", "(noise I_v)", Seed()),
		ofMap("x-position", "", "Each sample's place on a's grid, from 0 at the left edge to 1 at the right.", "(x-position I_v)"),
		ofMap("y-position", "", "Each sample's place on a's grid, from 0 at the top to 1 at the bottom.", "(* I_m (y-position I_m))"),
	}
}

func statistics() []*Operator {
	return []*Operator{
		statistic("mean", "The mean of a.", "(mean I_v)"),
		statistic("sd", "The standard deviation of a.", "(sd I_v)"),
		statistic("lowest", "The least value of a.", "(lowest I_v)"),
		statistic("highest", "The greatest value of a.", "(/ I_m (highest I_m))"),
		statistic("quantile", "The least value that at least this share of a does not exceed; the median unless given.", "(> I_m (quantile I_m 0.99))",
			Arg("share").Between(0, 1).Or(Num(0.5))),
		statistic("width", "The number of a's columns.", "(width I_v)"),
		statistic("height", "The number of a's rows.", "(height I_v)"),
	}
}

func stages() []*Operator {
	level := Arg("level").Count(1, 9)
	return []*Operator{
		ofMap("level", "", "a at a level of its pyramid: reduced to a coarser one, or enlarged linearly to a finer. Level 1 is the image's grid, and level 5 the cells.", "(level I_m 3)", level),
		ofMap("reduce", "", "a at the next level of its pyramid: smoothed, and half as wide and high. Filters then reach twice as far, for a quarter of the work.", "(G1 (reduce I_m))"),
		ofMap("fade", "", "a faded towards its border, over a twentieth of its longer side.", "(fade (level I_m 5))"),
		ofMap("compete", `\mathcal{N}(#1)`, "Itti and Koch's iterative normalisation N, on a map of at most 1024 a side.", "(compete (stretch (level I_m 5)))"),
		ofMap("promote", "", "Itti and Koch's N(.): a stretched, times (1 − m)², where m is the mean of its other local maxima above 0.1.", "(promote (level I_m 5))"),
		ofMap("conspicuity", `\mathrm{CM}(#1)`, "What CM_ is to a tree: six centre-surround differences of a's pyramid, competing, on the cells.", "(conspicuity (D_x I_m))"),
		ofMap("contrast", `\mathrm{CS}(#1)`, "What CS_ is to a tree: conspicuity without the competition.", "(contrast I_m)"),
		{ReadsImage: true, Signature: ofMap("saliency", "", "a averaged over each of the image's cells, unless it is on them already, and stretched.", "(saliency (stentiford))").Signature},
		ofMap("proto-object", "", "1 on the first focus of attention in a map of cells, and 0 elsewhere.", "(proto-object (conspicuity I_m))"),
	}
}
