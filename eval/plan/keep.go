package plan

import (
	"image"

	"dorsal/ops"
)

// A pool holds spare buffers by their length.
type pool map[int][][]float32

func (p pool) get(n int) []float32 {
	spare := p[n]
	if len(spare) == 0 {
		return ops.Aligned(n)
	}
	p[n] = spare[:len(spare)-1]
	return spare[len(spare)-1]
}

func (p pool) put(pix []float32) { p[len(pix)] = append(p[len(pix)], pix) }

func (p pool) samples() (total int) {
	for n, spare := range p {
		total += n * len(spare)
	}
	return total
}

// newMap returns a map whose values are arbitrary.
func (m *Machine) newMap(g Grid) Value {
	w, h := g.Size()
	m.quota.takeMap(w * h)
	return Value{Map: ops.Map{W: w, H: h, Pix: m.planes.get(w * h)}, Grid: g, pooled: true}
}

// Reuse takes back a result of [Machine.Evaluate] that nothing will read again.
func (m *Machine) Reuse(v Value) {
	if v.handedOver && m.planes != nil {
		m.planes.put(v.Pix)
	}
}

// A cache holds what takes long to set up. Its zero value is ready for use.
type cache[K comparable, V any] map[K]*V

func (s *cache[K, V]) get(key K, create func(K) *V) *V {
	if *s == nil {
		*s = cache[K, V]{}
	}
	if (*s)[key] == nil {
		(*s)[key] = create(key)
	}
	return (*s)[key]
}

func sized[V any](create func(w, h int) *V) func(image.Point) *V {
	return func(size image.Point) *V { return create(size.X, size.Y) }
}

type resampling struct {
	from, to image.Point
	by       ops.Scale
}

func (m *Machine) resample(dst, src ops.Map, by ops.Scale) {
	create := func(r resampling) *ops.Resampler { return ops.NewResampler(r.from, r.to, r.by) }
	m.resamplers.get(resampling{src.Size(), dst.Size(), by}, create).Apply(dst, src)
}

// What a machine may keep from one [Machine.Evaluate] to the next.
const (
	maxSpareSamples = 8 << 20
	maxCached       = 16
)

// trim frees all that the machine keeps, once that is much, as it will be after maps of many sizes.
func (m *Machine) trim() {
	samples := m.planes.samples()
	for _, w := range m.workers {
		samples += w.spare.samples()
	}
	if samples > maxSpareSamples || len(m.surrounds)+len(m.competitions)+len(m.resamplers) > maxCached {
		*m = Machine{Spread: m.Spread}
	}
}
