package ops

import (
	"math"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
)

// columns is the width at which a map's values are folded to find their extremes.
const columns = 32

// piece is how many values are taken at a time. It is fixed, so that sums do not depend on the number of workers.
const piece = 64 * columns

// eachPiece calls job for each piece of n values, on every core if there are many.
func eachPiece(n int, job func(from, to int)) {
	const worthACore = 8 // these jobs are so light that waking one takes many times the usual pixels
	parallel.Rows(piece/worthACore, intmath.CeilDiv(n, piece), func(first, end int) {
		for i := first; i < end; i++ {
			job(i*piece, min((i+1)*piece, n))
		}
	})
}

// Range returns the least and the greatest value of m.
func (m Map) Range() (lo, hi float32) {
	if len(m.Pix) <= 512*piece {
		return rangeOf(m.Pix)
	}
	ends := make([]float32, 2*intmath.CeilDiv(len(m.Pix), piece))
	eachPiece(len(m.Pix), func(from, to int) { ends[2*from/piece], ends[2*from/piece+1] = rangeOf(m.Pix[from:to]) })
	return rangeOf(ends)
}

func rangeOf(values []float32) (lo, hi float32) {
	var ends [2 * columns]float32
	if n := len(values); n > 4*columns {
		kernel.Extremes(ends[:columns], ends[columns:], values, values[n-columns:], n/columns, columns)
		values = ends[:]
	}
	if n := len(values); n > 16 {
		kernel.Extremes(ends[:4], ends[4:], values, values[n-4:], n/4, 4)
		values = ends[:8]
	}
	kernel.Extremes(ends[:1], ends[1:], values, values, len(values), 1)
	return ends[0] + 0, ends[1] + 0 // adding 0 turns −0 into 0
}

// Peak returns the index in Pix of the first greatest value.
func (m Map) Peak() int {
	var lo, hi [columns]float32
	rows := len(m.Pix) / columns
	best := 0
	if rows > 0 {
		kernel.Extremes(lo[:], hi[:], m.Pix, m.Pix, rows, columns)
		_, top := rangeOf(hi[:])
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
func (m Map) Mean() float64 {
	return float64(m.Pix[0]) + m.meanOf(m.Pix[0], false) // measured from one of its values, a constant's is exact
}

// Deviation returns the standard deviation of m's values, as a population.
func (m Map) Deviation() float64 { return math.Sqrt(m.meanOf(float32(m.Mean()), true)) }

// meanOf returns the mean of m's distances from an origin, or of their squares.
func (m Map) meanOf(origin float32, squared bool) float64 {
	sums := make([]float64, intmath.CeilDiv(len(m.Pix), piece))
	eachPiece(len(m.Pix), func(from, to int) {
		var firsts, seconds [columns]float32
		rows := (to - from) / columns
		kernel.Moments(firsts[:], seconds[:], m.Pix[from:], rows, columns, origin)
		for i, v := range m.Pix[from+rows*columns : to] {
			firsts[i] += v - origin
			seconds[i] += float32((v - origin) * (v - origin))
		}
		sums[from/piece] = lists.Sum(firsts[:])
		if squared {
			sums[from/piece] = lists.Sum(seconds[:])
		}
	})
	return lists.Sum(sums) / float64(len(m.Pix))
}

// sortKey returns a whole number that sorts as v does.
func sortKey(v float32) uint32 {
	bits := math.Float32bits(v + 0) // adding 0 turns −0 into 0
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

func fromSortKey(k uint32) float32 {
	return math.Float32frombits(k ^ (uint32(int32(^k)>>31) | 1<<31))
}

// Quantile returns the least value that at least the given share of m does not exceed.
func (m Map) Quantile(share float64) float32 {
	// This is radix selection: the answer is found a byte of its sort key at a time.
	rank := max(int(math.Ceil(share*float64(len(m.Pix))))-1, 0)
	var prefix uint64
	for shift := 24; shift >= 0; shift -= 8 {
		bands := parallel.Gather(m.W, m.H, func(y0, y1 int) *[256]int {
			return countDigits(m.Rows(y0, y1).Pix, prefix, shift)
		})
		prefix <<= 8
		for ; ; prefix++ {
			count := 0
			for _, counts := range bands {
				count += counts[byte(prefix)]
			}
			if rank < count {
				break
			}
			rank -= count
		}
	}
	return fromSortKey(uint32(prefix))
}

// countDigits counts by one byte of their sort key the values whose higher bytes are the prefix.
func countDigits(values []float32, prefix uint64, shift int) *[256]int {
	var counts [256]int
	for _, v := range values {
		if k := uint64(sortKey(v)) >> (shift & 31); k>>8 == prefix {
			counts[byte(k)]++
		}
	}
	return &counts
}
