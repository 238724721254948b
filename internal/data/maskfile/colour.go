package maskfile

import (
	"fmt"

	"dorsal/internal/data/region"
	"dorsal/ops"
)

// byColour takes all but the background colour as target.
func (pic *picture) byColour(soft bool) Mask {
	var (
		mask   Mask
		ground shade // black
	)
	if common := pic.commonest(); common.isWhite() && 2*common.area > pic.size.X*pic.size.Y {
		ground = common.shade
	} else if len(pic.patches) > 1 && !pic.has(func(p patch) bool { return p.level() <= white/16 }) {
		ground, mask.Warning = common.shade, "has no black, so its commonest colour is taken as background"
	}
	contrast := func(s shade) int {
		apart := func(a, b uint16) int { return int(max(a, b) - min(a, b)) }
		return max(apart(s.R, ground.R), apart(s.G, ground.G), apart(s.B, ground.B))
	}
	if soft {
		mask.Layers = []Layer{{Mask: pic.halfOfEachPeak(contrast)}}
		return mask
	}
	mask.Layers = pic.layers(func(s shade) (string, bool) {
		return fmt.Sprintf("#%02x%02x%02x", s.R>>8, s.G>>8, s.B>>8), contrast(s) > 0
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
			runs, levels = append(runs, r), append(levels, level)
		}
	}
	blobOf, peaks := region.Connect(runs), make([]int, len(runs))
	for i, blob := range blobOf {
		peaks[blob] = max(peaks[blob], levels[i])
	}
	mask := ops.Mask{W: pic.size.X, H: pic.size.Y}
	for i, blob := range blobOf {
		if levels[i] > max(peaks[blob]/2, 2*noise) {
			mask.Runs = region.Extend(mask.Runs, runs[i])
		}
	}
	return mask
}
