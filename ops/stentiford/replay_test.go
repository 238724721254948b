package stentiford

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"dorsal/ops/imagefile"
)

// A replayer takes a pixel through the shared trials on its own, with no blocks, groups or sieve.
type replayer struct {
	Options
	subject   Colours
	x, y      int
	fork      []offset
	competent bool

	mismatches, centreMismatches   int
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
		r.centreMismatches++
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

var photos = flag.String("photos", "", "a folder of photos for BenchmarkComparisons")

// BenchmarkComparisons counts what the paper's loop would compare for one pixel, with and without mutation.
// It samples the pixels of each photo, and gives each photo a seed of its own.
func BenchmarkComparisons(b *testing.B) {
	if *photos == "" {
		b.Skip("give -photos FOLDER")
	}
	files, err := imagefile.List(*photos)
	if err != nil {
		b.Fatal(err)
	}
	var subjects []Colours
	for _, file := range files {
		im, err := imagefile.Read(file)
		if err != nil {
			b.Fatal(err)
		}
		subjects = append(subjects, Cone(im))
	}
	o := typical()
	for _, o.M = range []int{1, 3} {
		for _, o.T = range []int{25, 50, 100, 200} {
			for _, o.Mutate = range []float64{0, 1} {
				b.Run(fmt.Sprintf("m=%d/t=%d/mutate=%g", o.M, o.T, o.Mutate), func(b *testing.B) {
					reportComparisons(b, subjects, o)
				})
			}
		}
	}
}

// reportComparisons reports means over the pixels of each photo, and then over the photos.
func reportComparisons(b *testing.B, subjects []Colours, o Options) {
	const step = 499 // a prime, so that the sample falls in no one column
	var forks, colours, byCentre, score float64
	for i, subject := range subjects {
		o.Seed = uint64(i)
		pixels := replay(subject, []Colours{subject}, o, step)
		weight := 1 / float64(len(pixels)*len(subjects))
		for _, p := range pixels {
			forks += weight * float64(p.forksCompared)
			colours += weight * float64(p.coloursCompared)
			byCentre += weight * float64(p.centreMismatches) / float64(o.T)
			score += weight * float64(p.score())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(forks, "forks/pixel")
	b.ReportMetric(colours, "colours/pixel")
	b.ReportMetric(byCentre, "settled-by-centre")
	b.ReportMetric(score, "score")
}
