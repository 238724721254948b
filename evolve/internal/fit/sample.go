package fit

import (
	"math/rand/v2"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
)

// A Subsample is a smaller problem that stands for a whole one.
type Subsample struct {
	Problem
	Picks []int32 // the place of each of its cells in the whole
}

// Subsample draws about so many cells from some photos by importance sampling: mostly where a model
// is wrong or in doubt, each weighted for all that it stands for. The other photos keep no cell.
func (f *Fitter) Subsample(rng *rand.Rand, photos []int, logOdds []float32, offsets []float64, size int) *Subsample {
	const evenShare = 0.2
	// A cell's importance is its weight times the root of the chance that the model gives the wrong class.
	importances := make([][]float32, len(f.Photos))
	var importance, weight float64
	for _, i := range photos {
		photo := &f.Photos[i]
		importances[i] = photo.errors(logOdds, offsets[i])
		for c, root := range importances[i] {
			importance += float64(root * photo.weight(c))
			weight += float64(photo.weight(c))
		}
	}
	even := float32(evenShare * float64(size) / max(weight, 1e-30))
	uneven := float32((1 - evenShare) * float64(size) / max(importance, 1e-30))
	s := new(Subsample)
	for i := range f.Photos {
		photo := &f.Photos[i]
		var part Photo
		if importances[i] != nil {
			s.pickBags(rng, &part, photo)
			chances := importances[i]
			for c, importance := range chances {
				chances[c] = photo.weight(c) * (even + float32(uneven*importance))
			}
			s.pickCells(rng, &part, photo, chances)
		}
		s.Append(part)
	}
	return s
}

func (p *Photo) weight(cell int) float32 {
	if p.Target == nil {
		return p.Background[cell]
	}
	return p.Background[cell] + p.Target[cell]
}

// errors returns for each cell the root of the chance that a model gives to the class that it is not.
func (p *Photo) errors(logOdds []float32, offset float64) []float32 {
	z := make([]float32, len(p.Background))
	kernel.Rescale(z, p.Of(logOdds), float32(-offset), 1)
	for c, weight := range p.Target {
		if weight > 0 {
			z[c] = -z[c]
		}
	}
	wrong := make([]float32, len(z))
	kernel.Logistic(wrong, z, z)
	kernel.Sqrt(wrong, wrong)
	return wrong
}

func (s *Subsample) pickBags(rng *rand.Rand, part, photo *Photo) {
	const perObject = 16
	for _, o := range photo.Objects {
		bag := Object{Weight: o.Weight}
		chances := lists.Map(o.Prior, func(prior float32) float32 { return perObject * prior })
		Systematically(rng.Float64(), chances, func(k int, chance float32) {
			bag.Cells = append(bag.Cells, int32(len(part.Background)))
			bag.Prior = append(bag.Prior, o.Prior[k]/chance)
			part.Background = append(part.Background, 0)
			s.Picks = append(s.Picks, int32(photo.First)+o.Cells[k])
		})
		part.Objects = append(part.Objects, bag)
	}
}

func (s *Subsample) pickCells(rng *rand.Rand, part, photo *Photo, chances []float32) {
	Systematically(rng.Float64(), chances, func(c int, chance float32) {
		part.Background = append(part.Background, photo.Background[c]/chance)
		if photo.Target != nil {
			part.Target = append(part.Target, photo.Target[c]/chance)
		}
		s.Picks = append(s.Picks, int32(photo.First+c))
	})
}

// Gather returns the subsample's part of a column that has a value for every cell of the whole.
func (s *Subsample) Gather(column []float32) []float32 {
	part := make([]float32, len(s.Picks))
	for k, c := range s.Picks {
		part[k] = column[c]
	}
	return part
}

// Systematically picks each thing with its chance, evenly spread from a random start in 0..1.
func Systematically(start float64, chances []float32, pick func(i int, chance float32)) {
	due := start
	for i, p := range chances {
		if p > 1 {
			p = 1
		}
		due += float64(p)
		if due >= 1 {
			due--
			pick(i, p)
		}
	}
}
