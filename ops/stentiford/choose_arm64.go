//go:build !purego

package stentiford

// choose returns the fastest method on the path that serves the options. NEON cannot gather, so that is plain Go.
func choose(path string, o Options) method {
	if path == "NEON" && o.fitsShuffle() {
		kernels := shuffleKernels{transpose: transposeNEON, trials: shuffleNEON, mutate: mutateNEON}
		return shuffle{Options: o, kernels: kernels}
	}
	return gather{Options: o, match: matchGo}
}

//go:noescape
func shuffleNEON(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
)

//go:noescape
func mutateNEON(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
	competent *laneMask,
)

//go:noescape
func transposeNEON(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int)
