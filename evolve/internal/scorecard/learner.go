package scorecard

import (
	"math/rand/v2"
	"slices"

	"dorsal/internal/base/lists"
)

// How widely a learner looks.
const (
	screeningStems  = 4  // products that a new measurement is tried in
	moveStems       = 6  // those that a move tries the whole pool in
	fittedProposals = 3  // rules that a move fits in full
	poolSize        = 40 // measurements that are kept for later moves
)

// A learner builds one card by local search, and sees only its own photos.
type learner struct {
	trainer
	progress
}

// progress is all that a learner hands from one generation to the next.
type progress struct {
	card
	pool []*measurement // those that it may build rules from, the most lately useful first
}

// subsample returns a trainer on about so many points of some examples, mostly where the card is wrong.
func (l *learner) subsample(rng *rand.Rand, chosen func(example int) bool, size int) *trainer {
	photos := slices.DeleteFunc(slices.Clone(l.Train), func(i int) bool { return !chosen(i) })
	needed := 0
	for _, i := range photos {
		needed = max(needed, i+1)
	}
	t := l.on(l.Subsample(rng, photos, l.logOddsOfFirst(needed, l.card), l.Offsets, size))
	share := float64(len(photos)) / float64(len(l.Train))
	t.nodeCost *= share
	t.Ridge *= share
	return t
}

// weakened takes one factor out of a card, so that something better can take its place.
// It also returns what is left of that factor's rule.
func (t *trainer) weakened(rng *rand.Rand, f fitted) (fitted, rule) {
	j := rng.IntN(len(f.rules))
	if rng.IntN(3) == 0 {
		j, _ = t.weakest(f)
	}
	rest := deleted(f.rules[j], rng.IntN(len(f.rules[j])))
	if len(rest) == 0 || rng.IntN(4) == 0 {
		return t.without(f, j, 2), rest
	}
	return t.replaced(f, j, rest, 3), rest
}

// stems returns so many of the products that a new ramp may multiply, of which the first has no factor.
func (t *trainer) stems(rng *rand.Rand, rules []rule, first rule, count int) []rule {
	if !t.products {
		return []rule{nil}
	}
	var all []rule
	for _, r := range rules {
		for _, f := range r {
			if !f.linear {
				all = append(all, rule{f}, rule{f.reversed()})
			}
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	if len(first) > 0 && !first[0].linear {
		all = append([]rule{first}, all...)
	}
	return append([]rule{nil}, all[:min(len(all), count-1)]...)
}

// isFull reports whether a card has no room for a rule of the usual size.
func (t *trainer) isFull(f fitted) bool {
	const usual = 10
	return len(f.rules) > 0 && (len(f.rules) >= t.maxRules || countNodes(f.rules)+usual > t.maxNodes)
}

// base returns the card that a move adds to, and the stems that it tries.
func (t *trainer) base(rng *rand.Rand, f fitted, count int) (fitted, []rule) {
	var rest rule
	if t.isFull(f) && rng.IntN(4) > 0 || len(f.rules) > 1 && rng.IntN(4) == 0 {
		f, rest = t.weakened(rng, f)
	}
	return f, t.stems(rng, f.rules, rest, count)
}

// shortlist returns the new measurements that promise most. t holds their values at its points.
func (l *learner) shortlist(rng *rand.Rand, t *trainer, offspring []*measurement, count int) []*measurement {
	base, stems := t.base(rng, t.fit(l.card, 2), screeningStems)
	proposals := t.propose(rng, base, offspring, stems)
	return lists.Map(proposals[:min(len(proposals), count)], proposal.measured)
}

// improved returns the learner's progress after some moves, with new measurements in its pool.
func (l *learner) improved(rng *rand.Rand, promoted []*measurement, moves, size int) progress {
	t := l.subsample(rng, func(int) bool { return true }, size)
	pool := slices.Concat(promoted, l.pool)
	best := t.fit(l.card, 4)
	t.nodeCost += float64(t.nodeShare * best.Objective)
	for range moves {
		base, stems := t.base(rng, best, moveStems)
		proposals := t.propose(rng, base, pool, stems)
		fresh := t.firstNew(base, proposals)
		if len(fresh) == 0 {
			continue
		}
		trial := t.extended(base, fresh)
		if t.gain(trial, best) > 0 {
			best = trial
		}
		pool = toFront(pool, lists.Map(proposals[:min(len(proposals), 4)], proposal.measured))
	}
	if len(best.rules) > 0 {
		best = t.withoutRepeats(t.tuned(best, 0, 1))
	}
	pool = toFront(pool, measurementsOf(best.rules))
	return progress{best.card(), pool[:min(len(pool), max(poolSize, len(measurementsOf(best.rules))))]}
}

// firstNew returns the first few proposals that do not repeat a rule of the card.
func (t *trainer) firstNew(f fitted, proposals []proposal) (kept []proposal) {
	for _, p := range proposals {
		column := t.column(p.rule)
		if !slices.ContainsFunc(f.columns, func(other []float32) bool { return repeats(column, other) }) {
			kept = append(kept, p)
		}
		if len(kept) == fittedProposals {
			break
		}
	}
	return kept
}

// extended returns a card with the best of some proposals added and tuned, and then pruned to the limits.
func (t *trainer) extended(f fitted, proposals []proposal) fitted {
	var best fitted
	var bestGain float64
	for i, p := range proposals {
		trial := t.with(f, p.rule, 3)
		if gain := t.gain(trial, f); i == 0 || gain > bestGain {
			best, bestGain = trial, gain
		}
	}
	return t.pruned(t.tuned(best, len(f.rules), 2))
}

// toFront returns a list that begins with some measurements, and then has its others.
func toFront(list, first []*measurement) []*measurement {
	var moved []*measurement
	seen := map[string]bool{}
	for _, m := range slices.Concat(first, list) {
		if !seen[m.text] {
			seen[m.text] = true
			moved = append(moved, m)
		}
	}
	return moved
}
