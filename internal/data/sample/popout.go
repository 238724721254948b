package sample

import (
	"fmt"

	"dorsal/internal/base/text"
)

type stimulus struct {
	kind string
	make func(*generator) Picture
}

func stimuli() []stimulus {
	return []stimulus{
		{"colour", oddColour},
		{"orientation", oddOrientation},
		{"size", oddSize},
		{"shape", oddShape},
		{"flaw", flawedWeave},
		{"kanizsa", kanizsa},
		{"text", captionedScene},
	}
}

// PopoutKinds returns the kinds that [Popout] knows.
func PopoutKinds() []string {
	var kinds []string
	for _, s := range stimuli() {
		kinds = append(kinds, s.kind)
	}
	return kinds
}

// Popout returns a picture in which one thing, the target, stands out to a human eye.
func Popout(kind string, seed uint64) (Picture, error) {
	for _, s := range stimuli() {
		if s.kind == kind {
			return s.make(newGenerator(seed)), nil
		}
	}
	return Picture{}, fmt.Errorf("no pop-out stimulus is called %q: the kinds are %s", kind,
		text.List(PopoutKinds(), "and"))
}

// blank returns a picture of one colour, with no noise or shading.
func blank(c rgb) Picture {
	p := Picture{camera: camera{light: grey(1)}}
	p.fill(plain(c))
	return p
}

// oddOneOut scatters copies of one thing over a grid, and one other thing away from its rim.
func oddOneOut(rng *generator, background rgb, usual, odd part) Picture {
	const pitch, jitter = 70, 7
	const columns, rows = width / pitch, height / pitch
	p := blank(background)
	oddColumn, oddRow := 1+rng.below(columns-2), 1+rng.below(rows-2)
	for row := range rows {
		for column := range columns {
			at := upright(float32((2*column+1)*width/(2*columns)), float32((2*row+1)*height/(2*rows)), 1).
				moved(point{rng.between(-jitter, jitter), rng.between(-jitter, jitter)})
			thing := usual
			if column == oddColumn && row == oddRow {
				thing = odd
				p.mark(at, odd.shape)
			}
			p.add(at, thing.shape, thing.paint)
		}
	}
	return p
}

// oddColour pairs colours with equal r + g + b, so that intensity cannot tell them apart.
func oddColour(rng *generator) Picture {
	pair := pick(rng, [2]uint32{0x30c030, 0xd02828}, [2]uint32{0x2858e0, 0xb8a008})
	i := rng.below(2)
	dot := disc(0, 0, 14)
	return oddOneOut(rng, grey(0.1), part{dot, plain(hex(pair[i]))}, part{dot, plain(hex(pair[1-i]))})
}

// inked is oddOneOut for dark shapes on a light ground.
func inked(rng *generator, usual, odd shape) Picture {
	ink := plain(grey(0.1))
	return oddOneOut(rng, grey(0.94), part{usual, ink}, part{odd, ink})
}

func oddOrientation(rng *generator) Picture {
	end := pick(rng, point{1, 0}, point{0, 1}, point{1, 1}, point{1, -1}).unit().times(17)
	bar := func(end point) shape { return stroke(end.times(-1), end, 3.5) }
	return inked(rng, bar(end), bar(point{-end.y, end.x}))
}

func oddSize(rng *generator) Picture { return inked(rng, disc(0, 0, 9), disc(0, 0, 21)) }

// oddShape pairs a disc and a cross of nearly equal area.
func oddShape(rng *generator) Picture {
	shapes := [2]shape{disc(0, 0, 12), box(-17, -3.7, 17, 3.7, 0).and(box(-3.7, -17, 3.7, 17, 0))}
	i := rng.below(2)
	return inked(rng, shapes[i], shapes[1-i])
}

// somewhere returns a place at least margin from every edge.
func somewhere(rng *generator, margin float32) pose {
	return upright(rng.between(margin, width-margin), rng.between(margin, height-margin), 1)
}

// flawedWeave is a cloth in which a patch has lost its cross threads.
func flawedWeave(rng *generator) Picture {
	pitch := float32(8 + 2*rng.below(3))
	cloth := rng.colour(0xc8b898, 0x9fb0c4, 0xc4c4c4)
	thread := func(v float32) float32 { return clamp(fold(v, pitch) - 0.7) }
	at := somewhere(rng, 70)
	patch := ellipse(0, 0, rng.between(18, 28), rng.between(14, 22))
	p := Picture{camera: camera{light: grey(1), noise: 0.015, seed: rng.next()}}
	p.fill(func(q point) rgb {
		across := larger(thread(q.y), coverage(patch.distance(q.minus(at.origin)), 0.5))
		return cloth.times(mix(0.45, 1, thread(q.x)*across))
	})
	p.mark(at, patch)
	return p
}

// kanizsa is a field of notched discs, four of which face each other so that
// a square seems to lie on them. The target is that square, with its discs.
func kanizsa(rng *generator) Picture {
	const pitch, radius = 68, 20
	const columns, rows = width / pitch, height / pitch
	notched := disc(0, 0, radius).without(box(0, 0, 2*radius, 2*radius, 0))
	inwards := [2][2]point{{{1, 0}, {0, 1}}, {{0, -1}, {-1, 0}}}
	place := func(column, row int) pose {
		return upright(float32((width+(2*column+1-columns)*pitch)/2), float32((height+(2*row+1-rows)*pitch)/2), 1)
	}
	p := blank(grey(1))
	left, top := 1+rng.below(columns-3), 1+rng.below(rows-3)
	for row := range rows {
		for column := range columns {
			// The other discs are turned off the grid's axes, so that they frame no second square.
			direction := point{pick[float32](rng, -1, 1), pick[float32](rng, -1, 1) * rng.between(0.5, 2)}
			if x, y := column-left, row-top; 0 <= min(x, y) && max(x, y) <= 1 {
				direction = inwards[y][x]
			}
			p.add(place(column, row).facing(direction), notched, plain(grey(0)))
		}
	}
	p.mark(place(left, top), box(-radius, -radius, pitch+radius, pitch+radius, radius))
	return p
}

// captionedScene is a word over a landscape. The target is the word's box.
func captionedScene(rng *generator) Picture {
	p := landscape(rng)
	at := somewhere(rng, 80)
	word := lettering(pick(rng, "FOR SALE", "WELCOME", "SUMMER", "NO ENTRY", "DAY TRIP"), 0, 0, 18)
	p.addSoft(at.moved(point{1.5, 1.5}), word, plain(grey(0)), 1.3, 0.7)
	p.add(at, word, plain(grey(1)))
	p.mark(at, box(word.lo.x, word.lo.y, word.hi.x, word.hi.y, 0))
	return p
}
