package stentiford

import "math/bits"

// A trialSet holds a bit for each trial of a batch.
type trialSet [batchSize / 64]uint64

// A colourIndex is a range-encoded bitmap index. It finds the trials whose pixel lies in a box of colours,
// 64 at a time.
type colourIndex struct {
	below [channels][257]trialSet // the trials whose channel is less than each value
	words int                     // of a set that are in use
}

func (s *colourIndex) fill(centres []colour) {
	s.words = (len(centres) + 63) / 64
	for c := range channels {
		below := &s.below[c]
		for j, centre := range centres {
			below[int(centre.channel(c))+1][j/64] |= 1 << (j % 64)
		}
		for v := range 256 {
			for w := range s.words {
				below[v+1][w] |= below[v][w]
			}
		}
	}
}

// near appends, in order, the trials whose pixel is within slack of the box.
func (s *colourIndex) near(trials []uint16, b box, slack int) []uint16 {
	var from, to [channels]*trialSet
	for c := range channels {
		from[c] = &s.below[c][max(int(b.lo[c])-slack, 0)]
		to[c] = &s.below[c][min(int(b.hi[c])+slack, 255)+1]
	}
	for w := range s.words {
		inside := to[0][w] & to[1][w] & to[2][w] &^ (from[0][w] | from[1][w] | from[2][w])
		for ; inside != 0; inside &= inside - 1 {
			trials = append(trials, uint16(64*w+bits.TrailingZeros64(inside)))
		}
	}
	return trials
}

// A box holds the least and the greatest value of each channel.
type box struct{ lo, hi [channels]uint8 }

func bounds(colours []colour) box {
	// Six plain variables stay in registers, where arrays would not.
	var lo0, lo1, lo2, hi0, hi1, hi2 colour = 255, 255, 255, 0, 0, 0
	for _, c := range colours {
		c0, c1, c2 := c&255, c>>8&255, c>>16
		lo0, lo1, lo2 = min(lo0, c0), min(lo1, c1), min(lo2, c2)
		hi0, hi1, hi2 = max(hi0, c0), max(hi1, c1), max(hi2, c2)
	}
	return box{
		lo: [channels]uint8{uint8(lo0), uint8(lo1), uint8(lo2)},
		hi: [channels]uint8{uint8(hi0), uint8(hi1), uint8(hi2)},
	}
}
