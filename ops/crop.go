package ops

import (
	"image"

	"dorsal/internal/base/kernel"
)

// Paste copies a box of src to m, with its top left corner at a point.
func (m Map) Paste(at image.Point, src Map, box image.Rectangle) {
	for y := range box.Dy() {
		copy(m.Row(at.Y + y)[at.X:], src.Row(box.Min.Y + y)[box.Min.X:box.Max.X])
	}
}

// Raise is [Map.Paste] that keeps the greater of each two values.
func (m Map) Raise(at image.Point, src Map, box image.Rectangle) {
	for y := range box.Dy() {
		row := m.Row(at.Y + y)[at.X:][:box.Dx()]
		kernel.Max(row, row, src.Row(box.Min.Y + y)[box.Min.X:box.Max.X])
	}
}

// Crop returns a copy of a box of the map.
func (m Map) Crop(box image.Rectangle) Map {
	out := NewMap(box.Dx(), box.Dy())
	out.Paste(image.Point{}, m, box)
	return out
}
