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
		{Name: "I_r", Phrase: "red", Summary: "The amount of red, r, from 0 to 1."},
		{Name: "I_g", Phrase: "green", Summary: "The amount of green, g, from 0 to 1."},
		{Name: "I_b", Phrase: "blue", Summary: "The amount of blue, b, from 0 to 1."},
		{Name: "I_c", Phrase: "cyan", Summary: "Cyan, the lack of red: (v − r)/v, where v = max(r, g, b)."},
		{Name: "I_m", Phrase: "magenta", Summary: "Magenta, the lack of green: (v − g)/v, where v = max(r, g, b)."},
		{Name: "I_y", Phrase: "yellow", Summary: "Yellow, the lack of blue: (v − b)/v, where v = max(r, g, b)."},
		{Name: "I_k", Phrase: "darkness", Summary: "Darkness, or black: 1 − max(r, g, b)."},
		{Name: "I_h", Phrase: "hue", Summary: "Hue as in HSV, from 0 at red through green and blue to 1; 0 for grey."},
		{Name: "I_s", Phrase: "saturation", Summary: "Saturation, the purity of the colour: 1 − min(r, g, b)/max(r, " +
			"g, b); 0 for black."},
		{Name: "I_v", Phrase: "lightness", Summary: "Lightness, the value of HSV: max(r, g, b)."},
		{Name: "I_int", Phrase: "brightness", Summary: "Brightness, or intensity: (r + g + b)/3."},
		{Name: "I_rg", Phrase: "redness", Summary: "Red against green: (r − g)/max(r, g, b, 0.1).", Signed: true},
		{Name: "I_by", Phrase: "blueness", Signed: true,
			Summary: "Blue against yellow: (b − min(r, g))/max(r, g, b, 0.1)."},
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
