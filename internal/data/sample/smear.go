package sample

import (
	"slices"

	"dorsal/ops"
)

// Smear returns a stained smear of blood under a microscope, on which the targets are the white cells.
// Platelets have the same violet, and red cells nearly the same size, so it takes both colour and size to tell them.
func Smear(seed uint64) Picture {
	s := &slide{generator: newGenerator(seed)}
	warmth := s.between(-0.03, 0.04)
	s.camera = camera{
		light:   rgb{1 + warmth, 1, 1 - warmth}.times(s.between(0.92, 1.04)),
		lamp:    point{s.between(0, width), s.between(0, height)},
		falloff: s.between(0.1, 0.25),
		noise:   s.between(0.015, 0.035),
		seed:    s.next(),
	}
	s.fill(plain(s.colour(0xf6eee8, 0xf2ecec, 0xf4f0e4)))

	var targets []ops.Mask
	s.scatter(5+s.below(7), 29, func(at pose) {
		s.whiteCell(at)
		targets = append(targets, s.Mask)
	})
	s.Mask = ops.Union(s.Mask.Size(), targets...)
	s.scatter(20, 7, s.platelet)
	s.scatter(130, 16, s.redCell)
	return s.Picture
}

// A slide is a smear being laid out.
type slide struct {
	Picture
	*generator
	taken []circle
}

type circle struct {
	centre point
	radius float32
}

func (c circle) overlaps(d circle) bool { return c.centre.minus(d.centre).length() < c.radius+d.radius }

// scatter draws up to count things, each in a free circle of the given radius within the picture.
func (s *slide) scatter(count int, radius float32, draw func(pose)) {
	for tries := 20 * count; tries > 0 && count > 0; tries-- {
		place := circle{point{s.between(radius, width-radius), s.between(radius, height-radius)}, radius}
		if slices.ContainsFunc(s.taken, place.overlaps) {
			continue
		}
		s.taken = append(s.taken, place)
		draw(upright(place.centre.x, place.centre.y, s.between(0.8, 1.05)).facing(point{s.between(-1, 1), 1}))
		count--
	}
}

// whiteCell draws a pale body around a nucleus of several lobes, and marks the body.
func (s *slide) whiteCell(at pose) {
	body := ellipse(0, 0, 26, s.between(21, 26))
	s.addSoft(at, body, plain(s.colour(0xb9a4d8, 0xb0a8dc, 0xc4a6d6)), 2.5, 1)
	stain := s.colour(0x5f3596, 0x6b3a9c, 0x54348f)
	for range 2 + s.below(3) {
		lobe := disc(s.between(-9, 9), s.between(-8, 8), s.between(7, 11))
		s.addSoft(at, lobe, plain(stain.times(s.between(0.9, 1.15))), 3, 0.92)
	}
	s.mark(at, body)
}

func (s *slide) platelet(at pose) {
	s.addSoft(at, ellipse(0, 0, 6, s.between(3.5, 6)), plain(s.colour(0x7a4fae, 0x9a7cc6, 0x64389a)), 2.5, 0.95)
}

// redCell draws a disc that is paler in the middle. It is larger than its circle, so that some overlap.
func (s *slide) redCell(at pose) {
	s.addSoft(at, ellipse(0, 0, 20, s.between(17, 20)), plain(s.colour(0xdf8f94, 0xe39c9a, 0xd88a98)), 2.5, 0.85)
	s.addSoft(at, disc(s.between(-2, 2), 0, 7), plain(hex(0xf4e4e0)), 12, s.between(0.4, 0.75))
}
