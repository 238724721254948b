package ops

import (
	"image"
	"slices"
)

// Watershed parts a mask into one object for each 8-connected part of the seeds within it. This is Meyer's flooding
// from markers: the seeds grow into their 8 neighbours, the highest pixel first, and the earliest among equals.
// heights is a plane of the mask's size. Parts of the mask with no seed are dropped.
func Watershed(mask, seeds Mask, heights []uint8) (objects []Mask) {
	f := NewFlood(seeds, heights)
	for _, part := range mask.Parts() {
		objects = append(objects, f.Part(part)...)
	}
	return objects
}

// NewFlood prepares a [Watershed] of one connected mask after another.
func NewFlood(seeds Mask, heights []uint8) *Flood { return &Flood{seeds: seeds, heights: heights} }

// Part returns the objects of an 8-connected mask.
func (f *Flood) Part(mask Mask) []Mask {
	seeds := mask.Intersect(f.seeds).Parts()
	if len(seeds) <= 1 {
		return slices.Repeat([]Mask{mask}, len(seeds))
	}
	return f.divide(mask, seeds)
}

// A Flood works within the box of one part at a time, with a rim of one pixel. It is not safe for concurrent use.
type Flood struct {
	seeds   Mask
	heights []uint8
	box     image.Rectangle
	states  []int32      // over the box; all outside between parts
	queues  [256][]int32 // places in the box, by height
}

// A pixel's state is outside, or its seed's number from 1. Until a seed reaches it, it is −1 − height.
const outside = 0

func (f *Flood) place(r Run) int { return (int(r.Y)-f.box.Min.Y)*f.box.Dx() + int(r.X0) - f.box.Min.X }

func (f *Flood) statesOf(r Run) []int32 { return f.states[f.place(r):][:r.X1-r.X0] }

func (f *Flood) divide(part Mask, seeds []Mask) []Mask {
	f.box = part.Bounds().Inset(-1)
	if area := f.box.Dx() * f.box.Dy(); area > len(f.states) {
		f.states = make([]int32, area)
	}
	for _, r := range part.Runs {
		states := f.statesOf(r)
		for x, height := range f.heights[int(r.Y)*part.W+int(r.X0):][:len(states)] {
			states[x] = -1 - int32(height)
		}
	}
	for n, seed := range seeds {
		for _, r := range seed.Runs {
			for at := f.place(r); at < f.place(r)+int(r.X1-r.X0); at++ {
				f.claim(int32(at), int32(n+1))
			}
		}
	}
	f.spread()
	return f.collect(part, len(seeds))
}

// claim gives a free pixel to a seed, queues it, and returns its height.
func (f *Flood) claim(at, seed int32) int {
	height := uint8(-1 - f.states[at])
	f.states[at] = seed
	f.queues[height] = append(f.queues[height], at)
	return int(height)
}

func (f *Flood) spread() {
	w := int32(f.box.Dx())
	steps := [...]int32{-w, -1, 1, w, -w - 1, -w + 1, w - 1, w + 1}
	var taken [len(f.queues)]int
	for height := len(f.queues) - 1; height >= 0; {
		if taken[height] == len(f.queues[height]) {
			f.queues[height] = f.queues[height][:0]
			taken[height] = 0
			height--
			continue
		}
		at := f.queues[height][taken[height]]
		taken[height]++
		for _, step := range steps {
			if f.states[at+step] < outside {
				height = max(height, f.claim(at+step, f.states[at]))
			}
		}
	}
}

// collect returns each seed's pixels, and clears their states.
func (f *Flood) collect(part Mask, seeds int) []Mask {
	objects := slices.Repeat([]Mask{{W: part.W, H: part.H}}, seeds)
	for _, r := range part.Runs {
		states := f.statesOf(r)
		for x := 0; x < len(states); {
			start := x
			for x < len(states) && states[x] == states[start] {
				x++
			}
			object := &objects[states[start]-1]
			object.Runs = append(object.Runs, Run{r.Y, r.X0 + int32(start), r.X0 + int32(x)})
		}
		clear(states)
	}
	return objects
}

// Height returns a value in 0..1 as one of the 256 heights of a [Watershed]. Those above ½ are above [MiddleHeight].
func Height(v float32) uint8 { return 255 - uint8(min(max(float32(1-v)*256, 0), 255)) }

// MiddleHeight is the [Height] of ½.
const MiddleHeight = 127
