package sample

// An rgb is a colour whose parts run from 0 to 1.
type rgb struct{ r, g, b float32 }

func grey(v float32) rgb { return rgb{v, v, v} }

// hex returns the colour written 0xRRGGBB.
func hex(v uint32) rgb {
	return rgb{float32(v >> 16), float32(v >> 8 & 0xff), float32(v & 0xff)}.times(1.0 / 255)
}

func (c rgb) times(k float32) rgb { return c.filtered(rgb{k, k, k}) }

// filtered returns c as it looks in coloured light.
func (c rgb) filtered(light rgb) rgb {
	return rgb{float32(c.r * light.r), float32(c.g * light.g), float32(c.b * light.b)}
}

// towards returns c for t = 0 and d for t = 1.
func (c rgb) towards(d rgb, t float32) rgb {
	return rgb{mix(c.r, d.r, t), mix(c.g, d.g, t), mix(c.b, d.b, t)}
}

// withGreen returns c with nearly as much green as red or blue.
// Reds become yellows, blues become cyans, and purples become greys.
func (c rgb) withGreen() rgb {
	c.g = larger(c.g, float32(0.8*larger(c.r, c.b)))
	return c
}

// A paint gives each point of a shape its colour.
//
// Makers of paints and shapes are marked noinline because the compiler inlines
// nothing into the closure of a function that was itself inlined.
type paint func(point) rgb

func plain(c rgb) paint { return func(point) rgb { return c } }

// gradient runs from one colour at y0 to another at y1.
//
//go:noinline
func gradient(from, to rgb, y0, y1 float32) paint {
	rate := 1 / (y1 - y0)
	return func(p point) rgb { return from.towards(to, clamp((p.y-y0)*rate)) }
}

// with returns the paint with a shape printed on it.
//
//go:noinline
func (under paint) with(s shape, ink rgb) paint {
	lo, hi := s.lo.minus(point{1, 1}), s.hi.plus(point{1, 1})
	return func(p point) rgb {
		if p.y < lo.y || p.y > hi.y || p.x < lo.x || p.x > hi.x {
			return under(p)
		}
		return under(p).towards(ink, coverage(s.distance(p), 1))
	}
}

// wrapped returns the paint wrapped around f, and lit from a side: -1 is the left, 1 the right.
//
//go:noinline
func (flat paint) wrapped(f profile, side, gloss float32) paint {
	return func(p point) rgb {
		radius := f.radius(p.y)
		across := float32(p.x/radius) - float32(0.45*side)
		lit := flat(point{p.x, level(p, radius)}).times(1.02 - float32(0.25*across*across))
		return lit.towards(grey(1), gloss*clamp(1-float32(25*across*across)))
	}
}

// ball returns the paint of a shiny sphere that stands on the origin, lit from above and a side.
//
//go:noinline
func ball(c rgb, radius, side float32) paint {
	brightest := point{0.4 * side, -1.4}.times(radius)
	return func(p point) rgb {
		away := p.minus(brightest).times(1 / radius)
		far := away.dot(away)
		return c.times(1.05-float32(0.24*far)).towards(grey(1), 0.55*clamp(1-float32(14*far)))
	}
}

// wood returns a paint whose grain runs along x.
//
//go:noinline
func wood(c rgb, seed uint64) paint {
	return func(p point) rgb {
		line := uint64(int64(p.y))
		return c.times(mix(0.9, 1.06, wander(seed+line<<16, float32(p.x/70)+float32(line%7)/7)))
	}
}

// tiles returns a wall of rectangles, each of its own shade.
//
//go:noinline
func tiles(c, joint rgb, size point, seed uint64) paint {
	return func(p point) rgb {
		column, row := uint64(int64(p.x/size.x)), uint64(int64(p.y/size.y))
		tile := c.times(mix(0.94, 1.03, chance(seed+row<<16+column)))
		return joint.towards(tile, clamp(0.7*-larger(-fold(p.x, size.x), -fold(p.y, size.y))))
	}
}

// wander is a random curve between 0 and 1 that turns at each whole x.
func wander(seed uint64, x float32) float32 {
	whole := floor(x)
	seed += uint64(int64(whole))
	return mix(chance(seed), chance(seed+1), x-whole)
}
