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
	// WhereHigh and WhereLow, if set, end a sentence that says the argument is high or low,
	// which then says the same of the result.
	WhereHigh, WhereLow string

	// Name makes the name of a tree from those of the arguments. "" passes on the first.
	Name string

	Unit Unit
	Size float64 // of an operator that has no parameter for it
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
func qualifier(name, how string) Phrase { return Phrase{Text: "#1, " + how, Name: name} }

// features returns the phrase of an operator that measures how strong edges, spots or the like are.
func features(name, text string) Phrase {
	return Phrase{Text: text, Name: name, Plural: true, Scale: strength()}
}

func comparison(name, relation string) Phrase {
	return Phrase{Text: "#1 #is " + relation + " #2", Name: "#1_" + name + "_#2", Holds: true}
}

// inSamples returns the phrase with its size in samples: so many, or with 0 as many as a parameter says.
func (p Phrase) inSamples(size float64) Phrase {
	p.Unit = Samples
	p.Size = size
	return p
}

func averagedPhrase() Phrase { return qualifier("smooth_#1", "averaged over #size pixels") }

func excessPhrase() Phrase {
	return Phrase{Text: "#1, less #its average over #size pixels", Name: "#1_excess", Scale: Scale{"high", "low"}}
}

func ratioPhrase() Phrase {
	return Phrase{Text: "#1, relative to #its average over #size pixels", Name: "#1_ratio", Scale: Scale{"high", "low"}}
}

func greatestPhrase(unit Unit) Phrase {
	p := qualifier("most_#1", "at #its greatest within #size pixels")
	p.WhereHigh = "somewhere within #size pixels"
	p.WhereLow = "everywhere within #size pixels"
	p.Unit = unit
	return p
}

func leastPhrase(unit Unit) Phrase {
	p := qualifier("least_#1", "at #its least within #size pixels")
	p.WhereHigh = "everywhere within #size pixels"
	p.WhereLow = "somewhere within #size pixels"
	p.Unit = unit
	return p
}

func patchesPhrase(name, level string) Phrase {
	p := features(name, "patches up to #size pixels in radius that are "+level+" in #1")
	p.Unit = RoundedPixels
	return p
}
