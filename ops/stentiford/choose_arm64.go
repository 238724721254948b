//go:build !purego

package stentiford

// choose returns the fastest method on the path that serves the options. NEON cannot gather, so that is plain Go.
func choose(path string, o Options) method {
	if path == "NEON" && o.fitsShuffle() {
		return shuffle{Options: o, kernels: shuffleKernels{transpose: transposeNEON, trials: shuffleNEON}}
	}
	return gather{m: o.M, slack: o.slack(), match: matchGo}
}

//go:noescape
func shuffleNEON(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
)

//go:noescape
func transposeNEON(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int)
