package study

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
)

// A Comparison sets the false looks of two methods on the test photos against each other.
// Where all methods give outliners, it takes 1 less their [score.Scores.Merit] instead,
// and where all have one fitness of the user's, the negative of that.
type Comparison struct {
	A, B string

	// Difference is A's mean less B's. Low and High bound it with 95% confidence, by a bootstrap over photos.
	Difference, Low, High float64

	// Wins is the chance that a run of A has fewer than a run of B, a tie counting half.
	Wins float64
	// P is that of a two-sided test over runs: Mann and Whitney's or, where B is a model, the sign test.
	// CorrectedP allows for the number of comparisons of the same kind.
	P, CorrectedP float64

	Verdict Verdict

	runsA, runsB int // 0 for a model
}

// Comparisons compares each recipe with each later one, and with Itti and Koch's trained model.
func (r *Results) Comparisons() []Comparison {
	by := falseLooks
	trained := r.Trained()
	switch {
	case r.OnlyOutlines():
		by = shortfall
	case r.CommonFitness() != "":
		by = unfitness
		trained = nil
	}
	var ofRecipes, withModel []Comparison
	for i, a := range r.Groups {
		for _, b := range r.Groups[i+1:] {
			ofRecipes = append(ofRecipes, by.compare(a.Recipe.Name, b.Recipe.Name, a.tests(), b.tests()))
		}
		if trained != nil {
			withModel = append(withModel, by.compareWithModel(a.Recipe.Name, a.tests(), *trained))
		}
	}
	return append(judge(ofRecipes), judge(withModel)...)
}

// CommonFitness returns the name of the user's own fitness if every recipe has the same one, and else "".
func (r *Results) CommonFitness() string {
	name := ""
	for _, g := range r.Groups {
		if !g.HasOwnFitness() || !g.Recipe.Own.Equal(r.Groups[0].Recipe.Own) {
			return ""
		}
		name = g.Recipe.Fitness
	}
	return name
}

func (g Group) tests() []score.Scores {
	return lists.Map(g.Runs, func(r *Run) score.Scores { return r.Test })
}

// ByPhoto returns the false looks on each test photo, as a mean over the runs.
func (g Group) ByPhoto() []float64 { return falseLooks.byPhoto(g.tests()) }

// A loss is a figure of which less is better, over a set and on one photo.
type loss struct {
	ofSet   func(score.Scores) float64
	ofPhoto func(score.Outcome) float64
}

var (
	falseLooks = loss{
		ofSet:   func(s score.Scores) float64 { return s.FalseDetections },
		ofPhoto: func(o score.Outcome) float64 { return float64(o.FalseDetections) },
	}
	shortfall = loss{
		ofSet:   func(s score.Scores) float64 { return 1 - s.Merit() },
		ofPhoto: func(o score.Outcome) float64 { return 1 - o.Merit },
	}
	unfitness = loss{
		ofSet:   func(s score.Scores) float64 { return -*s.OwnFitness },
		ofPhoto: func(o score.Outcome) float64 { return -o.Own },
	}
)

func (l loss) byPhoto(runs []score.Scores) []float64 {
	sums := make([]float64, len(runs[0].Outcomes))
	for _, s := range runs {
		for i, o := range s.Outcomes {
			sums[i] += l.ofPhoto(o)
		}
	}
	return lists.Map(sums, func(sum float64) float64 { return sum / float64(len(runs)) })
}

func (l loss) compare(nameA, nameB string, a, b []score.Scores) Comparison {
	c := Comparison{A: nameA, B: nameB, runsA: len(a), runsB: len(b)}
	differences := l.byPhoto(a)
	floats.Sub(differences, l.byPhoto(b))
	c.Difference = stat.Mean(differences, nil)
	c.Low, c.High = bootstrap(differences)
	c.Wins, c.P = rankTest(lists.Map(a, l.ofSet), lists.Map(b, l.ofSet))
	return c
}

func (l loss) compareWithModel(name string, runs []score.Scores, model score.Scores) Comparison {
	c := l.compare(name, model.Name, runs, []score.Scores{model})
	c.runsB = 0
	c.P = signTest(lists.Map(runs, l.ofSet), l.ofSet(model))
	return c
}

// signTest returns the two-sided p of so many values on one side of a level. Those at it are left out.
func signTest(values []float64, level float64) float64 {
	var below, above float64
	for _, v := range values {
		switch {
		case v < level:
			below++
		case v > level:
			above++
		}
	}
	return min(1, 2*distuv.Binomial{N: below + above, P: 0.5}.CDF(min(below, above)))
}

// bootstrap returns Efron's 95% percentile interval of a mean.
// Its seed is fixed, so that a report can be made again.
func bootstrap(values []float64) (low, high float64) {
	const resamples = 10_000
	rng := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, resamples)
	for i := range means {
		for range values {
			means[i] += values[rng.IntN(len(values))]
		}
		means[i] /= float64(len(values))
	}
	return Quantile(means, 0.025), Quantile(means, 0.975)
}

// maxExact is the most runs, on both sides together, for which all subsets of the ranks are counted.
const maxExact = 100

// rankTest is the Mann-Whitney U test. It returns the chance that one of a is below one of b, and the
// two-sided p. Runs tie often, so p is conditional on the ties: the exact permutation test up to
// [maxExact] values, and then the normal approximation with a continuity correction.
func rankTest(a, b []float64) (below, p float64) {
	pooled := slices.Sorted(slices.Values(slices.Concat(a, b)))
	// Ranks are doubled, which makes those of ties whole, and counted from the middle.
	rank := func(v float64) int {
		first, _ := slices.BinarySearch(pooled, v)
		end, _ := slices.BinarySearch(pooled, math.Nextafter(v, math.Inf(1)))
		return first + end - len(pooled)
	}
	ranks := lists.Map(pooled, rank)
	sum := 0
	for _, v := range a {
		sum += rank(v)
	}
	below = 0.5 - float64(sum)/float64(2*len(a)*len(b))
	if len(pooled) <= maxExact || sum == 0 {
		return below, exactTail(ranks, len(a), max(sum, -sum))
	}
	squares := stat.Mean(lists.Map(ranks, func(r int) float64 { return float64(r * r) }), nil)
	variance := squares * float64(len(a)*len(b)) / float64(len(pooled)-1)
	return below, math.Erfc((math.Abs(float64(sum)) - 1) / math.Sqrt(2*variance))
}

// exactTail returns the chance that n of the ranks sum to at least so far from 0.
func exactTail(ranks []int, n, far int) float64 {
	if far == 0 {
		return 1
	}
	middle := n * len(ranks)
	ways := make([][]float64, n+1) // by how many are taken, and by their sum
	for k := range ways {
		ways[k] = make([]float64, 2*middle+1)
	}
	ways[0][middle] = 1
	for _, r := range ranks {
		for k := n; k > 0; k-- {
			for sum, count := range ways[k-1] {
				if count > 0 {
					ways[k][sum+r] += count
				}
			}
		}
	}
	var tail, all float64
	for sum, count := range ways[n] {
		all += count
		if sum <= middle-far || sum >= middle+far {
			tail += count
		}
	}
	return tail / all
}

// Quantile returns the value at a share of the way from the least to the greatest, between neighbours linearly.
// That is Hyndman and Fan's type 7, as in R and NumPy. gonum has only types 1 and 4, which miss the usual median.
func Quantile(values []float64, share float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below := sorted[int(whole)]
	above := sorted[min(int(whole)+1, len(sorted)-1)]
	return below + part*(above-below)
}
