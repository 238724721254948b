//go:build !purego

package stentiford

// choose returns the fastest method on the path that serves the options.
func choose(path string, o Options) method {
	match := matcher(matchGo)
	kernel := shuffleKernel(nil)
	switch path {
	case "AVX2":
		match, kernel = matchAVX2, shuffleAVX2
	case "AVX-512":
		match, kernel = matchAVX512, shuffleAVX512
	}
	if kernel != nil && o.Eps <= maxShuffleEps && o.slack() <= maxShuffleSlack {
		return shuffle{Options: o, kernel: kernel}
	}
	return gather{m: o.M, slack: o.slack(), match: match}
}

//go:noescape
func matchAVX2(centres *[lanes]colour, neighbours []neighbour, centre colour, pix []colour, stride, slack int) uint64

//go:noescape
func matchAVX512(centres *[lanes]colour, neighbours []neighbour, centre colour, pix []colour, stride, slack int) uint64

//go:noescape
func shuffleAVX2(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
)

//go:noescape
func shuffleAVX512(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
)

// transposeAVX2 fills cells from the windows at the corners.
//
//go:noescape
func transposeAVX2(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int)
