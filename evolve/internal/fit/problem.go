// Package fit finds the weights of a sum of features, so that it is high on targets and low elsewhere.
//
// It is logistic regression on cells, with two changes. The loss is a multiple-instance one: an object counts
// as found when some of its cells score high. And each photo has an offset of its own (a random intercept),
// since a target need only beat the rest of its photo. Results have the same bits on every CPU.
package fit

import (
	"math"
	"slices"

	"dorsal/internal/base/lists"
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
	Target     []float32 // how much each must stand out by itself; nil where the targets are Objects
	Objects    []Object
}

// An Object is the cells of one target.
type Object struct {
	Weight float64
	Cells  []int32
	Prior  []float32 // of each being the one to stand out; it sums to 1
}

// Append adds a photo.
func (p *Problem) Append(photo Photo) {
	photo.First = p.Cells
	p.Photos = append(p.Photos, photo)
	p.Cells += len(photo.Background)
}

// Of returns a photo's part of a column that has a value for every cell.
func (p *Photo) Of(column []float32) []float32 { return column[p.First:][:len(p.Background)] }

// HasBackground reports whether any cell counts as background.
func (p *Problem) HasBackground() bool {
	return slices.ContainsFunc(p.Photos, func(photo Photo) bool { return lists.Sum(photo.Background) > 0 })
}

// Keeping returns a problem of single targets, with no weight on the cells that are not kept.
// keeps takes a cell's photo, and its place in the whole problem.
func (p *Problem) Keeping(keeps func(photo, cell int) bool) *Problem {
	part := new(Problem)
	for i, photo := range p.Photos {
		photo.Background = slices.Clone(photo.Background)
		photo.Target = slices.Clone(photo.Target)
		for c := range photo.Background {
			if !keeps(i, photo.First+c) {
				photo.Background[c] = 0
				photo.Target[c] = 0
			}
		}
		part.Append(photo)
	}
	return part
}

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

// Moments returns those of a feature on an even mixture of targets and background.
func (p *Problem) Moments(feature []float32) (mean, deviation float64) {
	var background, targets Moments
	origin := float64(feature[0])
	for i := range p.Photos {
		photo := &p.Photos[i]
		values := photo.Of(feature)
		for c, weight := range photo.Background {
			background.Add(float64(values[c])-origin, float64(weight))
		}
		for c, weight := range photo.Target {
			targets.Add(float64(values[c])-origin, float64(weight))
		}
		for _, o := range photo.Objects {
			for k, c := range o.Cells {
				targets.Add(float64(values[c])-origin, float64(o.Weight*float64(o.Prior[k])))
			}
		}
	}
	mixture := Moments{2, background.Mean() + targets.Mean(), background.meanSquare() + targets.meanSquare()}
	return origin + mixture.Mean(), mixture.Deviation()
}

// Moments are the sums that give the mean and the standard deviation of some weighted values.
type Moments struct{ Weight, sum, squares float64 }

// Add takes in a value.
func (m *Moments) Add(v, weight float64) {
	weighted := float64(v * weight)
	m.Weight += weight
	m.sum += weighted
	m.squares += float64(weighted * v)
}

// Mean is 0 for no values.
func (m Moments) Mean() float64 { return m.sum / max(m.Weight, 1e-30) }

func (m Moments) meanSquare() float64 { return m.squares / max(m.Weight, 1e-30) }

// Deviation returns the standard deviation.
func (m Moments) Deviation() float64 {
	return math.Sqrt(max(m.meanSquare()-float64(m.Mean()*m.Mean()), 0))
}
