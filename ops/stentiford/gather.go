package stentiford

import "math/bits"

// A tine is one of the m offsets of each lane's fork, with the colour that the lane's pixel has there.
type tine struct {
	offsets [lanes]offset
	colours [lanes]colour
}

// A matcher returns a bit for each lane whose centre and tines match those of a trial's window.
type matcher func(centres *[lanes]colour, tines []tine, centre colour, pix []colour, stride, slack int) uint64

// gather is the method that serves any options: each lane reads the trial's window where its own fork points.
type gather struct {
	m, slack int
	match    matcher
	tines    []tine // m for each group
}

func (r gather) records(*batch) []byte { return nil }
func (r gather) newRunner() runner     { return &r }
func (r *gather) reserve(groups int)   { r.tines = resize(r.tines, groups*r.m) }
func (r *gather) load(*group)          {}

func (r *gather) start(g *group, fork []offset) { r.give(g, 1<<lanes-1, fork) }

func (r *gather) run(g *group, b *batch, trials []uint16) {
	tines := r.tines[g.number*r.m:][:r.m]
	for _, j := range trials {
		matched := r.match(&g.centres, tines, b.centres[j], b.windows[j].pix, b.windows[j].stride, r.slack)
		if matched != 0 {
			r.give(g, matched, b.forks[int(j)*r.m:][:r.m])
		}
		for ; matched != 0; matched &= matched - 1 {
			g.matches[lowest(matched)]++
		}
	}
}

// give hands the fork to a set of lanes.
func (r *gather) give(g *group, set uint64, fork []offset) {
	for i, o := range fork {
		tine, pix := &r.tines[g.number*r.m+i], g.patch.pix[int(o.y)*g.patch.stride+int(o.x):]
		for rest := set; rest != 0; rest &= rest - 1 {
			l := lowest(rest)
			tine.offsets[l], tine.colours[l] = o, pix[g.corners[l]]
		}
	}
}

// lowest returns the first lane of a set.
func lowest(set uint64) int { return bits.TrailingZeros64(set) & (lanes - 1) }

// matchGo is the matcher in plain Go.
func matchGo(centres *[lanes]colour, tines []tine, centre colour, pix []colour, stride, slack int) (alive uint64) {
	margin, there := guards+uint64(slack)*fields, window{pix, stride}
	for _, c := range centres {
		alive = alive>>1 | alike(c, centre, margin)<<(lanes-1)
	}
	for i := 0; i < len(tines) && alive != 0; i++ {
		tine, rest := &tines[i], alive
		for alive = 0; rest != 0; rest &= rest - 1 {
			l := lowest(rest)
			alive |= rest & -rest & -alike(tine.colours[l], there.at(tine.offsets[l]), margin)
		}
	}
	return alive
}

// Plain Go compares all the channels at once, each in a 16-bit field of one word.
const (
	fields = 1 | 1<<16 | 1<<32
	guards = fields << 15
)

func spread(c colour) uint64 { return (uint64(c) | uint64(c)<<24) & (255 * fields) }

// alike returns 1 if the colours match, and else 0. Each field of margin holds the
// slack under a guard bit, which a greater difference borrows.
func alike(a, b colour, margin uint64) uint64 {
	d := spread(a) - spread(b)
	borrowed := guards &^ ((margin + d) & (margin - d))
	return (borrowed - 1) >> 63
}
