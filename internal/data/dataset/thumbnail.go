package dataset

import (
	"context"
	"image"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/ops"
)

const (
	thumbnailSide = 64
	colourSide    = 16
)

// A thumbnail is enough of a photo to tell its copies from other photos. All its arithmetic
// is on integers, since the groups decide the folds and so must be alike on every CPU.
type thumbnail struct {
	luma      [thumbnailSide * thumbnailSide]uint16
	colour    *ops.Image
	size      image.Point     // of the photo
	brightest int             // of the luma
	unusual   int             // the pixel that is furthest from the mean of all thumbnails
	target    image.Rectangle // in the thumbnail's pixels
	isSpeck   bool            // the target is too small to show
}

func thumbnailsOf(
	ctx context.Context, budget *memory.Budget, items []Item, photos []stream.Photo,
) ([]*thumbnail, error) {
	job := stream.Job[*thumbnail]{Copies: 1}
	job.Do = func(_ context.Context, i int, photo stream.Photo) (*thumbnail, error) {
		im, err := photo.Load()
		if err != nil {
			return nil, err
		}
		return newThumbnail(im, items[i].Mask), nil
	}
	var all []*thumbnail
	for t, err := range stream.Each(ctx, budget, slices.Values(photos), job) {
		if err != nil {
			return nil, err
		}
		all = append(all, t)
	}
	markUnusual(all)
	return all, nil
}

func newThumbnail(im *ops.Image, mask ops.Mask) *thumbnail {
	small := im.Resize(thumbnailSide, thumbnailSide)
	t := &thumbnail{colour: small.Resize(colourSide, colourSide), size: image.Pt(mask.W, mask.H)}
	for i := range t.luma {
		// JPEG keeps this mixture, that of ITU-R BT.601, better than any one channel.
		t.luma[i] = uint16((299*int(small.R[i]) + 587*int(small.G[i]) + 114*int(small.B[i])) / 1000)
	}
	t.brightest = int(slices.Max(t.luma[:]))
	t.target = mask.Resize(thumbnailSide, thumbnailSide).Bounds()
	t.isSpeck = mask.Area() > 0 && mask.Area()*len(t.luma) < 4*mask.W*mask.H
	return t
}

// markUnusual finds where each thumbnail stands out. The photos of one fixed camera
// differ there first, so that most pairs are told apart by one pixel.
func markUnusual(all []*thumbnail) {
	var sums [thumbnailSide * thumbnailSide]int
	for _, t := range all {
		for i, v := range t.luma {
			sums[i] += int(v)
		}
	}
	for _, t := range all {
		distance := func(i int) int { return abs(len(all)*int(t.luma[i]) - sums[i]) }
		for i := range t.luma {
			if distance(i) > distance(t.unusual) {
				t.unusual = i
			}
		}
	}
}

// isCopyOf reports whether two thumbnails differ only as saving again or resizing makes them differ.
func (t *thumbnail) isCopyOf(u *thumbnail) bool {
	level := max(t.brightest, u.brightest)/200 + 1 // about one of 255 in a photo that is well lit
	lumaLimit, colourLimit := 10*level, 6*level
	if t.size != u.size {
		lumaLimit, colourLimit = 50*level, 15*level // resizing without a filter makes aliases
	}
	if abs(int(t.luma[t.unusual])-int(u.luma[t.unusual])) > lumaLimit {
		return false
	}
	if (t.isSpeck || u.isSpeck) && !t.target.Overlaps(u.target) && t.luma != u.luma {
		return false // only the labels can tell these apart
	}
	for c, plane := range t.colour.Planes() {
		if !isWithin(plane, u.colour.Planes()[c], colourLimit) {
			return false
		}
	}
	return isWithin(t.luma[:], u.luma[:], lumaLimit) && t.sharesTexture(u) && !t.differsLocally(u, level)
}

func isWithin(a, b []uint16, limit int) bool {
	for i := range a {
		if abs(int(a[i])-int(b[i])) > limit {
			return false
		}
	}
	return true
}

// sharesTexture is a sign test on the diagonal Haar detail. Two plain tiles are alike
// in all but their grain, whose signs agree only by chance: at half of the pixels.
func (t *thumbnail) sharesTexture(u *thumbnail) bool {
	detail := func(v *thumbnail, i int) int {
		return int(v.luma[i]) - int(v.luma[i+1]) - int(v.luma[i+thumbnailSide]) + int(v.luma[i+thumbnailSide+1])
	}
	var agree, disagree int
	for y := range thumbnailSide - 1 {
		for x := range thumbnailSide - 1 {
			switch product := detail(t, y*thumbnailSide+x) * detail(u, y*thumbnailSide+x); {
			case product > 0:
				agree++
			case product < 0:
				disagree++
			}
		}
	}
	return 100*disagree <= 43*(agree+disagree)
}

// differsLocally reports whether one pixel's difference is an outlier among them all. Compression
// and aliasing spread over the photo; an object that has come before a fixed camera does not.
func (t *thumbnail) differsLocally(u *thumbnail, level int) bool {
	const deviations = 16
	var sum, squares, greatest int
	for i := range t.luma {
		d := int(t.luma[i]) - int(u.luma[i])
		sum += d
		squares += d * d
		greatest = max(greatest, abs(d))
	}
	n := len(t.luma)
	variance := (n*squares - sum*sum) / (n * n)
	excess := greatest - abs(sum)/n - level
	return excess > 0 && excess*excess > deviations*deviations*variance
}

func abs(v int) int { return max(v, -v) }
