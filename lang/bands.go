package lang

import (
	"slices"
	"sync"
)

// A Band is a map that every image has.
type Band struct {
	Name, Summary string
	Signed        bool // it can be below zero
}

// Bands returns the paper's ten bands, and then ours.
func Bands() []Band {
	return []Band{
		{Name: "I_r", Summary: "Red, in 0..1."},
		{Name: "I_g", Summary: "Green, in 0..1."},
		{Name: "I_b", Summary: "Blue, in 0..1."},
		{Name: "I_c", Summary: "Cyan: (v − r)/v, where v = max(r, g, b)."},
		{Name: "I_m", Summary: "Magenta: (v − g)/v."},
		{Name: "I_y", Summary: "Yellow: (v − b)/v."},
		{Name: "I_k", Summary: "Black: 1 − v."},
		{Name: "I_h", Summary: "Hexcone hue in 0..1; 0 for grey."},
		{Name: "I_s", Summary: "Saturation: (v − min(r, g, b))/v."},
		{Name: "I_v", Summary: "Value: v = max(r, g, b)."},
		{Name: "I_int", Summary: "Intensity: (r + g + b)/3."},
		{Name: "I_rg", Summary: "Red against green: (r − g)/max(v, 0.1).", Signed: true},
		{Name: "I_by", Summary: "Blue against yellow: (b − min(r, g))/max(v, 0.1).", Signed: true},
	}
}

var bandNames = sync.OnceValue(func() (names []string) {
	for _, b := range Bands() {
		names = append(names, b.Name)
	}
	return slices.Clip(names)
})

// IsBand reports whether name is one of [Bands].
func IsBand(name string) bool { return slices.Contains(bandNames(), name) }

// FindBand returns the band of that name, and whether there is one.
func FindBand(name string) (Band, bool) {
	i := slices.Index(bandNames(), name)
	if i < 0 {
		return Band{}, false
	}
	return Bands()[i], true
}
