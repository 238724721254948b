package lang

// A Phrase says what an operator measures, for a reader who knows no image processing.
type Phrase struct {
	// Text has #1, #2, … for the arguments, #size for the size in pixels, and #its for "its" or "their".
	// One that begins with "#1, " only qualifies its argument, and takes over its number and its Scale.
	Text   string
	Plural bool
	Scale  Scale
	// Holds marks a condition, whose Text is a clause with #is for its verb: it is 1 where that holds, and else 0.
	Holds bool
	// IfHigh and IfLow, if set, say more plainly that the result is high or low. They have #verdict
	// for the likes of "is high (0.2 to 0.4)", and #verdicts for "are high (0.2 to 0.4)" whatever the argument.
	IfHigh, IfLow string
	// IfUnsigned, if set, is a shorter Text for an argument that is never below zero.
	IfUnsigned string
	// Magnitude, if set, says more plainly what the result's absolute value is.
	Magnitude *Phrase
	// Against, if set, is what the argument is compared with.
	Against Reference

	// Name makes the name of a tree from those of the arguments. "" passes on the first.
	Name string
	// Minor marks a step that measures nothing new, so that a long name may leave it out.
	Minor bool

	Unit Unit
	Size float64 // of an operator that has no parameter for it
}

// A Reference is what an operator compares its argument with.
type Reference struct {
	Text  string
	Unit  string  // of the result; "" for that of the argument
	Equal float64 // the result where the two are equal
}

// A Scale is the words for a measurement's great and small values. The zero Scale stands for "high" and "low".
type Scale struct{ High, Low string }

func strength() Scale { return Scale{"strong", "weak"} }

// A Unit is what an operator's σ or radius counts.
type Unit uint8

const (
	Pixels        Unit = iota
	Samples            // of its argument's grid
	RoundedPixels      // rounded to whole samples, and at least one
)

// qualifier returns the phrase of an operator that alters its argument, and measures nothing new.
func qualifier(name, how string) Phrase { return Phrase{Text: "#1, " + how, Name: name, Minor: true} }

// features returns the phrase of an operator that measures how strong edges, spots or the like are.
func features(name, text string) Phrase {
	return Phrase{Text: text, Name: name, Plural: true, Scale: strength()}
}

func comparison(name, relation string) Phrase {
	return Phrase{Text: "#1 #is " + relation + " #2", Name: "#1_" + name + "_#2", Holds: true}
}

// inSamples returns the phrase with its size in samples: so many, or with 0 as many as a parameter says.
// withMagnitude gives the features that the absolute value of a derivative marks.
func (p Phrase) withMagnitude(name, text string) Phrase {
	p.Magnitude = new(features(name, text).inSamples(p.Size))
	return p
}

func (p Phrase) inSamples(size float64) Phrase {
	p.Unit = Samples
	p.Size = size
	return p
}

func averagedPhrase() Phrase {
	return Phrase{Text: "the #size-pixel average of #1", Name: "smooth_#1", Minor: true}
}

const surroundings = "#its average over #size pixels"

func excessPhrase() Phrase {
	p := qualifier("#1_excess", "minus "+surroundings)
	p.Against = Reference{Text: surroundings}
	return p
}

func ratioPhrase() Phrase {
	p := qualifier("#1_ratio", "as a multiple of "+surroundings)
	p.Against = Reference{Text: surroundings, Unit: "times", Equal: 1}
	return p
}

func standardPhrase() Phrase {
	p := qualifier("relative_#1", "compared with the whole photo")
	p.Against = Reference{Text: "the whole photo", Unit: "standard deviations"}
	return p
}

const (
	somewhere  = "#1 #verdict somewhere within #size pixels"
	everywhere = "#1 #verdict everywhere within #size pixels"
	both       = "both #1 and #2 #verdicts"
	either     = "either #1 or #2 #verdict"
)

func greatestPhrase(unit Unit) Phrase {
	return Phrase{
		Text: "#1, at #its greatest within #size pixels", Name: "#1_nearby", Minor: true,
		IfHigh: somewhere, IfLow: everywhere, Unit: unit,
	}
}

func leastPhrase(unit Unit) Phrase {
	return Phrase{
		Text: "#1, at #its least within #size pixels", Name: "#1_all_round", Minor: true,
		IfHigh: everywhere, IfLow: somewhere, Unit: unit,
	}
}

func patchesPhrase(name, level string) Phrase {
	p := features(name, "patches "+level+" in #1, up to #size pixels in radius")
	p.Unit = RoundedPixels
	return p
}

func texturePhrase() Phrase {
	return Phrase{Text: "the #size-pixel texture of #1", Name: "#1_texture", Scale: Scale{"rough", "smooth"}}
}
