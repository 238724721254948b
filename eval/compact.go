package eval

import (
	"dorsal/eval/stream"
	"dorsal/ops"
)

// A Compactor makes a loop's results small, so that a loop over photos
// stays flat in memory, and counts what they still hold.
type Compactor struct {
	bytes, limit int64
	counted      map[*ops.Image]bool
}

// A Compactable value holds pixels or other bulk.
type Compactable interface {
	Value
	// Compact returns an equal value whose photos have passed
	// through [Compactor.Photo], and counts the rest with [Compactor.Count].
	Compact(*Compactor) Value
}

func newCompactor(limit int64) *Compactor {
	return &Compactor{limit: limit, counted: map[*ops.Image]bool{}}
}

// Count adds bytes that a result holds.
func (c *Compactor) Count(bytes int64) { c.bytes += bytes }

// Photo lets go of an image that can be read again, and counts one that cannot.
func (c *Compactor) Photo(photo stream.Photo) stream.Photo {
	photo = photo.Released()
	if photo.HeldBytes() == 0 {
		return photo
	}
	im, _ := photo.Load() // it is in memory
	if !c.counted[im] {
		c.counted[im] = true
		c.Count(photo.HeldBytes())
	}
	return photo
}

// Value returns what to keep of a result. Past the limit it stops, and its result is of no use.
func (c *Compactor) Value(v Value) Value {
	const valueBytes = 32
	c.Count(valueBytes)
	switch v := v.(type) {
	case Compactable:
		return v.Compact(c)
	case String:
		c.Count(int64(len(v)))
	case List:
		kept := make(List, len(v))
		for i := 0; i < len(v) && c.bytes <= c.limit; i++ {
			kept[i] = c.Value(v[i])
		}
		return kept
	}
	return v
}

// Compact implements [Compactable].
func (m Map) Compact(c *Compactor) Value {
	c.Count(4 * int64(len(m.Value().Pix)))
	return m
}

// Compact implements [Compactable].
func (im Image) Compact(c *Compactor) Value { return Image{c.Photo(im.Photo)} }
