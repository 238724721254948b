package text

import (
	"math"
	"strconv"
)

// Number gives a whole number in full, and any other to the precision of a map.
func Number(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1<<53 {
		return strconv.FormatFloat(v+0, 'f', 0, 64) // adding 0 turns −0 into 0
	}
	return strconv.FormatFloat(v, 'g', 7, 64)
}
