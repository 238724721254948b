package lang

// These rows of the operator table are the stages of the dorsal stream. [Operator] describes their fields.

func stages() []*Operator {
	level := Arg("level").Count(1, 9)
	return []*Operator{
		{
			Signature: ofMap("level",
				"Moves A to a level of its pyramid, by smoothing and halving it or by enlarging it linearly. "+
					"Level 1 has a sample for each pixel, and level 5 for each cell of 16 × 16.",
				"(level I_m 3)", level),
			Sign:   SignOfArguments,
			Phrase: Phrase{Text: "#1"},
		},
		{
			Signature: ofMap("reduce",
				"Smooths A and halves its width and height. Filters then reach twice as far, for a quarter of the "+
					"work.",
				"(G1 (reduce I_m))"),
			Coarsens: true,
			Phrase:   Phrase{Text: "#1"},
		},
		{
			Signature: ofMap("fade",
				"Fades A towards its border, over a twentieth of its longer side.",
				"(fade (level I_m 5))"),
			Phrase: qualifier("faded_#1", "faded towards the photo's border"),
		},
		{
			Signature: ofMap("compete",
				"Lets A's peaks compete, so that a lone one grows and many equal ones fade: Itti and Koch's "+
					"iterative normalisation. A may be at most 1024 a side.",
				"(compete (stretch (level I_m 5)))"),
			TeX:    `\mathcal{N}(#1)`,
			Phrase: qualifier("standout_#1", "with only #its outstanding peaks kept"),
		},
		{
			Signature: ofMap("promote",
				"Damps a map that has many like peaks: Itti and Koch's N(.). It stretches A, and multiplies it by "+
					"(1 − m)², where m is the mean of its other local maxima above 0.1.",
				"(promote (level I_m 5))"),
			Phrase: qualifier("promoted_#1", "damped if the photo has rival peaks"),
		},
		{
			Signature: ofMap("conspicuity",
				"Where A stands out from its surroundings at six scales, after its peaks have competed. It lies "+
					"on the cells, and is how a tree's CM_ map is made.",
				"(conspicuity (D_x I_m))"),
			TeX:     `\mathrm{CM}(#1)`,
			Sign:    NonNegative,
			Phrase:  Phrase{Text: "the outstanding contrast in #1", Name: "#1_conspicuity", Scale: strength()},
			OnCells: true,
		},
		{
			Signature: ofMap("contrast",
				"The conspicuity of A with no competition, which is how a tree's CS_ map is made.",
				"(contrast I_m)"),
			TeX:     `\mathrm{CS}(#1)`,
			Sign:    NonNegative,
			Phrase:  Phrase{Text: "the contrast in #1", Name: "#1_contrast", Scale: strength()},
			OnCells: true,
		},
		{
			Signature: ofMap("saliency",
				"Makes A a saliency map: its average over each cell, stretched to 0..1.",
				"(saliency (stentiford))"),
			ReadsImage: true,
			Phrase:     qualifier("#1_saliency", "averaged over each cell and stretched from 0 to 1"),
			OnCells:    true,
		},
		{
			Signature: ofMap("proto-object",
				"1 on the region of the first look at a map of cells, and 0 elsewhere.",
				"(proto-object (conspicuity I_m))"),
			Phrase: Phrase{Text: "the first focus of #1", Name: "#1_focus"},
		},
	}
}
