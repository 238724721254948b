// Package fit finds the weights of a sum of features, so that it is high on targets and low elsewhere.
//
// It is logistic regression on cells, with two changes. The loss is a multiple-instance one: an object counts
// as found when some of its cells score high. And each photo has an offset of its own (a random intercept),
// since a target need only beat the rest of its photo. Results have the same bits on every CPU.
package fit

import (
	"math"
	"math/rand/v2"

	"dorsal/internal/base/kernel"
)

// A Problem is the cells of some photos, one photo after another.
type Problem struct {
	Photos []Photo
	Cells  int
}

// A Photo says what its cells are. They are counted from its first.
type Photo struct {
	First      int
	Background []float32 // how much each cell counts as background; 0 on and around a target
	Objects    []Object
}

// An Object is the cells of one target.
type Object struct {
	Weight float64
	Cells  []int32
	Prior  []float32 // of each being the one to stand out; it sums to 1
}

// Add appends a photo.
func (p *Problem) Add(background []float32, objects []Object) {
	p.Photos = append(p.Photos, Photo{p.Cells, background, objects})
	p.Cells += len(background)
}

// Of returns a photo's part of a column that has a value for every cell.
func (p *Photo) Of(column []float32) []float32 { return column[p.First:][:len(p.Background)] }

// Imbalance returns the weight of all the background over that of all the objects.
func (p *Problem) Imbalance() float64 {
	var background, objects float64
	for _, photo := range p.Photos {
		for _, weight := range photo.Background {
			background += float64(weight)
		}
		for _, o := range photo.Objects {
			objects += o.Weight
		}
	}
	return background / objects
}

// A Scale is what standardises a feature: it is replaced by (value − Mean)/Spread.
type Scale struct{ Mean, Spread float64 }

// Standardise changes a feature to mean 0 and variance 1 on an even mixture of targets and background,
// so that one penalty suits dense and sparse features alike. It returns false for a constant one.
func (p *Problem) Standardise(feature []float32) (Scale, bool) {
	var background, targets moments
	origin := float64(feature[0])
	stride := 1 + p.Cells/30_000&^1 // odd, so that it favours no column
	for i := range p.Photos {
		photo := &p.Photos[i]
		values := photo.Of(feature)
		for c := i % stride; c < len(values); c += stride {
			background.add(float64(values[c])-origin, float64(photo.Background[c]))
		}
		for _, o := range photo.Objects {
			for k, c := range o.Cells {
				targets.add(float64(values[c])-origin, float64(o.Weight*float64(o.Prior[k])))
			}
		}
	}
	background.weight = max(background.weight, 1e-30)
	mean := float64((background.sum/background.weight + targets.sum/targets.weight) / 2)
	variance := float64((background.squares/background.weight+targets.squares/targets.weight)/2) - float64(mean*mean)
	s := Scale{origin + mean, math.Sqrt(max(variance, 0))}
	if s.Spread <= max(1e-3*math.Abs(s.Mean), 1e-6) { // what is left would be rounding noise
		return s, false
	}
	s.Apply(feature)
	return s, true
}

// Apply standardises a feature.
func (s Scale) Apply(feature []float32) {
	kernel.Rescale(feature, feature, float32(s.Mean), float32(s.Spread))
}

type moments struct{ weight, sum, squares float64 }

func (m *moments) add(v, weight float64) {
	weighted := float64(v * weight)
	m.weight += weight
	m.sum += weighted
	m.squares += float64(weighted * v)
}

// A Sample is a smaller problem that stands for a whole one.
type Sample struct {
	Problem
	picks [][]int32 // by photo: its cells that are in the sample
}

// Sample keeps some cells of each object, and about perPhoto background cells, of the chosen photos.
// Those are drawn mostly where the odds are high, and weighted for all that they stand for. Other photos keep no cell.
func (p *Problem) Sample(rng *rand.Rand, chosen func(photo int) bool, odds []float32, perPhoto int) *Sample {
	const evenShare, perObject = 0.25, 16
	s := &Sample{}
	for i := range p.Photos {
		photo := &p.Photos[i]
		if !chosen(i) {
			photo = &Photo{}
		}
		var picks []int32
		var background []float32
		objects := make([]Object, len(photo.Objects))
		for k, o := range photo.Objects {
			objects[k].Weight = o.Weight
			chanceOf := func(j int) float64 { return perObject * float64(o.Prior[j]) }
			systematic(rng, len(o.Cells), chanceOf, func(j int, chance float64) {
				objects[k].Cells = append(objects[k].Cells, int32(len(picks)))
				objects[k].Prior = append(objects[k].Prior, o.Prior[j]/float32(chance))
				picks = append(picks, o.Cells[j])
				background = append(background, 0)
			})
		}
		roots := make([]float32, len(photo.Background))
		total := 1e-30
		kernel.Sqrt(roots, photo.Of(odds))
		for c, weight := range photo.Background {
			total += float64(roots[c] * weight)
		}
		systematic(rng, len(roots), func(c int) float64 {
			share := evenShare/float64(len(roots)) + (1-evenShare)*float64(roots[c])/total
			return float64(photo.Background[c]) * float64(perPhoto) * share
		}, func(c int, chance float64) {
			picks = append(picks, int32(c))
			background = append(background, photo.Background[c]/float32(chance))
		})
		s.Add(background, objects)
		s.picks = append(s.picks, picks)
	}
	return s
}

// systematic is systematic sampling: it picks each of n things with its chance, evenly spread.
func systematic(rng *rand.Rand, n int, chance func(i int) float64, pick func(i int, chance float64)) {
	due := rng.Float64()
	for i := range n {
		p := min(chance(i), 1)
		due += p
		if due >= 1 {
			due--
			pick(i, p)
		}
	}
}

// Gather copies one photo's sampled cells into a column of the sample.
func (s *Sample) Gather(column []float32, photo int, cells []float32) {
	part := s.Photos[photo].Of(column)
	for k, c := range s.picks[photo] {
		part[k] = cells[c]
	}
}
