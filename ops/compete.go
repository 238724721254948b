package ops

import (
	"math"

	"dorsal/ops/kernel"
)

// A Competition runs Itti and Koch's iterative normalisation on maps of one size.
// It is not safe for concurrent use.
type Competition struct {
	near, far boundedBlur
	between   Map
}

// A boundedBlur is a Gaussian whose taps inside the map are scaled to sum to 1.
type boundedBlur struct {
	across across
	down   down
	result Map
}

// NewCompetition returns the competition on maps of w × h.
func NewCompetition(w, h int) *Competition {
	blur := func(share float64) boundedBlur {
		sigma := share * float64(max(w, h))
		return boundedBlur{bounded(w, sigma).across(), bounded(h, sigma).down(), NewMap(w, h)}
	}
	return &Competition{blur(0.02), blur(0.25), NewMap(w, h)}
}

func bounded(n int, sigma float64) axis {
	radius := min(int(math.Ceil(3*sigma)), n-1)
	taps := bell(-radius, radius+1, sigma)
	a := make(axis, n)
	for j := range a {
		lo, hi := max(j-radius, 0), min(j+radius+1, n)
		inside := append([]float64(nil), taps[lo-j+radius:hi-j+radius]...)
		a[j] = band{lo, narrow(normalised(inside))}
	}
	return a
}

// Run changes a by three rounds of a ← max(0, a + 0.25·near(a) − 2.25·far(a) − 0.02·max a),
// in which near cells excite each other and far ones inhibit.
func (c *Competition) Run(a Map) {
	for range 3 {
		lo, hi := a.Range()
		if lo == 0 && hi == 0 {
			return
		}
		for _, blur := range [...]*boundedBlur{&c.near, &c.far} {
			blur.across.apply(c.between, a)
			blur.down.apply(blur.result, c.between)
		}
		kernel.Compete(a.Pix, a.Pix, c.near.result.Pix, c.far.result.Pix, float32(0.02*hi))
	}
}
