// Package portable holds the elementary functions in a form that gives the same
// bits on every CPU, which package math does not promise.
package portable

import (
	"math"
	"strconv"
)

// Exp returns e^x, as 2^n·e^r with |r| ≤ ½ ln 2. It sums the Taylor series of e^r by Horner's rule.
func Exp(x float64) float64 {
	x = min(max(x, -800), 800)
	n := math.Round(x * math.Log2E)
	r := x - float64(n*math.Ln2)
	sum := 1.0
	for k := 13.0; k > 0; k-- {
		sum = 1 + sum*r/k
	}
	return math.Ldexp(sum, int(n))
}

// Log returns the natural logarithm of a positive x, as e·ln 2 + ln m for x = m·2^e.
// It sums the series ln m = 2(s + s³/3 + s⁵/5 + …), where s = (m − 1)/(m + 1).
func Log(x float64) float64 {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	z := s * s
	sum := 0.0
	for k := 21.0; k > 0; k -= 2 {
		sum = 1/k + float64(z*sum)
	}
	return float64(2*s*sum) + float64(float64(e)*math.Ln2)
}

// SinCos returns the sine and cosine of an angle given in whole turns.
// It reduces the angle to within an eighth of a turn of an axis, and sums the Taylor series.
func SinCos(turns float64) (sin, cos float64) {
	turns = math.Mod(turns, 1)
	quarter := math.Round(4 * turns)
	x := (turns - float64(quarter/4)) * (2 * math.Pi)
	sin, cos = 1, 1
	for k := 16.0; k > 0; k -= 2 {
		sin = 1 - sin*x*x/(k*(k+1))
		cos = 1 - cos*x*x/(k*(k-1))
	}
	sin *= x
	for range int(quarter) & 3 {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// Round returns v to so many significant digits.
func Round(v float64, digits int) float64 {
	r, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return r
}
