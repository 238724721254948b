package stentiford

import "slices"

// A replayer takes a pixel through the shared trials on its own, with no blocks, groups or sieve.
type replayer struct {
	Options
	subject   Colours
	x, y      int
	fork      []offset
	competent bool

	mismatches                     int
	forksCompared, coloursCompared int
}

// matches compares colours up to the first that differs.
func (r *replayer) matches(there window, offsets ...offset) bool {
	return !slices.ContainsFunc(offsets, func(d offset) bool {
		r.coloursCompared++
		return !literalMatch(r.subject.at(r.x+int(d.x)-r.Eps, r.y+int(d.y)-r.Eps), there.at(d), r.Delta)
	})
}

func (r *replayer) forkMatches(there window, fork []offset) bool {
	return !slices.ContainsFunc(fork, func(d offset) bool { return d != r.centre() && !r.matches(there, d) })
}

func (r *replayer) trial(b *batch, j int) {
	r.forksCompared++
	if !r.matches(b.windows[j], r.centre()) {
		r.mismatches++
		return
	}
	matched := r.forkMatches(b.windows[j], r.fork)
	if !matched {
		r.mismatches++
	}
	if r.Mutate > 0 && r.competent && r.mutate(b.windows[j], b.mutations[j], matched) {
		return
	}
	if matched {
		r.fork = b.fork(j)
	}
	r.competent = !matched
}

// mutate reports whether the mutant took its parent's place. It compares only one that could.
func (r *replayer) mutate(there window, m mutation, parentMatched bool) bool {
	if m.slot == noSlot || r.fork[m.slot] == m.to || parentMatched == (m.to == r.centre()) {
		return false
	}
	mutant := slices.Clone(r.fork)
	mutant[m.slot] = m.to
	r.forksCompared++
	if r.forkMatches(there, mutant) {
		return false
	}
	r.fork = mutant
	return true
}

// replay returns a replayer for every step-th pixel, after all the trials.
func replay(subject Colours, sources []Colours, o Options, step int) (pixels []replayer) {
	trials := newTrials(sources, o, choose("plain Go", o))
	for i := 0; i < len(subject.pix); i += step {
		pixels = append(pixels, replayer{
			Options: o, subject: subject, x: i % subject.W, y: i / subject.W, fork: trials.firstFork,
		})
	}
	for number := range trials.batches() {
		b := trials.draw(number)
		for i := range pixels {
			for j := range b.windows {
				pixels[i].trial(b, j)
			}
		}
	}
	return pixels
}

func (r replayer) score() float32 { return float32(float64(r.mismatches) / float64(r.T)) }
