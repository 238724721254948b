package lang

// These rows of the operator table work on each pixel's neighbourhood. [Operator] describes their fields.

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
				"Blurs A by a Gaussian of any standard deviation σ. The filter reaches floor(2.5σ) samples each "+
					"way, and its weights sum to 1.",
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
				"A minus its blur: how far each sample stands above its surroundings.",
				"(detail I_v)", surroundings),
			Tuning: sigmas,
			Phrase: excessPhrase().inSamples(0),
		},
		{
			Signature: ofMap("relative",
				"A divided by its blur: detail that does not change with the light.",
				"(relative I_v 8)", surroundings),
			Tuning: sigmas,
			Phrase: ratioPhrase().inSamples(0),
		},
		{
			Signature: ofMap("D_x",
				"The slope of A from left to right, which marks upright edges. It is a Gaussian derivative "+
					"with σ = 1, and gives 1 where A rises by 1 a sample.",
				"(D_x I_m)"),
			TeX:       `D_x(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Phrase: Phrase{Text: "the #size-pixel rightward rise in #1", Name: "#1_x_slope"}.inSamples(1).
				withMagnitude("#1_upright_edges", "#size-pixel upright edges of #1"),
			Drawn:    Usually,
			Oriented: true,
			Detects:  true,
		},
		{
			Signature: ofMap("D_y",
				"The slope of A from top to bottom, which marks level edges. It is D_x turned by a right angle.",
				"(D_y I_m)"),
			TeX:       `D_y(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Phrase: Phrase{Text: "the #size-pixel downward rise in #1", Name: "#1_y_slope"}.inSamples(1).
				withMagnitude("#1_level_edges", "#size-pixel level edges of #1"),
			Drawn:    Usually,
			Oriented: true,
			Detects:  true,
		},
		{
			Signature: ofMap("D_xx",
				"The second derivative along x, (D_x (D_x A)), which marks upright lines.", "(D_xx I_m)"),
			TeX:       `D_{xx}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_x", "D_x"},
			Phrase:    Phrase{Text: "the #size-pixel dip, from side to side, in #1", Name: "#1_x_dip"}.inSamples(1.4),
		},
		{
			Signature: ofMap("D_yy",
				"The second derivative along y, (D_y (D_y A)), which marks level lines.", "(D_yy I_m)"),
			TeX:       `D_{yy}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_y", "D_y"},
			Phrase:    Phrase{Text: "the #size-pixel dip, from top to bottom, in #1", Name: "#1_y_dip"}.inSamples(1.4),
		},
		{
			Signature: ofMap("D_xy",
				"The mixed derivative, (D_x (D_y A)), which marks slanted stripes and corners.", "(D_xy I_m)"),
			TeX:       `D_{xy}(#1)`,
			Constants: map[float64]float64{0: 0, 1: 0},
			Composes:  [2]string{"D_x", "D_y"},
			Phrase: Phrase{Text: "the #size-pixel diagonal twist in #1", Name: "#1_twist"}.inSamples(1.4).
				withMagnitude("#1_slants", "#size-pixel slanted edges or corners in #1"),
			Drawn:    Usually,
			Oriented: true,
			Detects:  true,
		},
		{
			Signature: ofMap("gabor",
				"How strongly A is striped at one angle and wavelength: the energy √(even² + odd²) of two Gabor "+
					"filters that give 0 on a constant.",
				"(gabor I_v :angle 45)",
				Option("angle", "the stripes' angle, in degrees anticlockwise from level").
					Between(-360, 360).Or(Num(0)),
				Option("wavelength", "the stripes' period, in samples").Between(2, 1000).Or(Num(7)),
				Option("sigma", "the σ of the Gaussian window").Between(0.4, 500).Or(Num(2.5))),
			Sign:   NonNegative,
			Tuning: &Tuning{Param: "angle", Values: []float64{0, 30, 60, 90, 120, 150}},
			Phrase: features("#1_stripes", "stripes at #2 degrees, #size pixels apart, in #1").inSamples(0),
		},
		{
			Signature: ofMap("dilate",
				"Widens the high parts of A: its maximum over a square of side 2·radius + 1.",
				"(dilate I_m)", radius),
			Sign:   SignOfArguments,
			Tuning: radii,
			Phrase: greatestPhrase(Samples),
		},
		{
			Signature: ofMap("erode",
				"Narrows the high parts of A: its minimum over a square of side 2·radius + 1.",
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
