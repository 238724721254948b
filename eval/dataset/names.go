package dataset

import (
	"cmp"
	"strings"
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
		if x, y = x[i:], y[j:]; (x == "") != (y == "") {
			return cmp.Compare(len(x), len(y))
		}
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
