package sample

// Scene returns shelves of groceries, on which the target is the one red can.
// Other things are as red, and other cans bear the same stripes, so it takes
// both colour and form to find it.
func Scene(seed uint64) Picture { return shelvesOf(seed, nil) }

// OneRedScene returns the same shelves as [Scene], with every other thing recoloured so that only the can is red.
// That is the paper's kind of scene, in which colour alone gives the target away.
func OneRedScene(seed uint64) Picture { return shelvesOf(seed, rgb.withGreen) }

func shelvesOf(seed uint64, recolour func(rgb) rgb) Picture {
	r := newRoom(seed)
	r.recolour = recolour
	shelves := r.shelves()
	chosen := r.below(len(shelves))
	for i, y := range shelves {
		r.shelf(y)
		r.stock(y, i == chosen)
	}
	return r.Picture
}

// A room is a scene being laid out.
type room struct {
	Picture
	*generator
	zoom   float32 // pixels to a unit of the goods' drawings
	side   float32 // where the light comes from: -1 is the left, 1 the right
	timber rgb

	recolour func(rgb) rgb // applies to all goods but the target; nil for none
}

// newRoom returns a bare wall in some light.
func newRoom(seed uint64) *room {
	r := &room{generator: newGenerator(seed)}
	r.zoom = r.between(0.85, 1.12)
	r.side = pick[float32](r.generator, -1, 1) * r.between(0.5, 1)
	r.timber = r.colour(0xc49a66, 0xa87848, 0x7d5a3c, 0xd9c4a0, 0xdedad2)
	warmth := r.between(-0.05, 0.09)
	r.camera = camera{
		light:   rgb{1 + warmth, 1, 1 - warmth}.times(r.between(0.88, 1.08)),
		lamp:    point{mix(width/2, width, 0.7*r.side), r.between(0, height/2)},
		falloff: r.between(0.2, 0.42),
		noise:   r.between(0.015, 0.04),
		seed:    r.next(),
	}
	wall := r.colour(0xe4dccb, 0xc9d6d2, 0xb9c7d6, 0xd8c9a8, 0xaab8a0, 0xdcdcdc)
	size := pick(r.generator, point{44, 44}, point{84, 38}, point{58, 2 * height}, point{26, 2 * height})
	r.fill(tiles(wall, wall.times(0.8), size.times(r.zoom), r.next()))
	return r
}

// shelves returns the heights at which goods stand, from the top down.
func (r *room) shelves() []float32 {
	gap := float32(r.zoom * 142)
	lowest := r.between(height-38, height-22)
	return []float32{lowest - gap - gap, lowest - gap, lowest}
}

// shelf draws a board from wall to wall, and its shadow.
func (r *room) shelf(y float32) {
	at := upright(0, y, 1)
	across := func(y0, y1 float32) shape { return box(-width, y0, 2*width, y1, 0) }
	r.addSoft(at, across(12, 36), plain(grey(0)), 24, 0.36)
	r.add(at, across(-13, 9), gradient(r.timber.times(0.78), r.timber.times(1.08), -13, 9))
	r.add(at, across(9, 22), wood(r.timber.times(0.84), r.next()))
}

// stock fills a shelf from left to right.
func (r *room) stock(y float32, withTarget bool) {
	targetFrom := r.between(16, width-150)
	for x := r.between(-20, 20); x < width; {
		thing := r.clutter()
		isTarget := withTarget && x >= targetFrom
		if isTarget {
			thing = r.stripedCan(r.red())
			withTarget = false
		} else if r.recolour != nil {
			thing = thing.recoloured(r.recolour)
		}
		scale := float32(r.zoom * r.between(0.92, 1.1))
		reach := float32(thing.reach * scale)
		at := upright(x+reach, y+r.between(-4, 2), scale)
		r.stand(at, thing)
		if isTarget {
			r.mark(at, thing.parts[0].shape)
		}
		x += reach + reach + r.between(2, 18)
	}
}

// stand draws a thing and the shadows that it casts on the wall and the shelf.
func (r *room) stand(at pose, thing good) {
	away := float32(-7 * r.side)
	shade := plain(grey(0))
	r.addSoft(at.moved(point{away, -3}), thing.parts[0].shape, shade, 8, 0.22)
	r.addSoft(at.moved(point{away / 3, 0}), box(-thing.reach, -4, thing.reach, 5, 4), shade, 6, 0.4)
	for _, part := range thing.parts {
		r.add(at, part.shape, part.paint)
	}
}
