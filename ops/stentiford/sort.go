package stentiford

import "dorsal/internal/base/lists"

// A sorter brings pixels of like colour together, by a counting sort.
// Their order changes the speed, and never a score.
type sorter struct {
	starts [1 << 14]uint16 // of each key's run
	keys   []uint16
	sorted []point
}

// key is the leading 6 bits of the highest channel, and then 4 of each other one.
func key(c colour) uint16 { return uint16(c>>10&0x3f00 | c>>8&0xf0 | c>>4&0xf) }

// byColour returns the points in the order of their keys. The result lasts until the next call.
func (s *sorter) byColour(points []point, colours window) []point {
	keys, sorted := lists.Resize(&s.keys, len(points)), lists.Resize(&s.sorted, len(points))
	clear(s.starts[:])
	for i, p := range points {
		k := key(colours.pix[int(p.y)*colours.stride+int(p.x)])
		keys[i] = k
		s.starts[k]++
	}
	var total uint16
	for k, count := range &s.starts {
		s.starts[k] = total
		total += count
	}
	for i, k := range keys {
		sorted[s.starts[k]] = points[i]
		s.starts[k]++
	}
	return sorted
}
