package action

import (
	"image"
	"math"
	"strconv"

	"dorsal/eval/plan"
	"dorsal/internal/base/kernel"
	"dorsal/lang"
	"dorsal/ops"
)

// A mapSummary is what a page of points keeps of a map, which may come in tiles: its range,
// its values at the places, and a small copy.
type mapSummary struct {
	photo    image.Point // the size of the photo that the map covers
	grid     plan.Grid
	places   []Place
	lo, hi   float64
	atPlaces []float64

	small  ops.Map   // each sample is the total of those of the map that fall in it
	counts []float32 // how many these are
}

func newMapSummary(photo image.Point, grid plan.Grid, places []Place, thumbnail image.Point) *mapSummary {
	size := image.Pt(grid.Size())
	small := ops.NewMap(min(size.X, thumbnail.X), min(size.Y, thumbnail.Y))
	clear(small.Pix)
	return &mapSummary{
		photo: photo, grid: grid, places: places,
		lo: math.Inf(1), hi: math.Inf(-1), atPlaces: make([]float64, len(places)),
		small: small, counts: make([]float32, len(small.Pix)),
	}
}

// add takes in a box of the map's samples, from a part of it whose top left corner lies at origin.
func (s *mapSummary) add(part ops.Map, box image.Rectangle, origin image.Point) {
	size := image.Pt(s.grid.Size())
	columns := make([]int, box.Dx())
	for i := range columns {
		columns[i] = (box.Min.X + i) * s.small.W / size.X
	}
	smallRow := func(y int) int { return y * s.small.H / size.Y }
	totals := make([]float32, box.Dx()) // down each column, over the rows that fall in one of the small copy
	rows := 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := ops.Map{W: box.Dx(), H: 1, Pix: part.Row(y - origin.Y)[box.Min.X-origin.X:][:box.Dx()]}
		lo, hi := row.Range()
		s.lo = min(s.lo, float64(lo))
		s.hi = max(s.hi, float64(hi))
		kernel.Add(totals, totals, row.Pix)
		rows++
		if y+1 < box.Max.Y && smallRow(y+1) == smallRow(y) {
			continue
		}
		first := smallRow(y) * s.small.W
		for i, total := range totals {
			s.small.Pix[first+columns[i]] += total
			s.counts[first+columns[i]] += float32(rows)
		}
		clear(totals)
		rows = 0
	}
	for i, place := range s.places {
		at := s.sampleAt(place.X, place.Y, s.photo)
		if at.In(box) {
			s.atPlaces[i] = withoutNoise(part.At(at.X-origin.X, at.Y-origin.Y))
		}
	}
}

// withoutNoise returns the shortest decimal that stands for a sample, so that JSON has no digits that mean nothing.
func withoutNoise(v float32) float64 {
	value, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
	return value + 0 // which turns −0 into 0
}

// sampleAt returns the sample of the map that covers a pixel of a copy of the photo with some size.
func (s *mapSummary) sampleAt(x, y float64, picture image.Point) image.Point {
	index := func(at float64, pixels, base, samples int) int {
		i := (at + 0.5) * float64(base) / float64(pixels) / lang.Spacing(s.grid.Level)
		return min(max(int(i), 0), samples-1)
	}
	size := image.Pt(s.grid.Size())
	return image.Pt(index(x, picture.X, s.grid.Base.X, size.X), index(y, picture.Y, s.grid.Base.Y, size.Y))
}

// tint returns the map at a thumbnail's size, with strength of each of its values.
func (s *mapSummary) tint(thumbnail image.Point, strength func(float64) float64) ops.Map {
	size := image.Pt(s.grid.Size())
	tint := ops.NewMap(thumbnail.X, thumbnail.Y)
	for i := range tint.Pix {
		at := s.sampleAt(float64(i%tint.W), float64(i/tint.W), thumbnail)
		k := at.Y*s.small.H/size.Y*s.small.W + at.X*s.small.W/size.X
		tint.Pix[i] = float32(strength(float64(s.small.Pix[k] / s.counts[k])))
	}
	return tint
}
