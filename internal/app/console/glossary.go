package console

import "strings"

// A Definition explains one word of dorsal's messages, help and manual.
type Definition struct {
	Word    string
	Meaning string
	Page    string // of the manual, which says more; it may end in #section
}

// Define returns the definition of a word, which may be plural, hyphenated or in any letter case.
// That of "glossary" lists the others.
func Define(word string) (Definition, bool) {
	key := func(s string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(s, "-", " ")), "s")
	}
	var words []string
	for _, d := range Glossary() {
		if key(d.Word) == key(word) {
			return d, true
		}
		words = append(words, d.Word)
	}
	if key(word) == "glossary" {
		return Definition{"glossary", "help defines " + strings.Join(words, ", ") + ".", "glossary.md"}, true
	}
	return Definition{}, false
}

// Text returns the meaning, and where to read more.
func (d Definition) Text() string { return d.Meaning + " See docs/" + d.Page + "." }

// Glossary returns the definitions in alphabetical order. Help and docs/glossary.md are made from them.
func Glossary() []Definition {
	const (
		looks      = "scores.md#false-looks-and-fitness"
		detections = "scores.md#detection-scores"
		outlines   = "scores.md#outline-scores"
		steps      = "stream.md#from-image-to-saliency"
		scanPath   = "stream.md#the-scan-path"
	)
	return []Definition{
		{"ablation", "The scores of a program with each of its subtrees knocked out in turn.",
			"programs.md#find-out-what-matters"},
		{"ADS", "Artificial dorsal stream: a program made of EVO trees and an EFI.", "stream.md"},
		{"band", "A map that every image has, such as its red, I_r, or its saturation, I_s.", "operators.md#bands"},
		{"behaviour", "A program's fitness on each training photo, as a list.", "research.md#selection"},
		{"calibration", "The numbers that turn the peaks of a finder's map into detections.", "stream.md#calibration"},
		{"cell", "A square of 16 × 16 pixels at the working size. A finder gives each one a value.", steps},
		{"confidence", "The probability that a detection is right, from 0 to 1.", "count.md"},
		{"conspicuity", "How much each place of a map stands out from its surroundings. " +
			"CM_X is that of the tree EVO_X.", steps},
		{"core", "The middle of an object. Objects that touch are separated by their cores.", "stream.md#outliners"},
		{"cross-validation", "An estimate of the scores on new photos, in which each training photo is scored " +
			"by a formula that was found without it.", "evolution.md#cross-validation"},
		{"detection", "A program's report of one target, with a box and a confidence.", "count.md"},
		{"Dice", "How well the outlined pixels agree with the labelled ones, from 0 to a perfect 1.", outlines},
		{"EFI", "Evolved feature integration: the tree that combines the EVO trees' maps into the result.", steps},
		{"EVO", "Evolved visual operator: a tree that computes one map from an image's bands.", steps},
		{"F1", "The harmonic mean of precision and recall, from 0 to a perfect 1. " +
			"Object F1 counts an object as found only if its outline fits.", detections},
		{"false looks", "How many wrong places a program looks at before it hits a target. 0 is best, and a " +
			"search that fails counts 20. JSON and --fitness call them false detections.", looks},
		{"finder", "A program that points at the likeliest places for a target.", "find.md"},
		{"fitness", "As a score, how well the region around the first look covers the target and nothing else, " +
			"from 0 to a perfect 20. As an option of evolve, the goal of the search.", looks},
		{"fixation", "One look, by a program or a person, at one place of an image.", scanPath},
		{"focus", "The region that one look takes in: a disk, or a proto-object.", scanPath},
		{"generation", "One round of a search, in which new formulas are made from good ones.", "evolution.md"},
		{"holdout", "The share of a dataset's photos that is set aside for testing.", "datasets.md#splits"},
		{"IoU", "Intersection over union: the overlap of two shapes, from 0 to a perfect 1.", outlines},
		{"lineage", "The record of every program that a run bred, with its parents.", "research.md#lineage"},
		{"map", "A plane of numbers, with one for each pixel or cell.", "stream.md#images-and-maps"},
		{"mask", "A picture whose pixels say which class or object each of a photo's pixels is.", "datasets.md#masks"},
		{"niching", "A way to keep like programs from taking over a population.", "research.md#niching"},
		{"node", "One operator, band or number of a formula. Their count is its size.", "evolution.md#options"},
		{"outliner", "A program that gives each pixel a class, and so outlines objects.", "outline.md"},
		{"precision", "The share of a program's detections that are right.", detections},
		{"program", "A formula that runs on any image: a finder or an outliner.", "language.md#programs"},
		{"proto-object", "The connected cells around a look that are over half as salient as it is.", scanPath},
		{"pyramid", "Copies of a map, called levels, each half as wide and high as the last.", steps},
		{"recall", "The share of the labelled objects that a program finds.", detections},
		{"recipe", "A method of search with its settings: terms, paper, or one of your own.", "evolution.md"},
		{"saliency", "How strongly a place draws a program's attention, from 0 to 1 within one image.", steps},
		{"scan path", "The places that a program looks at, in order.", scanPath},
		{"scorecard", "A formula that adds up the points of a few terms.", "reading.md"},
		{"selection", "How the parents of each new program are chosen.", "research.md#selection"},
		{"sets", "The operators and bands that each tree of a program may use.", "language.md#sets"},
		{"subtree", "Any part of a tree that gives a map.", "programs.md#take-a-program-apart"},
		{"target", "Whatever the labels mark for a program to find. The rest is background.", "datasets.md"},
		{"term", "One line of a scorecard: a weight times a soft threshold on a measurement.", "reading.md"},
		{"terminal", "What may stand at a leaf of a tree, such as a band.", "language.md#sets"},
		{"tree", "One expression of a program, seen as operators that branch into their arguments.",
			"language.md#programs"},
		{"working size", "The longer side to which a program first scales a photo, given by its :size.", steps},
		{
			"worth", "A term's share, up to 100%, of the error that a scorecard's terms each save in training.",
			"reading.md#the-sentences",
		},
	}
}
