package scorecard

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// A truth is what one canvas says of one goal.
type truth struct {
	weights    ops.Map   // see [canvas.weights]
	difficulty []float32 // how much each pixel has still to teach, from 0 to 1
	mass       mass
}

// A mass is the total weight of the targets, of the ground, and of both times their difficulty.
type mass struct{ target, ground, difficulty float64 }

// newTruth takes the points of the goal's last draft. With none, the pixels on and near the targets are the hard ones.
func newTruth(weights, draft ops.Map) truth {
	t := truth{weights: weights}
	signs := ops.NewMap(weights.W, weights.H)
	kernel.Threshold(signs.Pix, weights.Pix, 0)
	if draft.Pix == nil {
		t.difficulty = signs.Dilated(4).Pix
	} else {
		// The root of the chance that the draft gives the wrong class.
		t.difficulty = make([]float32, len(draft.Pix))
		kernel.Rescale(signs.Pix, signs.Pix, 0.5, -0.5)
		kernel.Mul(signs.Pix, signs.Pix, draft.Pix)
		kernel.Logistic(t.difficulty, signs.Pix, signs.Pix)
		kernel.Sqrt(t.difficulty, t.difficulty)
	}
	for y := range weights.H {
		var target, ground, hard float32
		difficulty := t.difficulty[y*weights.W:][:weights.W]
		for x, w := range weights.Row(y) {
			if w > 0 {
				target += w
			} else {
				w = -w
				ground += w
			}
			hard += float32(w * difficulty[x])
		}
		t.mass.add(mass{float64(target), float64(ground), float64(hard)})
	}
	return t
}

func (m *mass) add(other mass) {
	m.target += other.target
	m.ground += other.ground
	m.difficulty += other.difficulty
}

// targetWeight is the total that each goal's targets are scaled to, so that one penalty suits every set.
const targetWeight = 1000

// drawPoints draws about so many pixels by importance sampling, and returns them with each goal's problem on them.
// truths are by canvas and then by goal. shares say how the points are split between the three kinds of mass.
func drawPoints(
	ctx context.Context, rng *rand.Rand, truths [][]truth, count float64, shares mass,
) (pixels []pixel, problems []*fit.Problem, err error) {
	totals := make([]mass, len(truths[0]))
	starts := make([]float64, len(truths))
	for i := range truths {
		starts[i] = rng.Float64()
		for g := range totals {
			totals[g].add(truths[i][g].mass)
		}
	}
	own := make([][]pixel, len(truths))
	photos := make([][]fit.Photo, len(truths))
	err = parallel.For(ctx, len(truths), func(_, i int) error {
		size := truths[i][0].weights.Size()
		chances := make([]float32, size.X*size.Y)
		for g, t := range truths[i] {
			t.addChances(chances, count/float64(len(totals)), shares, totals[g])
		}
		var picked []float32
		fit.Systematically(starts[i], chances, func(k int, chance float32) {
			own[i] = append(own[i], pixel{int32(k % size.X), int32(k / size.X)})
			picked = append(picked, chance)
		})
		for g, t := range truths[i] {
			photos[i] = append(photos[i], t.at(own[i], picked, totals[g]))
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for g := range totals {
		problem := new(fit.Problem)
		for i := range photos {
			problem.Append(photos[i][g])
		}
		problems = append(problems, problem)
	}
	return slices.Concat(own...), problems, nil
}

func (t truth) addChances(chances []float32, count float64, shares, total mass) {
	per := func(share, total float64) float32 { return float32(count * share / max(total, 1e-30)) }
	target, ground := per(shares.target, total.target), per(shares.ground, total.ground)
	hard := per(shares.difficulty, total.difficulty)
	for k, w := range t.weights.Pix {
		if w > 0 {
			chances[k] += float32(w * (target + float32(hard*t.difficulty[k])))
		} else {
			chances[k] -= float32(w * (ground + float32(hard*t.difficulty[k])))
		}
	}
}

// at returns the weights at some pixels, each for all that it stands for.
// Rare targets get a little more than their share, as they do under the Dice score.
func (t truth) at(pixels []pixel, chances []float32, total mass) fit.Photo {
	const favour = 0.15 // the power of their rarity by which the ground is lightened
	unit := targetWeight / max(total.target, 1e-30)
	rarity := min(max(total.target, 1e-30)/max(total.ground, 1e-30), 1)
	groundUnit := unit * portable.Exp(favour*portable.Log(rarity))
	photo := fit.Photo{Background: make([]float32, len(pixels)), Target: make([]float32, len(pixels))}
	for k, p := range pixels {
		if w := t.weights.At(int(p.x), int(p.y)) / chances[k]; w > 0 {
			photo.Target[k] = w * float32(unit)
		} else {
			photo.Background[k] = -w * float32(groundUnit)
		}
	}
	return photo
}
