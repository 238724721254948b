package sample

// A generator makes a picture's random choices. It is our own so that no release of Go can change a picture.
type generator struct{ state uint64 }

func newGenerator(seed uint64) *generator { return &generator{scramble(seed)} }

// next returns a fresh seed.
func (rng *generator) next() uint64 {
	rng.state++
	return scramble(rng.state)
}

// below returns a whole number from 0 to n, the end excluded.
func (rng *generator) below(n int) int { return int(rng.next() % uint64(n)) }

func (rng *generator) between(lo, hi float32) float32 { return mix(lo, hi, chance(rng.next())) }

// oneIn is true once in n times.
func (rng *generator) oneIn(n int) bool { return rng.below(n) == 0 }

// colour picks one of the colours written 0xRRGGBB, and varies it a little.
func (rng *generator) colour(choices ...uint32) rgb {
	tint := rgb{rng.between(0.98, 1.02), rng.between(0.98, 1.02), rng.between(0.98, 1.02)}
	return hex(pick(rng, choices...)).filtered(tint).times(rng.between(0.92, 1.02))
}

func pick[T any](rng *generator, choices ...T) T { return choices[rng.below(len(choices))] }

// scramble turns consecutive numbers into unrelated ones, by the SplitMix64 function.
func scramble(n uint64) uint64 {
	n = (n + 1) * 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

// chance turns a seed into a number from 0 to 1.
func chance(seed uint64) float32 { return float32(float32(int32(scramble(seed)>>40)) / (1 << 24)) }
