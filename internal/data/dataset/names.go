package dataset

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// compareNames orders names as people do, with frame9 before frame10.
func compareNames(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		i, j := leadingDigits(x), leadingDigits(y)
		if i == 0 || j == 0 {
			i, j = 1, 1
		}
		m, n := x[:i], y[:j]
		if leadingDigits(m) > 0 && leadingDigits(n) > 0 {
			m, n = strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
		}
		if c := cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n)); c != 0 {
			return c
		}
		x, y = x[i:], y[j:]
		if (x == "") != (y == "") {
			return cmp.Compare(len(x), len(y))
		}
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }

// fold makes names equal that differ in case, or in how a system composes accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// segments cuts a path from any system into its folded parts.
func segments(path string) []string {
	return strings.FieldsFunc(fold(path), func(r rune) bool { return r == '/' || r == '\\' })
}

// sharedStart counts the words with which two lists begin alike.
func sharedStart(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// sharedEnd counts the parts in which two paths end alike.
func sharedEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
