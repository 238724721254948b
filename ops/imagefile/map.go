package imagefile

import (
	"fmt"
	"math"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/ops"
)

// ReadMap returns the exact values of a .npy file of rows by columns, or of one channel of signed,
// floating-point or wide samples. Of any other picture it returns (r + g + b)/3 in 0..1.
func ReadMap(path string) (ops.Map, error) {
	stored, header, err := ReadStored(path)
	if err != nil {
		return ops.Map{}, err
	}
	s, ok := stored.(*Samples)
	if ok && s.Channels == 1 && (IsNPY(path) || s.kind != unsigned || !s.hasRange()) {
		values := planesOf(s, header.Orientation, func(v float64) float32 { return float32(v) })
		m := ops.Map{W: header.Size().X, H: header.Size().Y, Pix: values[0]}
		if err := checkFinite(m); err != nil {
			return ops.Map{}, fileio.Error(path, err)
		}
		return m, nil
	}
	im := convert(stored, header)
	m := ops.NewMap(im.W, im.H)
	for i := range m.Pix {
		m.Pix[i] = float32(int(im.R[i])+int(im.G[i])+int(im.B[i])) / (3 * 0xffff)
	}
	return m, nil
}

func checkFinite(m ops.Map) error {
	i := slices.IndexFunc(m.Pix, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
	if i < 0 {
		return nil
	}
	return fmt.Errorf("row %d, column %d holds %v; a map's values must be finite as float32", i/m.W, i%m.W, m.Pix[i])
}
