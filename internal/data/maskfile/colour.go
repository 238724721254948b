package maskfile

import (
	"fmt"

	"dorsal/ops"
)

// byColour takes all but the ground's colour as target.
func (pic *picture) byColour(soft bool) Mask {
	var (
		mask   Mask
		ground shade // black
	)
	common := pic.commonest()
	if common.isWhite() && 2*common.area > pic.size.X*pic.size.Y {
		ground = common.shade
	} else if soft && !pic.has(func(p patch) bool { return p.level() <= white/16 }) {
		ground = common.shade
		mask.Warning = "has no black, so its commonest colour is taken as the ground"
	}
	contrast := func(s shade) int {
		apart := func(a, b uint16) int { return int(max(a, b) - min(a, b)) }
		return max(apart(s.R, ground.R), apart(s.G, ground.G), apart(s.B, ground.B))
	}
	if soft {
		mask.Layers = []Layer{{Mask: pic.halfOfEachPeak(contrast)}, {Ground: true}}
		return mask
	}
	mask.Layers = pic.layers(func(s shade) Layer {
		return Layer{Value: fmt.Sprintf("#%02x%02x%02x", s.R>>8, s.G>>8, s.B>>8), Ground: contrast(s) == 0}
	})
	return mask
}

// halfOfEachPeak cuts each blob at half of its own contrast, since some colours are darker than others.
func (pic *picture) halfOfEachPeak(contrast func(shade) int) ops.Mask {
	var (
		runs   []ops.Run
		levels []int
	)
	noise := pic.peak(contrast) / 8
	for i, r := range pic.runs {
		if level := contrast(pic.patches[pic.patchOf[i]].shade); level > noise {
			runs = append(runs, r)
			levels = append(levels, level)
		}
	}
	blobOf := ops.Connect(runs, ops.Eight)
	peaks := make([]int, len(runs))
	for i, blob := range blobOf {
		peaks[blob] = max(peaks[blob], levels[i])
	}
	mask := ops.Mask{W: pic.size.X, H: pic.size.Y}
	for i, blob := range blobOf {
		if levels[i] > max(peaks[blob]/2, 2*noise) {
			mask.Runs = ops.Extend(mask.Runs, runs[i])
		}
	}
	return mask
}
