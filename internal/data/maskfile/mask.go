// Package maskfile reads labels that are pictures: masks, and maps of fixations.
package maskfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

const (
	white       = 0xffff
	half        = white / 2 // above it are the 8-bit levels above 127
	borderIndex = 255       // Pascal VOC's outline around each object
)

// ErrPhoto is the cause of a refusal to read a picture that has the texture of a photo.
var ErrPhoto = errors.New("looks like a photo, not a mask; " +
	"say which files are which with --images and --labels, or give --layout fixations")

// A Mask is the targets of a mask image, upright by the image's own tag.
type Mask struct {
	Size    image.Point
	Layers  []Layer
	Warning string // what had to be assumed
}

// A Layer is the pixels of one number or colour.
type Layer struct {
	Value string // such as "2" or "#ff0000"; empty if it is a range of shades
	Mask  ops.Mask
	Plain bool // the value only tells target from background, and is no class
	Dim   bool // too dark to be target, unless it is asked for
}

// Read reads a picture or a .npy file as a mask.
func Read(path string) (Mask, error) {
	src, header, err := readPixels(path)
	if err != nil {
		return Mask{}, err
	}
	pic, ok := cut(src)
	if !ok {
		return Mask{}, fmt.Errorf("%s: %w", path, ErrPhoto)
	}
	var mask Mask
	switch soft := header.Lossy || pic.isSoft(); {
	case !soft && pic.isIndexed(src, path):
		mask = pic.byIndex()
	case pic.isCutOut(soft):
		mask = pic.byOpacity()
	case !pic.has(func(p patch) bool { return !p.isGrey() }):
		mask = pic.byLevel(levelStep(src.ColorModel()), soft, header.Lossy)
	default:
		mask = pic.byColour(soft)
	}
	mask.Size = header.Size()
	for i := range mask.Layers {
		mask.Layers[i].Mask = region.Turn(mask.Layers[i].Mask, header.Orientation)
	}
	return mask, nil
}

// readPixels gives an array of whole numbers as those levels, and any other as shades from 0 to 1.
func readPixels(path string) (image.Image, imagefile.Header, error) {
	if !imagefile.IsNPY(path) {
		return imagefile.ReadStored(path)
	}
	m, err := imagefile.ReadMap(path)
	scale := float32(1)
	if slices.ContainsFunc(m.Pix, func(v float32) bool { return float64(v) != math.Floor(float64(v)) }) {
		scale = white
	}
	grey := image.NewGray16(image.Rect(0, 0, m.W, m.H))
	for i, v := range m.Pix {
		level := uint16(min(max(v*scale, 0), white))
		grey.Pix[2*i], grey.Pix[2*i+1] = byte(level>>8), byte(level)
	}
	return grey, imagefile.Header{Stored: grey.Rect.Max, Orientation: imagefile.Upright}, err
}

// levelStep returns the 16-bit value of a file's level 1.
func levelStep(model color.Model) int {
	if model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		return 1
	}
	return 257
}

// layers gathers the pixels of the shades that value accepts, by the name that it gives them.
func (pic *picture) layers(value func(shade) (string, bool)) []Layer {
	var layers []Layer
	layerOf, named := make([]int, len(pic.patches)), map[string]int{}
	for i, p := range pic.patches {
		name, target := value(p.shade)
		if _, seen := named[name]; target && !seen {
			named[name] = len(layers)
			layers = append(layers, Layer{Value: name, Mask: ops.Mask{W: pic.size.X, H: pic.size.Y}})
		}
		if layerOf[i] = -1; target {
			layerOf[i] = named[name]
		}
	}
	for i, r := range pic.runs {
		if l := layerOf[pic.patchOf[i]]; l >= 0 {
			layers[l].Mask.Runs = region.Extend(layers[l].Mask.Runs, r)
		}
	}
	return layers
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

func (s shade) isWhite() bool { return s.isGrey() && s.R == white }

// isIndexed is false for a grey BMP or GIF, which has a palette only because its format must.
func (pic *picture) isIndexed(src image.Image, path string) bool {
	_, paletted := src.(*image.Paletted)
	coloured := pic.has(func(p patch) bool { return !p.isGrey() || p.level() != 257*int(p.index) })
	return paletted && (coloured || strings.EqualFold(filepath.Ext(path), ".png"))
}

func (pic *picture) byIndex() Mask {
	var ground uint8
	if common := pic.commonest(); common.level() == 0 && !pic.has(func(p patch) bool { return p.index == 0 && p.level() == 0 }) {
		ground = common.index // an optimiser has reordered the palette
	}
	binary := len(pic.patches) == 2 && pic.has(func(p patch) bool { return p.isWhite() }) && pic.has(func(p patch) bool { return p.level() == 0 })
	layers := pic.layers(func(s shade) (string, bool) {
		return strconv.Itoa(int(s.index)), s.index != ground && (binary || s.index != borderIndex)
	})
	for i := range layers {
		layers[i].Plain = binary
	}
	return Mask{Layers: layers}
}

// isCutOut reports whether only transparency tells the target: it is black, or it shows the photo.
func (pic *picture) isCutOut(soft bool) bool {
	return pic.has(func(p patch) bool { return p.A == 0 }) &&
		(pic.peak(shade.level) == 0 || soft && pic.has(func(p patch) bool { return !p.isGrey() }))
}

func (pic *picture) byOpacity() Mask {
	peak := pic.peak(func(s shade) int { return int(s.A) })
	return Mask{Layers: pic.layers(func(s shade) (string, bool) { return "", int(s.A) > peak/2 })}
}
