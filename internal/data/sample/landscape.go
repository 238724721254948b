package sample

// landscape returns wooded hills under clouds, with no target.
func landscape(rng *generator) Picture {
	p := Picture{camera: camera{light: grey(1), lamp: point{width / 2, 0}, falloff: 0.15, noise: 0.015,
		seed: rng.next()}}
	haze := hex(0xb4cbdc)
	p.fill(gradient(rng.colour(0x3f7cc4, 0x5a86b4), haze, 0, height/2))
	for range 9 {
		at := upright(rng.between(0, width), rng.between(20, 150), rng.between(0.6, 1.4))
		p.addSoft(at, ellipse(0, 0, 60, 13), plain(grey(0.95)), 18, 0.5)
	}
	const ridges = 4
	for i := range ridges {
		near := float32(float32(i+1) / ridges)
		green := haze.towards(rng.colour(0x4f7f34, 0x6a8c3a), mix(0.2, 1, near))
		p.addHill(rng, mix(100, 400, near), near, green)
	}
	return p
}

// addHill draws a ridge at about height y, and trees on it whose size is near.
func (p *Picture) addHill(rng *generator, y, near float32, green rgb) {
	const relief = 36
	seed := rng.next()
	crest := func(x float32) float32 {
		return y + mix(-relief, 0, wander(seed, float32(x/130))) + mix(0, 8, wander(^seed, float32(x/27)))
	}
	hill := shape{point{0, y - relief}, point{width, y + 130}, func(q point) float32 { return crest(q.x) - q.y }}
	p.add(upright(0, 0, 1), hill, gradient(green, green.times(0.78), y-relief, y+100))
	for range 9 {
		x := rng.between(0, width)
		at := upright(x, crest(x)+rng.between(4, 16), near*rng.between(0.8, 1.3))
		p.add(at, box(-2, -14, 2, 0, 0), plain(green.towards(hex(0x40301c), 0.7)))
		crown := disc(0, -33, 13).and(disc(-9, -21, 11)).and(disc(9, -22, 11))
		p.add(at, crown, gradient(green.times(0.85), green.times(0.5), -46, -10))
	}
}
