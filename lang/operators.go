package lang

import "dorsal/internal/base/limit"

// This file is the operator table. The fields of a row are described at [Operator].

func arithmetic() []*Operator {
	a, b := Arg("a", MapType, NumberType), Arg("b", MapType, NumberType)
	return []*Operator{
		{
			Signature:   pointwise("+", "a + b, of many arguments from the left.", "(+ I_r I_g I_b)", a, b.Repeated()),
			TeX:         `#1 + #2`,
			Precedence:  Additive,
			Clamped:     true,
			Sign:        SignOfArguments,
			Commutative: true,
			Neutral:     []float64{0},
			Phrase:      Phrase{Text: "#1 plus #2", Name: "#1_plus_#2"},
		},
		{
			Signature:  pointwise("-", "a − b.", "(- I_r I_g)", a, b),
			TeX:        `#1 - #2`,
			Precedence: Additive,
			Clamped:    true,
			Cancels:    true,
			Neutral:    []float64{0},
			Phrase:     Phrase{Text: "#1 minus #2", Name: "#1_minus_#2"},
			Drawn:      Usually,
		},
		{
			Signature:   pointwise("*", "a × b, of many arguments from the left.", "(* 2 I_s I_v)", a, b.Repeated()),
			TeX:         `#1 \times #2`,
			Precedence:  Multiplicative,
			Clamped:     true,
			Sign:        SignOfArguments,
			Commutative: true,
			Neutral:     []float64{1},
			Constants:   map[float64]float64{0: 0},
			Phrase:      Phrase{Text: "#1 times #2", Name: "#1_times_#2"},
			Drawn:       Usually,
		},
		{
			Signature:  pointwise("/", "a/b, and a where |b| < 1e-6.", "(/ I_r I_v)", a, b),
			TeX:        `\frac{#1}{#2}`,
			Precedence: Multiplicative,
			Protected:  true,
			Proviso:    `\frac{a}{b} = a \text{ if } |b| < 10^{-6}`,
			Clamped:    true,
			Sign:       SignOfArguments,
			Neutral:    []float64{0, 1},
			Constants:  map[float64]float64{0: 0},
			Phrase:     Phrase{Text: "#1 divided by #2", Name: "#1_over_#2"},
			Drawn:      Seldom,
		},
		{
			Signature:   pointwise("|+|", "|a + b|.", "(|+| (D_x I_m) (D_y I_m))", a, b),
			TeX:         `\left|#1 + #2\right|`,
			Brackets:    Additive,
			Clamped:     true,
			Sign:        NonNegative,
			Commutative: true,
			MagnitudeOf: "+",
			Phrase:      Phrase{Text: "the size of the sum of #1 and #2", Name: "#1_#2_sum"},
		},
		{
			Signature:   pointwise("|-|", "|a − b|.", "(|-| I_r I_b)", a, b),
			TeX:         `\left|#1 - #2\right|`,
			Brackets:    Additive,
			Clamped:     true,
			Sign:        NonNegative,
			Commutative: true,
			Cancels:     true,
			MagnitudeOf: "-",
			Phrase:      Phrase{Text: "the gap between #1 and #2", Name: "#1_#2_gap"},
			Drawn:       Seldom,
		},
		{
			Signature:      pointwise("abs", "|a|.", "(abs (D_x I_m))", a),
			TeX:            `\left|#1\right|`,
			Sign:           NonNegative,
			Even:           true,
			Rectifies:      true,
			KeepsMagnitude: true,
			Constants:      map[float64]float64{0: 0, 1: 1},
			Phrase:         Phrase{Text: "the size, either way, of #1", Name: "#1_size"},
			Drawn:          Seldom,
		},
		{
			Signature:  pointwise("sq", "a².", "(sq I_m)", a),
			TeX:        `{#1}^2`,
			Precedence: Multiplicative,
			Brackets:   Multiplicative,
			Clamped:    true,
			Sign:       NonNegative,
			Even:       true,
			Constants:  map[float64]float64{0: 0, 1: 1},
			Phrase:     Phrase{Text: "the square of #1", Name: "#1_squared"},
		},
		{
			Signature: pointwise("sqrt", "√|a|.", "(sqrt I_s)", a),
			TeX:       `\sqrt{\left|#1\right|}`,
			Protected: true,
			Sign:      NonNegative,
			Even:      true,
			Constants: map[float64]float64{0: 0, 1: 1},
			Phrase:    Phrase{Text: "the root of the size of #1", IfUnsigned: "the root of #1", Name: "#1_root"},
		},
		{
			Signature: pointwise("log2", "log₂|a|, and 0 where |a| < 1e-6.", "(log2 I_v)", a),
			TeX:       `\log_2(\left|#1\right|)`,
			Protected: true,
			Proviso:   `\log_2(a) = 0 \text{ if } a < 10^{-6}`,
			Even:      true,
			Constants: map[float64]float64{0: 0, 1: 0},
			Phrase:    Phrase{Text: "the logarithm of the size of #1", Name: "#1_log"},
		},
		{
			Signature: pointwise("exp", "e to the power a, with a kept within ±27.", "(exp I_m)", a),
			TeX:       `\exp(#1)`,
			Protected: true,
			Proviso:   `\exp(a) = e^{\min(\max(a, -27), 27)}`,
			Sign:      NonNegative,
			Constants: map[float64]float64{0: 1},
			Phrase:    Phrase{Text: "the exponential of #1", Name: "#1_exp"},
		},
		{
			Signature:  pointwise("half", "a/2.", "(half I_r)", a),
			TeX:        `0.5 \times #1`,
			Precedence: Multiplicative,
			Brackets:   Additive,
			Constants:  map[float64]float64{0: 0},
			Rescales:   true,
			Phrase:     Phrase{Text: "half of #1"},
		},
		{
			Signature: pointwise("complement", "1 − a.", "(complement I_h)", a),
			Constants: map[float64]float64{0: 1, 1: 0},
			Phrase:    Phrase{Text: "the lack of #1", Name: "no_#1"},
		},
		{
			Signature:      pointwise("neg", "−a.", "(neg I_rg)", a),
			TeX:            `-#1`,
			Precedence:     Additive,
			Brackets:       Additive,
			KeepsMagnitude: true,
			Constants:      map[float64]float64{0: 0},
			Involution:     true,
			Rescales:       true,
			Phrase:         Phrase{Text: "the negative of #1", Name: "minus_#1"},
		},
		{
			Signature:  pointwise("positive", "max(a, 0).", "(positive (- I_r I_g))", a),
			TeX:        `\left[#1\right]_+`,
			Precedence: Multiplicative,
			Sign:       NonNegative,
			Rectifies:  true,
			Constants:  map[float64]float64{0: 0, 1: 1},
			Phrase:     Phrase{Text: "the positive part of #1", Name: "positive_#1"},
			Drawn:      Seldom,
		},
		{
			Signature:  pointwise("min", "The lesser of a and b, at each pixel.", "(min I_m I_y)", a, b),
			TeX:        `\min(#1, #2)`,
			Sign:       SignOfArguments,
			Idempotent: true,
			Phrase:     Phrase{Text: "the lesser of #1 and #2", Name: "#1_and_#2", IfHigh: both, IfLow: either},
			Drawn:      Usually,
		},
		{
			Signature:  pointwise("max", "The greater of a and b, at each pixel.", "(max I_r 0.5)", a, b),
			TeX:        `\max(#1, #2)`,
			Sign:       SignOfArguments,
			Idempotent: true,
			Phrase:     Phrase{Text: "the greater of #1 and #2", Name: "#1_or_#2", IfHigh: either, IfLow: both},
			Drawn:      Seldom,
		},
		{
			Signature: pointwise(">", "1 where a > b, and 0 elsewhere.", "(> I_m 0.5)", a, b),
			TeX:       `\left[#1 > #2\right]`,
			Sign:      NonNegative,
			Cancels:   true,
			Phrase:    comparison("above", "above"),
		},
		{
			Signature: pointwise("<", "1 where a < b, and 0 elsewhere.", "(< I_v 0.2)", a, b),
			TeX:       `\left[#1 < #2\right]`,
			Cancels:   true,
			Phrase:    comparison("below", "below"),
		},
		{
			Signature: pointwise(">=", "1 where a ≥ b, and 0 elsewhere.", "(>= I_r I_g)", a, b),
			TeX:       `\left[#1 \ge #2\right]`,
			Phrase:    comparison("above", "at least"),
		},
		{
			Signature: pointwise("<=", "1 where a ≤ b, and 0 elsewhere.", "(<= I_r I_g)", a, b),
			TeX:       `\left[#1 \le #2\right]`,
			Phrase:    comparison("below", "at most"),
		},
		{
			Signature: pointwise("=", "1 where a equals b, and 0 elsewhere.", "(= I_r I_v)", a, b),
			TeX:       `\left[#1 = #2\right]`,
			Phrase:    comparison("is", "equal to"),
		},
	}
}

func filters() []*Operator {
	surroundings := Arg("sigma").Between(0.01, 500).Or(Num(2))
	radius := Arg("radius").Count(0, 500).Or(Num(2))
	sigmas := &Tuning{Param: "sigma", Values: []float64{1, 3, 5, 8}}
	radii := &Tuning{Param: "radius", Values: []float64{1, 3, 5}}
	return []*Operator{
		{
			Signature: ofMap("G1", "Gaussian blur with σ = 1.", "(G1 I_m)"),
			TeX:       `G_{\sigma=1}(#1)`,
			Sign:      SignOfArguments,
			Constants: map[float64]float64{0: 0},
			Phrase:    averagedPhrase().inSamples(1),
		},
		{
			Signature: ofMap("G2", "Gaussian blur with σ = 2.", "(G2 I_m)"),
			TeX:       `G_{\sigma=2}(#1)`,
			Sign:      SignOfArguments,
			Constants: map[float64]float64{0: 0},
			Phrase:    averagedPhrase().inSamples(2),
		},
		{
			Signature: ofMap("blur",
				"Gaussian blur with any σ, 4 unless given. "+
					"Its half-width is floor(2.5σ), and its taps sum to 1.",
				"(blur I_m 8)",
				Arg("sigma").Between(0.01, 500).Or(Num(4))),
			TeX:       `G_{\sigma=#2}(#1)`,
			Sign:      SignOfArguments,
			Tuning:    sigmas,
			Constants: map[float64]float64{0: 0},
			Phrase:    averagedPhrase().inSamples(0),
		},
		{
			Signature: ofMap("detail",
				"a less its blur, with σ = 2 unless given: how far each sample stands above its surroundings.",
				"(detail I_v)", surroundings),
			Tuning: sigmas,
			Phrase: excessPhrase().inSamples(0),
		},
		{
			Signature: ofMap("relative",
				"a over its blur, with σ = 2 unless given: detail that does not change with the light.",
				"(relative I_v 8)", surroundings),
			Tuning: sigmas,
			Phrase: ratioPhrase().inSamples(0),
		},
		{
			Signature: ofMap("D_x",
				"Gaussian derivative along x, with σ = 1. It gives +1 on a unit ramp.",
				"(D_x I_m)"),
			TeX:       `D_x(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Phrase:    Phrase{Text: "the #size-pixel rightward rise in #1", Name: "#1_x_slope"}.inSamples(1),
			Drawn:     Usually,
			Oriented:  true,
			Detects:   true,
		},
		{
			Signature: ofMap("D_y", "Gaussian derivative along y, which runs down.", "(D_y I_m)"),
			TeX:       `D_y(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Phrase:    Phrase{Text: "the #size-pixel downward rise in #1", Name: "#1_y_slope"}.inSamples(1),
			Drawn:     Usually,
			Oriented:  true,
			Detects:   true,
		},
		{
			Signature: ofMap("D_xx", "(D_x (D_x a)).", "(D_xx I_m)"),
			TeX:       `D_{xx}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_x", "D_x"},
			Phrase:    Phrase{Text: "the #size-pixel dip, from side to side, in #1", Name: "#1_x_dip"}.inSamples(1.4),
		},
		{
			Signature: ofMap("D_yy", "(D_y (D_y a)).", "(D_yy I_m)"),
			TeX:       `D_{yy}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_y", "D_y"},
			Phrase:    Phrase{Text: "the #size-pixel dip, from top to bottom, in #1", Name: "#1_y_dip"}.inSamples(1.4),
		},
		{
			Signature: ofMap("D_xy", "(D_x (D_y a)).", "(D_xy I_m)"),
			TeX:       `D_{xy}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_x", "D_y"},
			Phrase:    Phrase{Text: "the #size-pixel diagonal twist in #1", Name: "#1_twist"}.inSamples(1.4),
			Drawn:     Usually,
			Oriented:  true,
			Detects:   true,
		},
		{
			Signature: ofMap("gabor",
				"The energy √(even² + odd²) of a pair of Gabor filters that give 0 on a constant.",
				"(gabor I_v :angle 45)",
				Option("angle", "of the stripes, in degrees anticlockwise from level").
					Between(-360, 360).Or(Num(0)),
				Option("wavelength", "in samples").Between(2, 1000).Or(Num(7)),
				Option("sigma", "of the Gaussian window").Between(0.4, 500).Or(Num(2.5))),
			Sign:   NonNegative,
			Tuning: &Tuning{Param: "angle", Values: []float64{0, 30, 60, 90, 120, 150}},
			Phrase: features("#1_stripes", "stripes at #2 degrees, #size pixels apart, in #1").inSamples(0),
		},
		{
			Signature: ofMap("dilate",
				"The maximum over a square of side 2·radius + 1; 5 × 5 unless given.",
				"(dilate I_m)", radius),
			Sign:   SignOfArguments,
			Tuning: radii,
			Phrase: greatestPhrase(Samples),
		},
		{
			Signature: ofMap("erode",
				"The minimum over a square of side 2·radius + 1; 5 × 5 unless given.",
				"(erode I_m 1)", radius),
			Sign:   SignOfArguments,
			Tuning: radii,
			Phrase: leastPhrase(Samples),
		},
		{
			Signature: ofMap("opening",
				"Erosion, then dilation: it removes bright specks.",
				"(opening (> I_m 0.5))", radius),
			Phrase: qualifier("opened_#1", "without high specks up to #size pixels in radius").inSamples(0),
		},
		{
			Signature: ofMap("closing",
				"Dilation, then erosion: it fills dark gaps.",
				"(closing (> I_m 0.5) 4)", radius),
			Phrase: qualifier("closed_#1", "without low gaps up to #size pixels in radius").inSamples(0),
		},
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
		Option("trigger", "the score on that grid above which all pixels around are scored").
			Between(0, 1).Or(Num(0.95)),
	}
}

func wholeMaps() []*Operator {
	return []*Operator{
		{
			Signature: ofMap("EQ",
				"Histogram equalisation: the share of pixels in a's bin or below, of 256 bins over its range.",
				"(EQ I_v)"),
			TeX:        `\mathrm{EQ}(#1)`,
			Sign:       NonNegative,
			Phrase:     qualifier("#1_rank", "ranked from 0 to 1 within the photo"),
			WholePhoto: true,
		},
		{
			Signature: ofMap("stretch",
				"a with its range mapped onto 0..1. A constant map becomes all zeros.",
				"(stretch (D_x I_m))"),
			Constants:  map[float64]float64{0: 0, 1: 0},
			Sign:       NonNegative,
			Phrase:     qualifier("stretched_#1", "stretched from 0 to 1 within the photo"),
			WholePhoto: true,
		},
		{
			Signature: ofMap("distance",
				"Where a is above 0.5, the exact distance in pixels to the nearest place where it is not, "+
					"up to the limit; 0 elsewhere.",
				"(distance (> I_m 0.5))", Arg("limit").Between(1, MaxSide).Or(Num(256))),
			Sign:   NonNegative,
			Drawn:  Never,
			Phrase: Phrase{Text: "the depth in pixels inside #1", Name: "#1_depth", Scale: Scale{"great", "small"}},
		},
		{
			Signature: ofMap("resize",
				"a at width × height, or with its longer side at the one size given: by area when shrinking, "+
					"linearly when enlarging.",
				"(resize I_m 64 48)",
				Arg("width").Count(1, MaxSide), Arg("height").Count(1, MaxSide).Or(nil)),
			Phrase: qualifier("", "resized"),
		},
		{
			Signature: Signature{
				Name:   "stentiford",
				Params: append(StentifordOptions(), Arg("maps", MapType).Or(nil).Repeated()),
				Result: MapType,
				Summary: "Stentiford's estimator: the share of random neighbourhoods that a pixel's own fails " +
					"to match. It compares the image's colours, or one to three maps in their place.",
				Example: "(G2 (stentiford :t 200))",
			},
			Sign:       NonNegative,
			ReadsImage: true,
			Phrase:     Phrase{Text: "Stentiford's novelty", Name: "novelty"},
		},
		{
			Signature: ofMap("residual",
				"Hou and Zhang's spectral residual of a map of at most 1024 a side.",
				"(residual (resize I_int 64 64))"),
			Phrase: Phrase{Text: "the spectral surprise in #1", Name: "#1_residual"},
		},
		{
			Signature: ofMap("noise",
				"Uniform noise in 0..1 on a's grid, drawn from the seed and a's values.",
				"(noise I_v)", Seed()),
			Phrase: Phrase{Text: "random noise", Name: "noise"},
		},
		{
			Signature: ofMap("x-position",
				"Each sample's place on a's grid, from 0 at the left edge to 1 at the right.",
				"(x-position I_v)"),
			Phrase: Phrase{Text: "the place from left to right", Name: "x_position"},
		},
		{
			Signature: ofMap("y-position",
				"Each sample's place on a's grid, from 0 at the top to 1 at the bottom.",
				"(* I_m (y-position I_m))"),
			Phrase: Phrase{Text: "the place from top to bottom", Name: "y_position"},
		},
	}
}

func statistics() []*Operator {
	return []*Operator{
		{
			Signature: statistic("mean", "The mean of a.", "(mean I_v)"),
			Phrase:    Phrase{Text: "the photo's average of #1", Name: "mean_#1"},
		},
		{
			Signature: statistic("sd", "The standard deviation of a.", "(sd I_v)"),
			Phrase:    Phrase{Text: "the photo's spread of #1", Name: "#1_spread"},
		},
		{
			Signature: statistic("lowest", "The least value of a.", "(lowest I_v)"),
			Phrase:    Phrase{Text: "the photo's lowest value of #1", Name: "lowest_#1"},
		},
		{
			Signature: statistic("highest", "The greatest value of a.", "(/ I_m (highest I_m))"),
			Phrase:    Phrase{Text: "the photo's highest value of #1", Name: "highest_#1"},
		},
		{
			Signature: statistic("quantile",
				"The least value that at least this share of a does not exceed; the median unless given.",
				"(> I_m (quantile I_m 0.99))",
				Arg("share").Between(0, 1).Or(Num(0.5))),
			Phrase: Phrase{Text: "the photo's #2 quantile of #1", Name: "#1_quantile"},
		},
		{
			Signature: statistic("width", "The number of a's columns.", "(width I_v)"),
			Phrase:    Phrase{Text: "the width of the map of #1", Name: "width"},
		},
		{
			Signature: statistic("height", "The number of a's rows.", "(height I_v)"),
			Phrase:    Phrase{Text: "the height of the map of #1", Name: "height"},
		},
	}
}

func stages() []*Operator {
	level := Arg("level").Count(1, 9)
	return []*Operator{
		{
			Signature: ofMap("level",
				"a at a level of its pyramid: reduced to a coarser one, or enlarged linearly to a finer. "+
					"Level 1 is the image's grid, and level 5 the cells.",
				"(level I_m 3)", level),
			Sign:   SignOfArguments,
			Phrase: Phrase{Text: "#1"},
		},
		{
			Signature: ofMap("reduce",
				"a at the next level of its pyramid: smoothed, and half as wide and high. Filters then reach "+
					"twice as far, for a quarter of the work.",
				"(G1 (reduce I_m))"),
			Coarsens: true,
			Phrase:   Phrase{Text: "#1"},
		},
		{
			Signature: ofMap("fade",
				"a faded towards its border, over a twentieth of its longer side.",
				"(fade (level I_m 5))"),
			Phrase: qualifier("faded_#1", "faded towards the photo's border"),
		},
		{
			Signature: ofMap("compete",
				"Itti and Koch's iterative normalisation N, on a map of at most 1024 a side.",
				"(compete (stretch (level I_m 5)))"),
			TeX:    `\mathcal{N}(#1)`,
			Phrase: qualifier("standout_#1", "with only #its outstanding peaks kept"),
		},
		{
			Signature: ofMap("promote",
				"Itti and Koch's N(.): a stretched, times (1 − m)², where m is the mean of its other local "+
					"maxima above 0.1.",
				"(promote (level I_m 5))"),
			Phrase: qualifier("promoted_#1", "damped if the photo has rival peaks"),
		},
		{
			Signature: ofMap("conspicuity",
				"What CM_ is to a tree: six centre-surround differences of a's pyramid, competing, on the "+
					"cells.",
				"(conspicuity (D_x I_m))"),
			TeX:     `\mathrm{CM}(#1)`,
			Sign:    NonNegative,
			Phrase:  Phrase{Text: "the outstanding contrast in #1", Name: "#1_conspicuity", Scale: strength()},
			OnCells: true,
		},
		{
			Signature: ofMap("contrast",
				"What CS_ is to a tree: conspicuity without the competition.",
				"(contrast I_m)"),
			TeX:     `\mathrm{CS}(#1)`,
			Sign:    NonNegative,
			Phrase:  Phrase{Text: "the contrast in #1", Name: "#1_contrast", Scale: strength()},
			OnCells: true,
		},
		{
			Signature: ofMap("saliency",
				"a averaged over each of the image's cells, unless it is on them already, and stretched.",
				"(saliency (stentiford))"),
			ReadsImage: true,
			Phrase:     qualifier("#1_saliency", "averaged over each cell and stretched from 0 to 1"),
			OnCells:    true,
		},
		{
			Signature: ofMap("proto-object",
				"1 on the first focus of attention in a map of cells, and 0 elsewhere.",
				"(proto-object (conspicuity I_m))"),
			Phrase: Phrase{Text: "the first focus of #1", Name: "#1_focus"},
		},
	}
}
