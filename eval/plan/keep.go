package plan

import (
	"image"
	"slices"
	"sort"

	"dorsal/ops"
)

// A pool holds spare buffers, in order of their capacity. Its zero value is ready for use.
type pool [][]float32

// get returns the shortest buffer that will do, unless half of it would be wasted. So photos of many sizes share them.
func (p *pool) get(n int) []float32 {
	const short = 128 // so few that no waste matters
	i := p.place(n)
	if i == len(*p) || cap((*p)[i]) > max(2*n, short) {
		return ops.Aligned(n)
	}
	i = p.place(cap((*p)[i])+1) - 1 // the latest, which may still be in the cache
	pix := (*p)[i]
	*p = slices.Delete(*p, i, i+1)
	return pix[:n]
}

func (p *pool) put(pix []float32) { *p = slices.Insert(*p, p.place(cap(pix)+1), pix) }

// place returns that of the first buffer that can hold n samples.
func (p pool) place(n int) int {
	return sort.Search(len(p), func(i int) bool { return cap(p[i]) >= n })
}

func (p pool) samples() (total int) {
	for _, pix := range p {
		total += cap(pix)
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
	if v.handedOver {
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

func (m *Machine) resampler(r resampling) *ops.Resampler {
	return m.resamplers.get(r, func(r resampling) *ops.Resampler { return ops.NewResampler(r.from, r.to, r.by) })
}

// What a machine may keep from one [Machine.Evaluate] to the next, or from one size of photo to the next.
const (
	maxSpareSamples = 8 << 20
	maxCached       = 16
)

// trim frees what the machine keeps, once that is much, as it will be after maps of many sizes.
func (m *Machine) trim() {
	samples := m.planes.samples()
	for _, w := range m.workers {
		samples += w.spare.samples()
	}
	if samples > maxSpareSamples {
		*m = Machine{Spread: m.Spread}
	}
	if len(m.surrounds)+len(m.competitions)+len(m.resamplers) > maxCached {
		m.surrounds, m.competitions, m.resamplers = nil, nil, nil
	}
}
