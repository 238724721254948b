package ops

import "slices"

// Range returns the least and the greatest value of m.
func (m Map) Range() (lo, hi float32) { return slices.Min(m.Pix), slices.Max(m.Pix) }
