package lang

import (
	"slices"
	"sync"
)

// A Band is a map that every image has.
type Band struct {
	Name, Summary string
	Phrase        string // what sentences call it
	Signed        bool   // it can be below zero
}

// Bands returns the paper's ten bands, and then ours.
func Bands() []Band {
	return []Band{
		{Name: "I_r", Phrase: "red", Summary: "Red, in 0..1."},
		{Name: "I_g", Phrase: "green", Summary: "Green, in 0..1."},
		{Name: "I_b", Phrase: "blue", Summary: "Blue, in 0..1."},
		{Name: "I_c", Phrase: "cyan", Summary: "Cyan: (v − r)/v, where v = max(r, g, b)."},
		{Name: "I_m", Phrase: "magenta", Summary: "Magenta: (v − g)/v."},
		{Name: "I_y", Phrase: "yellow", Summary: "Yellow: (v − b)/v."},
		{Name: "I_k", Phrase: "darkness", Summary: "Black: 1 − v."},
		{Name: "I_h", Phrase: "hue", Summary: "Hexcone hue in 0..1; 0 for grey."},
		{Name: "I_s", Phrase: "saturation", Summary: "Saturation: (v − min(r, g, b))/v."},
		{Name: "I_v", Phrase: "lightness", Summary: "Value: v = max(r, g, b)."},
		{Name: "I_int", Phrase: "brightness", Summary: "Intensity: (r + g + b)/3."},
		{Name: "I_rg", Phrase: "redness", Summary: "Red against green: (r − g)/max(v, 0.1).", Signed: true},
		{Name: "I_by", Phrase: "blueness", Summary: "Blue against yellow: (b − min(r, g))/max(v, 0.1).", Signed: true},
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
