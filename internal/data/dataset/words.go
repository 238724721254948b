package dataset

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a word in the name of a folder or a file says that it holds.
// Where a name has several, the greatest counts: mask_images holds masks.
type role int

const (
	noRole role = iota
	photoRole
	mapRole // fixations, unless another word says masks, as in label_maps
	maskRole
	fixationRole
	distractorRole
)

func (r role) isLabel() bool { return r > photoRole }

// affixRole knows the words that mark a label even beside its photo, as in ID_mask.png.
func affixRole(word string) role {
	switch strings.TrimSuffix(word, "s") {
	case "image", "img", "photo", "rgb", "sat":
		return photoRole
	case "mask", "msk", "gt", "label", "lbl", "seg", "segmentation", "annotation", "anno", "groundtruth", "dot":
		return maskRole
	case "fix", "fixation", "fixmap", "fixpt", "density":
		return fixationRole
	}
	return noRole
}

// folderRole knows more words, which would be too common in the names of photos.
func folderRole(word string) role {
	switch strings.TrimSuffix(word, "s") {
	case "jpeg", "jpegimage", "pic", "picture", "stimuli", "frame", "input", "original":
		return photoRole
	case "ann", "annot", "truth", "target", "targ", "targmap", "matte", "segmap", "labelmap":
		return maskRole
	case "map", "heatmap", "saliency", "gaze":
		return mapRole
	case "dist", "distractor", "distmap":
		return distractorRole
	}
	switch {
	case strings.Contains(word, "fixation"):
		return fixationRole
	case strings.HasSuffix(word, "mask") || strings.HasSuffix(word, "masks"):
		return maskRole
	}
	return affixRole(word)
}

func roleOf(words []string, of func(word string) role) role {
	found := noRole
	for _, word := range words {
		found = max(found, of(word))
	}
	return found
}

func splitOf(word string) string {
	switch word {
	case "train", "training", "trainset":
		return Train
	case "val", "valid", "validation", "valset":
		return Val
	case "test", "testing", "testset":
		return Test
	}
	return ""
}

// firstSplit returns the split that a name such as instances_val2017 mentions.
func firstSplit(words []string) string {
	for _, word := range words {
		if split := splitOf(word); split != "" {
			return split
		}
	}
	return ""
}

// folderSplit is stricter than firstSplit, since train_station and test_tubes are subjects.
func folderSplit(words []string) string {
	for _, word := range words {
		if splitOf(word) == "" && !isFiller(word) && !isNumber(word) {
			return ""
		}
	}
	return firstSplit(words)
}

// isFiller reports whether a word of a folder's name says nothing about which photos it is for.
func isFiller(word string) bool {
	fillers := []string{"data", "dataset", "set", "obj", "ground", "class", "object"}
	return folderRole(word) != noRole || slices.Contains(fillers, word)
}

// isNegativeFolder reports whether a folder's name says that its photos have no target.
func isNegativeFolder(f *folder) bool {
	for _, name := range segments(f.dir) {
		switch strings.Join(slices.DeleteFunc(wordsOf(name), isNumber), "") {
		case "good", "ok", "negative", "negatives", "nodefect", "defectfree":
			return true
		case "normal": // elsewhere it may hold maps of surface normals
			return f.role == photoRole
		}
	}
	return false
}

func isNumber(word string) bool { return leadingDigits(word) == len(word) }

// wordSpans returns where the words of a name begin and end. Words are
// numbers, and runs of letters that end before a capital.
func wordSpans(name string) (spans [][2]int) {
	last := ' '
	for i, r := range name {
		end := i + len(string(r))
		switch {
		case isSeparator(r):
		case isSeparator(last),
			unicode.IsDigit(r) != unicode.IsDigit(last),
			unicode.IsUpper(r) && unicode.IsLower(last):
			spans = append(spans, [2]int{i, min(end, len(name))})
		default:
			spans[len(spans)-1][1] = min(end, len(name))
		}
		last = r
	}
	return spans
}

func isSeparator(r rune) bool { return strings.ContainsRune(" _-.()/", r) }

func wordsOf(name string) (words []string) {
	for _, span := range wordSpans(name) {
		words = append(words, fold(name[span[0]:span[1]]))
	}
	return words
}

// A trimming is a name without some words at one end.
type trimming struct {
	rest    string
	pattern string   // the name with a star for the rest
	words   []string // those taken off, from the one next to the rest outwards
}

// trimmings returns the ways to take a few words off a name, fewest first.
func trimmings(name string) (all []trimming) {
	const maxWords = 4
	spans := wordSpans(name)
	words := wordsOf(name)
	for n := 1; n < len(spans) && n <= maxWords; n++ {
		head := strings.TrimRight(name[:spans[len(spans)-n][0]], " _-.")
		tail := strings.TrimLeft(name[spans[n-1][1]:], " _-.")
		prefix := slices.Clone(words[:n])
		slices.Reverse(prefix)
		all = append(all,
			trimming{head, "*" + name[len(head):], words[len(words)-n:]},
			trimming{tail, name[:len(name)-len(tail)] + "*", prefix})
	}
	return all
}

// role returns what the words taken off say, going by the one next to the rest.
func (t trimming) role() role { return affixRole(t.words[0]) }
