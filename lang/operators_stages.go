package lang

// These rows of the operator table are the stages of the dorsal stream. [Operator] describes their fields.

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
