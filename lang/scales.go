package lang

import "math"

// This file holds the rows of the operators that scorecards are made of.
// Their sizes are in pixels of the image, on whatever grid their argument lies.

func measurements() []*Operator {
	const coarser = " From σ = 2 up, the result may have fewer samples."
	sigma := Arg("sigma").Between(0.5, 512).Or(Num(2))
	radius := Arg("radius").Count(1, 500).Or(Num(2))
	sigmas := func(values ...float64) *Tuning { return &Tuning{Param: "sigma", Values: values} }
	radii := &Tuning{Param: "radius", Values: []float64{1, 2, 3, 5, 8, 12, 20, 32}}
	curvature := func(name, what, inWords string) *Operator {
		return &Operator{
			Signature: ofMap(name,
				what+", at a scale of σ pixels. It is σ² times the size of an eigenvalue of the Hessian, "+
					"or 0 if that has the wrong sign."+coarser,
				"("+name+" I_v 3)", sigma),
			Sign:       NonNegative,
			Coarsens:   true,
			Drawn:      Usually,
			InPixels:   true,
			Detects:    true,
			Tuning:     sigmas(1.5, 2, 3, 4, 6, 8, 12, 16, 24),
			Phrase:     features("#1_"+name, "#size-pixel "+inWords+" in #1"),
			LeastSigma: math.Sqrt2,
		}
	}
	return []*Operator{
		{
			Signature: ofMap("smooth", "The average of A over about σ pixels: a quick Gaussian blur."+coarser,
				"(smooth I_m 8)", sigma),
			TeX:        `G_{\sigma \approx #2}(#1)`,
			Sign:       SignOfArguments,
			Coarsens:   true,
			Tuning:     sigmas(0.7, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 32, 64),
			Phrase:     averagedPhrase(),
			LeastSigma: 1,
			Drawn:      Often,
			InPixels:   true,
		},
		{
			Signature: ofMap("edges",
				"The strength of A's edges: the most that its blur changes over σ pixels."+coarser,
				"(edges I_m 2)", sigma),
			Sign:       NonNegative,
			Coarsens:   true,
			Tuning:     sigmas(1, 1.5, 2, 3, 4, 6, 8, 16),
			Phrase:     features("#1_edges", "#size-pixel edges of #1"),
			LeastSigma: 1,
			Drawn:      Usually,
			InPixels:   true,
			Detects:    true,
		},
		curvature("ridges", "Marks lines and spots where A is high", "lines or spots high"),
		curvature("valleys", "Marks lines and spots where A is low", "lines or spots low"),
		curvature("peaks", "Marks spots, but not lines, where A is high", "spots high"),
		curvature("pits", "Marks spots, but not lines, where A is low", "spots low"),
		{
			Signature: ofMap("texture", "The standard deviation of A within about σ pixels."+coarser,
				"(texture I_v 4)", sigma),
			Sign:       NonNegative,
			Coarsens:   true,
			Tuning:     sigmas(1, 2, 4, 8, 16, 32),
			Phrase:     texturePhrase(),
			LeastSigma: 1,
			Drawn:      Usually,
			InPixels:   true,
			Detects:    true,
		},
		{
			Signature: ofMap("excess", "A minus its average within about σ pixels.", "(excess I_v 16)", sigma),
			Tuning:    sigmas(2, 4, 8, 16, 32, 64),
			Phrase:    excessPhrase(),
			Drawn:     Usually,
			InPixels:  true,
		},
		{
			Signature: ofMap("ratio", "A divided by its average within about σ pixels, which evens out the light.",
				"(ratio I_v 16)", sigma),
			Sign:     SignOfArguments,
			Tuning:   sigmas(2, 4, 8, 16, 32, 64),
			Phrase:   ratioPhrase(),
			Drawn:    Usually,
			InPixels: true,
		},
		{
			Signature: ofMap("local-max", "The maximum of A in a square that reaches RADIUS pixels each way.",
				"(local-max I_m 5)", radius),
			Sign:     SignOfArguments,
			Tuning:   radii,
			Phrase:   greatestPhrase(RoundedPixels),
			Drawn:    Usually,
			InPixels: true,
		},
		{
			Signature: ofMap("local-min", "The minimum of A in a square that reaches RADIUS pixels each way.",
				"(local-min I_m 5)", radius),
			Sign:     SignOfArguments,
			Tuning:   radii,
			Phrase:   leastPhrase(RoundedPixels),
			Drawn:    Usually,
			InPixels: true,
		},
		{
			Signature: ofMap("top-hat",
				"The high parts of A that are narrower than twice the radius: A minus its opening.",
				"(top-hat I_v 8)", radius),
			Sign:     NonNegative,
			Tuning:   radii,
			Phrase:   patchesPhrase("#1_patches", "high"),
			Drawn:    Seldom,
			InPixels: true,
			Detects:  true,
		},
		{
			Signature: ofMap("bottom-hat",
				"The low parts of A that are narrower than twice the radius: its closing minus A.",
				"(bottom-hat I_v 8)", radius),
			Sign:     NonNegative,
			Tuning:   radii,
			Phrase:   patchesPhrase("#1_holes", "low"),
			Drawn:    Seldom,
			InPixels: true,
			Detects:  true,
		},
		{
			Signature: ofMap("standardise", "By how many standard deviations A lies above its mean over the photo.",
				"(standardise I_v)"),
			Phrase:     standardPhrase(),
			Drawn:      Usually,
			WholePhoto: true,
		},
	}
}

func rules() []*Operator {
	a := Arg("a", MapType, NumberType)
	bound := func(name string) Param { return Arg(name).Between(-1e12, 1e12) }
	return []*Operator{
		{
			Signature: pointwise("ramp",
				"A soft threshold: 0 where A is at FROM, 1 where it is at TO, linear between them and level "+
					"beyond. With FROM above TO, it marks where A is low.",
				"(ramp I_m 0.4 0.7)", a, bound("from"), bound("to")),
			TeX:    `\mathrm{ramp}_{#2}^{#3}(#1)`,
			Sign:   NonNegative,
			Phrase: Phrase{Name: "#1_range", Holds: true},
		},
		{
			Signature: pointwise("chance",
				"Turns a sum of points into a probability, by the logistic function 1/(1 + exp(−A)).",
				"(chance (* 20 (- I_m 0.5)))", a),
			TeX:    `\mathrm{logistic}(#1)`,
			Sign:   NonNegative,
			Phrase: Phrase{Text: "the chance that comes from #1", Name: "#1_chance"},
		},
	}
}
