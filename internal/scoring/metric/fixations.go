package metric

import (
	"image"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// AUCJudd returns the area under the ROC curve that has a threshold at the value
// of each fixated pixel, with all other pixels as negatives. The benchmark breaks
// ties with random noise; here tied fixations are spread evenly among the pixels
// that tie with them. A constant map scores 0.5, as does any map if no pixel or
// every pixel is fixated.
func AUCJudd(saliency ops.Map, fixations []image.Point) float64 {
	values := fixated(saliency, fixations)
	positives, negatives := float64(len(values)), float64(len(saliency.Pix)-len(values))
	if positives == 0 || negatives == 0 {
		return 0.5
	}
	slices.Sort(values)
	thresholds := newThresholdIndex(slices.Compact(slices.Clone(values)), len(saliency.Pix))
	all, hits := thresholds.tallyMap(saliency), thresholds.tally(values)
	// The curve rises by one fixation at a time, so the area to its left is a sum of trapezoids of one height.
	var left, falseRate float64
	passed := 0
	for i := range slices.Backward(hits) {
		passed += all[i].above
		tied := all[i].at - hits[i].at
		for j := 1; j <= hits[i].at; j++ {
			next := (float64(passed) + float64(tied*j)/float64(hits[i].at)) / negatives
			left += falseRate + next
			falseRate = next
		}
		passed += tied
	}
	return 1 - left/(2*positives)
}

// NSS returns the normalised scanpath saliency: by how many standard deviations
// the fixated pixels exceed the mean. It is 0 for a constant map or no fixations.
func NSS(saliency ops.Map, fixations []image.Point) float64 {
	values := fixated(saliency, fixations)
	centre, deviation := moments(saliency)
	if len(values) == 0 || deviation == 0 {
		return 0
	}
	return (lists.Sum(values)/float64(len(values)) - centre) / deviation
}

// fixated returns the values at the fixations. As in the benchmark's fixation
// maps, a pixel counts once however often it was fixated, and points outside do not count.
func fixated(saliency ops.Map, fixations []image.Point) []float32 {
	places := make([]int, 0, len(fixations))
	for _, p := range fixations {
		if p.In(image.Rectangle{Max: saliency.Size()}) {
			places = append(places, p.Y*saliency.W+p.X)
		}
	}
	slices.Sort(places)
	return lists.Map(slices.Compact(places), func(i int) float32 { return saliency.Pix[i] })
}
