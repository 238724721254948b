// Package maskfile reads labels that are pictures: masks, and maps of fixations.
package maskfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

const (
	white = 0xffff
	half  = white / 2 // above it are the 8-bit levels above 127
)

// ErrPhoto is the cause of a refusal to read a picture that has the texture of a photo.
var ErrPhoto = errors.New("looks like a photo, not a mask; " +
	"say which files are which with --images and --labels, or give --layout fixations")

// A Mask is the values of a mask image, upright by the image's own tag.
// What its numbers stand for is left open, since one file seldom tells.
type Mask struct {
	Size    image.Point
	Layers  []Layer // in order of appearance
	Deep    bool    // its numbers have more than 8 bits
	Indexed bool    // its numbers are those of a palette
	Fenced  bool    // white only outlines other values, as in a Pascal VOC mask that has lost its palette
	Blurred bool    // it is mostly shades of grey, like a map
	Warning string  // what had to be assumed
}

// A Layer is the pixels of one number or colour.
type Layer struct {
	Value  string // such as "2" or "#ff0000"; empty if it is a range of shades
	Mask   ops.Mask
	Ground bool // it is 0, or the like
	Plain  bool // it is white, or the like, which need be no class
}

// Options say what the user knows of a mask.
type Options struct {
	Exact      bool // every value is meant, and none only softens an edge
	Dark       bool // the target is dark on light
	KeepGround bool // the ground's layer is wanted with its pixels
}

// Read reads a picture or a .npy file as a mask.
func Read(path string, opts Options) (Mask, error) {
	pic, header, err := readPicture(path)
	if err != nil {
		return Mask{}, err
	}
	exact := opts.Exact && !pic.lossy
	soft := pic.lossy || !exact && pic.isSoft()
	var mask Mask
	switch {
	case opts.Dark:
		mask = pic.byDarkness(soft)
	case !soft && pic.isIndexed(path):
		mask = pic.byIndex()
	case pic.isCutOut(soft):
		mask = pic.byOpacity()
	case pic.isGrey():
		mask = pic.byLevel(soft, exact)
	default:
		mask = pic.byColour(soft)
	}
	mask.Size = header.Size()
	mask.Deep = pic.step == 1
	for i := range mask.Layers {
		layer := &mask.Layers[i]
		if layer.Ground && !opts.KeepGround {
			layer.Mask.Runs = nil
		}
		layer.Mask = region.Turn(layer.Mask, header.Orientation)
	}
	return mask, nil
}

// LooksLikeMask reports whether a picture that nothing names as a mask is one: flat areas
// on black or white. That is stricter than what [Read] accepts.
func LooksLikeMask(path string) bool {
	pic, _, err := readPicture(path)
	if err != nil {
		return false
	}
	extreme := 0
	for _, p := range pic.patches {
		if p.level() == 0 || p.isWhite() {
			extreme += p.area
		}
	}
	if !pic.isSoft() {
		return extreme > 0
	}
	return 10*extreme > 9*pic.size.X*pic.size.Y && !pic.isMostlyBlur() && pic.peak(shade.level) == white
}

func readPicture(path string) (*picture, imagefile.Header, error) {
	src, header, err := readSource(path)
	if err != nil {
		return nil, header, err
	}
	pic, ok := cut(src)
	if !ok {
		return nil, header, fmt.Errorf("%s: %w", path, ErrPhoto)
	}
	return pic, header, nil
}

// layers gathers the pixels of the shades for which describe gives equal values and roles.
func (pic *picture) layers(describe func(shade) Layer) []Layer {
	type key struct {
		value  string
		ground bool
	}
	var layers []Layer
	layerOf := make([]int, len(pic.patches))
	known := map[key]int{}
	for i, p := range pic.patches {
		layer := describe(p.shade)
		k := key{layer.Value, layer.Ground}
		if _, seen := known[k]; !seen {
			known[k] = len(layers)
			layer.Mask = ops.Mask{W: pic.size.X, H: pic.size.Y}
			layers = append(layers, layer)
		}
		layerOf[i] = known[k]
	}
	for i, r := range pic.runs {
		mask := &layers[layerOf[pic.patchOf[i]]].Mask
		mask.Runs = ops.Extend(mask.Runs, r)
	}
	return layers
}

// above returns a mask whose target is the shades that measure more than floor.
func (pic *picture) above(measure func(shade) int, floor int) Mask {
	return Mask{Layers: pic.layers(func(s shade) Layer { return Layer{Ground: measure(s) <= floor} })}
}

func (pic *picture) commonest() patch {
	return slices.MaxFunc(pic.patches, func(a, b patch) int { return cmp.Compare(a.area, b.area) })
}

func (pic *picture) peak(measure func(shade) int) (peak int) {
	for _, p := range pic.patches {
		peak = max(peak, measure(p.shade))
	}
	return peak
}

// isCutOut reports whether only transparency tells the target: it is black, or it shows the photo.
func (pic *picture) isCutOut(soft bool) bool {
	transparent := pic.has(func(p patch) bool { return p.A == 0 })
	return transparent && (pic.peak(shade.level) == 0 || soft && !pic.isGrey())
}

func (pic *picture) byOpacity() Mask { return pic.above(shade.opacity, pic.peak(shade.opacity)/2) }
