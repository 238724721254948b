package ops

import (
	"math"

	"dorsal/ops/kernel"
)

// columns is the width at which a map's values are folded to find their extremes.
const columns = 32

// Range returns the least and the greatest value of m.
func (m Map) Range() (lo, hi float32) {
	values := m.Pix
	var wide [3 * columns]float32
	var slim [16]float32
	if n := len(values); n >= columns {
		kernel.Extremes(wide[:columns], wide[columns:], values, n/columns, columns)
		copy(wide[2*columns:], values[n-columns:])
		kernel.Extremes(slim[:8], slim[8:], wide[:], len(wide)/8, 8)
		values = slim[:]
	}
	lo, hi = extremes(values)
	return lo + 0, hi + 0 // adding 0 turns −0 into 0
}

// extremes is quicker than min and max, which must look out for NaN.
func extremes(values []float32) (lo, hi float32) {
	lo, hi = values[0], values[0]
	for _, v := range values {
		if v < lo {
			lo = v
		}
		if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// Peak returns the index in Pix of the first greatest value.
func (m Map) Peak() int {
	var lo, hi [columns]float32
	rows, best := len(m.Pix)/columns, 0
	if rows > 0 {
		kernel.Extremes(lo[:], hi[:], m.Pix, rows, columns)
		_, top := Map{Pix: hi[:]}.Range()
		best = len(m.Pix)
		for column, greatest := range hi {
			for i := column; greatest == top && i < best; i += columns {
				if m.Pix[i] == top {
					best = i
				}
			}
		}
	}
	for i := rows * columns; i < len(m.Pix); i++ {
		if m.Pix[i] > m.Pix[best] {
			best = i
		}
	}
	return best
}

// Magnitude returns the greatest absolute value of m.
func (m Map) Magnitude() float32 {
	lo, hi := m.Range()
	return max(-lo, hi)
}

// Mean returns the mean of m.
func (m Map) Mean() float64 { return sum(m.Pix) / float64(len(m.Pix)) }

// Deviation returns the standard deviation of m's values, as a population.
func (m Map) Deviation() float64 {
	mean, total := m.Mean(), 0.0
	for _, v := range m.Pix {
		d := float64(v) - mean
		total += float64(d * d)
	}
	return math.Sqrt(total / float64(len(m.Pix)))
}

// Quantile returns the least value that at least the given share of m does not exceed.
func (m Map) Quantile(share float64) float32 {
	// Floats sort as these keys do, so the answer is found a byte at a time.
	key := func(v float32) uint32 {
		bits := math.Float32bits(v)
		return bits ^ (uint32(int32(bits)>>31) | 1<<31)
	}
	rank := max(int(math.Ceil(share*float64(len(m.Pix))))-1, 0)
	var prefix uint64
	var found [256]float32
	for shift := 24; shift >= 0; shift -= 8 {
		var counts [256]int
		for _, v := range m.Pix {
			if k := uint64(key(v)) >> shift; k>>8 == prefix {
				counts[byte(k)]++
				found[byte(k)] = v
			}
		}
		digit := 0
		for ; rank >= counts[digit]; digit++ {
			rank -= counts[digit]
		}
		prefix = prefix<<8 | uint64(digit)
	}
	return found[byte(prefix)]
}
