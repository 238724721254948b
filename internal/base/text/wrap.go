package text

// Wrap joins words into lines that fit. A word that is too long has a line to itself.
func Wrap(words []string, fits func(line string) bool) (lines []string) {
	for _, word := range words {
		last := len(lines) - 1
		if last >= 0 && fits(lines[last]+" "+word) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
