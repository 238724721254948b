package sample

// dice make a picture's random choices. They are our own so that no release of Go can change a picture.
type dice struct{ state uint64 }

func newDice(seed uint64) *dice { return &dice{scramble(seed)} }

// next returns a fresh seed.
func (d *dice) next() uint64 {
	d.state++
	return scramble(d.state)
}

// below returns a whole number from 0 to n, the end excluded.
func (d *dice) below(n int) int { return int(d.next() % uint64(n)) }

func (d *dice) between(lo, hi float32) float32 { return mix(lo, hi, chance(d.next())) }

// oneIn is true once in n times.
func (d *dice) oneIn(n int) bool { return d.below(n) == 0 }

// colour picks one of the colours written 0xRRGGBB, and varies it a little.
func (d *dice) colour(choices ...uint32) rgb {
	tint := rgb{d.between(0.98, 1.02), d.between(0.98, 1.02), d.between(0.98, 1.02)}
	return hex(pick(d, choices...)).filtered(tint).times(d.between(0.92, 1.02))
}

func pick[T any](d *dice, choices ...T) T { return choices[d.below(len(choices))] }

// scramble turns consecutive numbers into unrelated ones, by the SplitMix64 function.
func scramble(n uint64) uint64 {
	n = (n + 1) * 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

// chance turns a seed into a number from 0 to 1.
func chance(seed uint64) float32 { return float32(float32(int32(scramble(seed)>>40)) / (1 << 24)) }
