//go:build !purego

package stentiford

// choose returns the fastest method on the path that serves the options.
func choose(path string, o Options) method {
	match := matcher(matchGo)
	kernels := shuffleKernels{transpose: transposeAVX2, xorLayers: true}
	switch path {
	case "AVX2":
		match = matchAVX2
		kernels.trials = shuffleAVX2
		kernels.mutate = mutateAVX2
	case "AVX-512":
		match = matchAVX512
		kernels.trials = shuffleAVX512
		kernels.mutate = mutateAVX512
	}
	if kernels.trials != nil && o.fitsShuffle() {
		return shuffle{Options: o, kernels: kernels}
	}
	return gather{Options: o, match: match}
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

//go:noescape
func mutateAVX2(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
	competent *laneMask,
)

//go:noescape
func mutateAVX512(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
	competent *laneMask,
)

//go:noescape
func transposeAVX2(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int)
