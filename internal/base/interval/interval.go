// Package interval holds the range of stored values that programs and images both speak of.
package interval

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Range is the stored values that stand for black and for white. Its zero value means that none is given.
type Range struct{ Lo, Hi float64 }

// Parse reads a range that is written LO:HI.
func Parse(text string) (Range, error) {
	first, second, _ := strings.Cut(text, ":")
	lo, errLo := strconv.ParseFloat(strings.TrimSpace(first), 64)
	hi, errHi := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errLo != nil || errHi != nil || !(max(math.Abs(lo), math.Abs(hi)) <= math.MaxFloat32) {
		return Range{}, fmt.Errorf("a range is the values of black and of white, such as 0:4095, not %q", text)
	}
	if lo >= hi {
		return Range{}, fmt.Errorf("in the range %s, black must be less than white", text)
	}
	return Range{lo, hi}, nil
}

// IsZero reports whether no range is given.
func (r Range) IsZero() bool { return r == Range{} }

// Span returns the distance from black to white.
func (r Range) Span() float64 { return r.Hi - r.Lo }

// Union returns the least range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// String returns the text that [Parse] reads back exactly.
func (r Range) String() string {
	return strconv.FormatFloat(r.Lo, 'f', -1, 64) + ":" + strconv.FormatFloat(r.Hi, 'f', -1, 64)
}
