// Package text reads text as editors save it, and makes names safe to print.
package text

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dorsal/internal/base/fileio"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8, following a byte-order mark if there is one.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// Read returns the text of r, which must be at most limit bytes long. Errors begin with name.
func Read(name string, r io.Reader, limit int64) (string, error) {
	var all strings.Builder
	n, err := io.Copy(&all, io.LimitReader(Decode(r), limit+1))
	if err != nil {
		return "", fileio.Error(name, err)
	}
	if n > limit {
		return "", fmt.Errorf("%s: larger than the limit of %d MB", name, limit>>20)
	}
	return all.String(), nil
}

// ReadFile is [Read] on a file.
func ReadFile(path string, limit int64) (string, error) {
	f, err := fileio.Open(path)
	if err != nil {
		return "", fileio.Error(path, err)
	}
	defer f.Close()
	return Read(path, f, limit)
}

// CheckUTF8 fails if text that was read is not UTF-8, and names the first line that shows it.
// A NUL counts too, since UTF-16 with no byte-order mark is full of them.
func CheckUTF8(contents string) error {
	n := 0
	for line := range strings.Lines(contents) {
		n++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return fmt.Errorf(`line %d: is not UTF-8; save the file as UTF-8 (in Excel, as "CSV UTF-8")`, n)
		}
	}
	return nil
}

// Line spells out the control characters of s, so that a name from the data
// can neither drive a terminal nor break out of a comment.
func Line(s string) string { return escape(s, "") }

// Lines is [Line] for text that keeps its line breaks and tabs.
func Lines(s string) string { return escape(s, "\n\t") }

func escape(s, keep string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Count returns "1 image" or "2 images".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins words as "a, b and c", with the given conjunction.
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
