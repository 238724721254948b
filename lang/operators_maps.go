package lang

import "dorsal/internal/base/limit"

// These rows of the operator table work on a whole map. [Operator] describes their fields.

// MaxSide bounds the sides that a script may ask for.
const MaxSide = 1 << 16

// StentifordOptions returns the options of Stentiford's estimator.
func StentifordOptions() []Param {
	return []Param{
		Option("t", "trials for each pixel").Count(1, limit.Trials).Or(Num(100)),
		Option("m", "neighbours in a fork").Count(1, limit.Fork).Or(Num(3)),
		Option("eps", "how far a neighbour may lie").Count(1, limit.Reach).Or(Num(3)),
		Option("eta", "a neighbour lies farther than this").Count(0, limit.Reach-1).Or(Num(0)),
		Option("delta", "colours match if each axis differs by less").Between(limit.MinDelta, 1).Or(Num(0.08)),
		Seed(),
		Option("grid", "the spacing of a sparse grid to score first").Count(1, limit.Grid).Or(Num(1)),
		Option("trigger", "the score on that grid above which all pixels around are scored").
			Between(0, 1).Or(Num(0.95)),
		Option("mutate", "the share of trials in which a fork that has mismatched is tested against a mutant").
			Between(0, 1).Or(Num(0)),
	}
}

func wholeMaps() []*Operator {
	return []*Operator{
		{
			Signature: ofMap("EQ",
				"Histogram equalisation: the share of the samples that are at most as high, counted in 256 bins "+
					"over A's range.",
				"(EQ I_v)"),
			TeX:        `\mathrm{EQ}(#1)`,
			Sign:       NonNegative,
			Phrase:     qualifier("#1_rank", "ranked from 0 to 1 within the photo"),
			WholePhoto: true,
		},
		{
			Signature: ofMap("stretch",
				"Maps A's range onto 0..1. A constant map becomes all zeros.",
				"(stretch (D_x I_m))"),
			Constants:  map[float64]float64{0: 0, 1: 0},
			Sign:       NonNegative,
			Phrase:     qualifier("stretched_#1", "stretched from 0 to 1 within the photo"),
			WholePhoto: true,
		},
		{
			Signature: ofMap("distance",
				"Where A is above 0.5, the exact distance in pixels to the nearest place where it is not, up to "+
					"the limit; 0 elsewhere.",
				"(distance (> I_m 0.5))", Arg("limit").Between(1, MaxSide).Or(Num(256))),
			Sign:   NonNegative,
			Drawn:  Never,
			Phrase: Phrase{Text: "the depth in pixels inside #1", Name: "#1_depth", Scale: Scale{"great", "small"}},
		},
		{
			Signature: ofMap("resize",
				"Resizes A, by area when shrinking and linearly when enlarging. One number alone is the longer side.",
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
				"Marks what is unexpected in A's spectrum: Hou and Zhang's spectral residual. A may be at most "+
					"1024 a side.",
				"(residual (resize I_int 64 64))"),
			Phrase: Phrase{Text: "the spectral surprise in #1", Name: "#1_residual"},
		},
		{
			Signature: ofMap("noise",
				"Uniform noise in 0..1 on A's grid, drawn from the seed and A's values.",
				"(noise I_v)", Seed()),
			Phrase: Phrase{Text: "random noise", Name: "noise"},
		},
		{
			Signature: ofMap("x-position",
				"Each sample's place on A's grid, from 0 at the left edge to 1 at the right.",
				"(x-position I_v)"),
			Phrase: Phrase{Text: "the place from left to right", Name: "x_position"},
		},
		{
			Signature: ofMap("y-position",
				"Each sample's place on A's grid, from 0 at the top to 1 at the bottom.",
				"(* I_m (y-position I_m))"),
			Phrase: Phrase{Text: "the place from top to bottom", Name: "y_position"},
		},
	}
}

func statistics() []*Operator {
	return []*Operator{
		{
			Signature: statistic("mean", "The mean of a map.", "(mean I_v)"),
			Phrase:    Phrase{Text: "the photo's average of #1", Name: "mean_#1"},
		},
		{
			Signature: statistic("sd", "The standard deviation of a map.", "(sd I_v)"),
			Phrase:    Phrase{Text: "the photo's spread of #1", Name: "#1_spread"},
		},
		{
			Signature: statistic("lowest", "The least value of a map.", "(lowest I_v)"),
			Phrase:    Phrase{Text: "the photo's lowest value of #1", Name: "lowest_#1"},
		},
		{
			Signature: statistic("highest", "The greatest value of a map.", "(/ I_m (highest I_m))"),
			Phrase:    Phrase{Text: "the photo's highest value of #1", Name: "highest_#1"},
		},
		{
			Signature: statistic("quantile",
				"The least value that at least this share of a map does not exceed; by default, the median.",
				"(> I_m (quantile I_m 0.99))",
				Arg("share").Between(0, 1).Or(Num(0.5))),
			Phrase: Phrase{Text: "the photo's #2 quantile of #1", Name: "#1_quantile"},
		},
		{
			Signature: statistic("width", "The number of a map's columns.", "(width I_v)"),
			Phrase:    Phrase{Text: "the width of the map of #1", Name: "width"},
		},
		{
			Signature: statistic("height", "The number of a map's rows.", "(height I_v)"),
			Phrase:    Phrase{Text: "the height of the map of #1", Name: "height"},
		},
	}
}
