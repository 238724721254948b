package stentiford

import (
	"cmp"
	"fmt"

	"dorsal/internal/base/limit"
)

// Options are the estimator's parameters.
type Options struct {
	T     int     // trials for each pixel
	M     int     // offsets in a fork
	Eps   int     // an offset reaches at most this far on both axes,
	Eta   int     // and farther than this on one
	Delta float64 // colours match if all their bytes differ by less than round(255·Delta)
	Seed  uint64

	// Mutate is the share of the trials in which a fork that has mismatched is tested against a mutant of itself,
	// as the paper's discussion proposes. At 0 forks never mutate.
	Mutate float64

	// A Grid above 1 asks for the focusing strategy. The image is cut into squares
	// of that side, and the middle pixel of each is scored. Where it scores above
	// Trigger the whole square is scored, exactly as it would be with no grid.
	// Elsewhere the whole square takes the middle pixel's score.
	Grid    int
	Trigger float64
}

// Check reports the first option that makes no sense.
func (o Options) Check() error {
	return cmp.Or(
		within("t", o.T, 1, limit.Trials),
		within("m", o.M, 1, limit.Fork),
		within("eps", o.Eps, 1, limit.Reach),
		o.checkEta(),
		within("delta", o.Delta, limit.MinDelta, 1),
		within("mutate", o.Mutate, 0, 1),
		within("grid", o.Grid, 1, limit.Grid),
		within("trigger", o.Trigger, 0, 1),
	)
}

func within[T int | float64](name string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, lo, hi)
}

func (o Options) checkEta() error {
	if o.Eta >= 0 && o.Eta < o.Eps {
		return nil
	}
	return fmt.Errorf("eta is %d, but must be at least 0 and less than eps, which is %d", o.Eta, o.Eps)
}

// checkSize reports an image that holds no whole window.
func (o Options) checkSize(name string, c Colours) error {
	if side := o.side(); min(c.W, c.H) < side {
		return fmt.Errorf("%s is %d × %d, but eps %d needs at least %d × %[5]d", name, c.W, c.H, o.Eps, side)
	}
	return nil
}

// side returns the side of a pixel's window: the square that its forks can reach.
func (o Options) side() int { return 2*o.Eps + 1 }

// centre returns the place of a pixel in its own window.
func (o Options) centre() offset { return offset{uint16(o.Eps), uint16(o.Eps)} }

// slack returns the most by which the bytes of matching colours differ.
func (o Options) slack() int { return int(float64(255*o.Delta)+0.5) - 1 }
