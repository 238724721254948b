package text

import (
	"fmt"
	"math"
)

// Signed gives a number with its sign and two decimals, or fewer if it is large. What rounds to nothing is "0".
func Signed(v float64) string {
	switch size := math.Abs(v); {
	case size < 0.005:
		return "0"
	case size < 100:
		return fmt.Sprintf("%+.2f", v)
	case size < 1e5:
		return fmt.Sprintf("%+.0f", v)
	}
	return fmt.Sprintf("%+.0e", v)
}

// Percent gives a share as a whole percentage.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
