package sample

// A good is something that stands on a shelf, drawn standing on the origin.
type good struct {
	reach float32 // half its width
	parts []part  // its body, then what is drawn over that
}

type part struct {
	shape shape
	paint paint
}

// recoloured returns the good with a change to each of its colours.
func (g good) recoloured(change func(rgb) rgb) good {
	parts := make([]part, len(g.parts))
	for i, old := range g.parts {
		parts[i] = part{old.shape, func(p point) rgb { return change(old.paint(p)) }}
	}
	return good{g.reach, parts}
}

// clutter returns anything but a red can.
func (r *room) clutter() good {
	if r.oneIn(4) {
		return pick(r.generator, r.stripedCan, r.stripedCan, r.tin)(r.notRed())
	}
	colour := r.notRed()
	if r.oneIn(3) {
		colour = r.red()
	}
	return pick(r.generator, r.bottle, r.bottle, r.carton, r.carton, r.books, r.jar, r.mug, r.fruit)(colour)
}

func (r *room) red() rgb { return r.colour(0xd01c24, 0xc81828, 0xd8241e) }

func (r *room) notRed() rgb {
	return r.colour(0x1f55b0, 0x2f8fc8, 0x1f8a48, 0x7ab030, 0xe8b820, 0xe88420, 0x70408f, 0x34383e, 0x1a8c8c)
}

func (r *room) paper() rgb { return r.colour(0xf6f2e8, 0xf4f4f4, 0xf2e6c4) }
func (r *room) steel() rgb { return r.colour(0xc4c8cc) }

// band returns a level stripe that goes right round a good.
func band(y0, y1 float32) shape { return box(-100, y0, 100, y1, 0) }

// turned returns a round good with a pattern wrapped around it, and a top of another colour.
func (r *room) turned(f profile, pattern paint, gloss float32, top rgb) good {
	body := f.shape()
	rim := f[0]
	lid := ellipse(0, rim.y, rim.x, sag*rim.x)
	return good{body.hi.x, []part{
		{body, pattern.wrapped(f, r.side, gloss)},
		{lid, plain(top.times(0.72)).with(lid.outline(1), top)},
	}}
}

func (r *room) stripedCan(c rgb) good {
	steel := r.steel()
	white := r.paper()
	pattern := plain(c).
		with(stroke(point{-20, -22}, point{20, -54}, 3), white).
		with(stroke(point{-20, -7}, point{20, -39}, 3), white).
		with(band(-70, -60), steel).with(band(-2.5, 5), steel)
	return r.turned(profile{{15, -63}, {18, -57}, {18, -4}, {16, 0}}, pattern, 0.3, steel)
}

func (r *room) tin(c rgb) good {
	steel := r.steel()
	tall := r.between(40, 58)
	pattern := plain(c).
		with(ellipse(0, -tall/2, 15, 10), r.paper()).
		with(lettering(pick(r.generator, "PEA", "SOY", "COD"), 0, -tall/2, 9), c.times(0.5)).
		with(band(-70, 3-tall), steel).with(band(-3, 5), steel)
	return r.turned(profile{{20, -tall}, {20, 0}}, pattern, 0.2, steel)
}

func (r *room) bottle(c rgb) good {
	tall, wide := r.between(84, 108), r.between(14, 18)
	shoulder := float32(tall * r.between(-0.62, -0.5))
	lid := r.colour(0xf0f0f0, 0xd0b050, 0x303030)
	pattern := plain(c.times(0.9)).
		with(band(shoulder+12, -13), r.paper()).
		with(disc(0, float32(shoulder/2), 6), r.notRed()).
		with(band(-120, 9-tall), lid)
	f := profile{{6, -tall}, {6, shoulder - 24}, {8, shoulder - 16}, {wide - 2, shoulder - 5}, {wide, shoulder + 2},
		{wide, -3}, {wide - 1, 0}}
	return r.turned(f, pattern, 0.4, lid)
}

func (r *room) jar(c rgb) good {
	tall := r.between(44, 60)
	lid := r.colour(0xd0b050, 0xe8e8e8, 0x303030)
	pattern := plain(c.times(0.8)).
		with(box(-16, -29, 16, -11, 3), r.paper()).
		with(lettering(pick(r.generator, "JAM", "DIP", "MIX"), 0, -20, 9), grey(0.2)).
		with(band(-70, 8-tall), lid)
	return r.turned(profile{{18, -tall}, {18, 11 - tall}, {22, 17 - tall}, {22, -5}, {19, 0}}, pattern, 0.35, lid)
}

func (r *room) mug(c rgb) good {
	f := profile{{19, -40}, {19, -8}, {15, 0}}
	mug := r.turned(f, plain(c), 0.3, r.paper())
	x := pick[float32](r.generator, -1, 1)
	handle := ellipse(float32(19*x), -21, 10, 11).outline(2.4).without(f.shape())
	return good{31, append(mug.parts, part{handle, plain(c.times(0.8))})}
}

func (r *room) carton(c rgb) good {
	half := r.between(23, 32)
	tall := r.between(66, 102)
	paper := r.paper()
	middle := float32(tall * -0.36)
	front := gradient(c, c.times(0.86), -tall, 0)
	if r.oneIn(2) {
		// A sash like the can's stripes keeps a plain search for red diagonals from being the best.
		front = front.with(stroke(point{-half, -6}, point{half, r.between(-48, -36)}, r.between(3, 6)), paper)
	} else {
		front = front.
			with(pick(r.generator, disc(-3, middle, 14), box(6-half, middle-10, half-12, middle+10, 3)), paper).
			with(ellipse(-3, middle, 9, 6), r.colour(0xd8a040, 0x80a840, 0x8a5a30))
	}
	front = front.
		with(lettering(pick(r.generator, "OATS", "RICE", "TEA", "SALT", "BRAN", "CORN"), -3, 17-tall, 12), paper).
		with(box(half-7, -tall-2, half+2, 4, 0), c.times(mix(0.7, 0.85, r.side))).
		with(band(-tall-2, 3-tall), c.towards(grey(1), 0.25))
	return good{half, []part{{box(-half, -tall, half, 2, 1), front}}}
}

func (r *room) books(c rgb) good {
	count := 2 + r.below(3)
	thick := r.between(12, 16)
	reach := float32(thick * float32(count) / 2)
	parts := []part{{box(1-reach, -70, reach-1, 1, 0), plain(grey(0.1))}}
	for x := -reach; len(parts) <= count; x += thick {
		tall := r.between(72, 100)
		gilt := r.colour(0xe0c878, 0xeeeeee)
		spine := plain(c.times(0.85)).
			with(band(7-tall, 9-tall), gilt).with(band(-10, -8), gilt).
			with(box(x+5, 18-tall, x+thick-5, r.between(-50, -26), 1), c.towards(gilt, 0.6))
		parts = append(parts, part{box(x+0.4, -tall, x+thick-0.4, 2, 1.5), spine})
		c = r.notRed().towards(grey(0.35), 0.4)
	}
	return good{reach, parts}
}

// fruit is red if c is mostly red, and otherwise an orange or a green apple.
func (r *room) fruit(c rgb) good {
	if c.r < 3*c.g {
		c = r.colour(0xf08c18, 0x94bc38, 0xe0c030)
	}
	radius := r.between(17, 23)
	top := -radius - radius
	return good{radius + 1, []part{
		{ellipse(0, 2-radius, radius+1, radius), ball(c, radius, r.side)},
		{stroke(point{0, top + 6}, point{2, top - 2}, 1), plain(hex(0x4a3420))},
		{ellipse(7, top+1, 5, 2.2), plain(hex(0x3f7a2c))},
	}}
}
