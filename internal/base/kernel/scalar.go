package kernel

import "math"

const (
	// Limit bounds the magnitude of every value, so that none becomes infinite.
	Limit = 1e12
	// Tiny is the magnitude below which a divisor, or the argument of a logarithm, counts as zero.
	Tiny = 1e-6
	// LeastSlope is that of the gentlest [Ramp].
	LeastSlope = 2 / Limit
)

// The vectorizer knows these six as single instructions.

// wantSoon asks for an element to be brought into the cache, which plain Go cannot do.
func wantSoon(uint16) {}

func greater(a, b float32) float32 { return pick(a > b, a, b) }
func lesser(a, b float32) float32  { return pick(a < b, a, b) }
func abs(a float32) float32        { return math.Float32frombits(math.Float32bits(a) &^ (1 << 31)) }
func sqrt(a float32) float32       { return float32(math.Sqrt(float64(a))) }

func pick(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}

// It inlines the rest.

func clamp(a, lo, hi float32) float32 { return lesser(greater(a, lo), hi) }
func finite(a float32) float32        { return clamp(a, -Limit, Limit) }

// log2 splits a positive a into m·2^e with m in √½..√2, and sums the series
// ln m = 2(s + s³/3 + s⁵/5 + …) for s = (m − 1)/(m + 1).
func log2(a float32) float32 {
	const sqrtHalfBits, c = 0x3f3504f3, 2 / math.Ln2
	bits := int32(math.Float32bits(a))
	e := (bits - sqrtHalfBits) >> 23
	m := math.Float32frombits(uint32(bits - e<<23))
	s := (m - 1) / (m + 1)
	z := float32(s * s)
	series := float32(z*(c/7)) + c/5
	series = float32(z*series) + c/3
	series = float32(z*series) + c
	return float32(s*series) + float32(e)
}

// exp splits a into n·ln 2 + r with |r| ≤ ½·ln 2, and scales e^r by 2^n. Its polynomial
// is the one of degree 5 that starts 1 + r and has the least relative error, 1.1e-7.
func exp(a float32) float32 {
	const (
		rounder = 3 << 22     // adding it leaves the nearest integer in the low bits
		ln2Head = 355.0 / 512 // so short that n·ln2Head is exact
	)
	shifted := float32(a*math.Log2E) + rounder
	n := shifted - rounder
	r := a - float32(n*ln2Head) - float32(n*(math.Ln2-ln2Head))
	z := float32(r * r)
	tail := float32(z*(float32(r*0.00831250149)+0.0418903323)) + (float32(r*0.166671154) + 0.499992303)
	series := float32(z*tail) + r + 1
	return math.Float32frombits(math.Float32bits(series) + math.Float32bits(shifted)<<23)
}
