// Package maskfile reads labels that are pictures: masks, and maps of fixations.
package maskfile

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"dorsal/eval/dataset/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

const (
	white       = 0xffff
	half        = white / 2 // above it are the 8-bit levels above 127
	borderIndex = 255       // Pascal VOC's outline around each object
)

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
		return Mask{}, fmt.Errorf("%s: looks like a photo, not a mask; say which files are which with --images and --labels, or give --layout fixations", path)
	}
	var mask Mask
	_, paletted := src.(*image.Paletted)
	switch soft := header.Lossy || pic.isSoft(); {
	case paletted && !soft:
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

func (pic *picture) byIndex() Mask {
	// Encoders order a palette of just black and white as they please.
	if len(pic.patches) == 2 && pic.has(func(p patch) bool { return p.isWhite() }) && pic.has(func(p patch) bool { return p.level() == 0 }) {
		ground := pic.commonest()
		layers := pic.layers(func(s shade) (string, bool) {
			return strconv.Itoa(int(s.index)), s.isWhite() != (ground.isWhite() && ground.index == 0)
		})
		layers[0].Plain = true
		return Mask{Layers: layers}
	}
	return Mask{Layers: pic.layers(func(s shade) (string, bool) {
		return strconv.Itoa(int(s.index)), s.index != 0 && s.index != borderIndex
	})}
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

func (pic *picture) byLevel(step int, soft, lossy bool) Mask {
	peak := pic.peak(shade.level)
	above := func(floor int) Mask {
		return Mask{Layers: pic.layers(func(s shade) (string, bool) { return "", s.level() > floor })}
	}
	numbered := func(s shade) (string, bool) { return strconv.Itoa(s.level() / step), s.level() > 0 }
	switch {
	case lossy && peak <= half && peak >= 8*step: // compression leaves faint ripples around the target
		return above(peak / 2)
	case soft && peak <= half:
		return above(0)
	case soft && pic.isMostlyBlur():
		mask := above(half)
		mask.Warning = "is mostly shades of grey, of which those above 127 are target; if it is a map of fixations, give --layout fixations"
		return mask
	case soft:
		return above(half)
	case peak > half && !pic.has(func(p patch) bool { return p.solid() && 0 < p.level() && p.level() < peak }):
		mask := above(half)
		mask.Layers[0].Value, mask.Layers[0].Plain = strconv.Itoa(peak/step), peak == white
		return mask
	case peak <= half, 2*len(pic.patches) > peak/step: // so many flat levels can only be a count of objects
		return Mask{Layers: pic.layers(numbered)}
	}
	mask := Mask{Layers: pic.layers(numbered)}
	for i, layer := range mask.Layers {
		level, _ := strconv.Atoi(layer.Value)
		mask.Layers[i].Dim = level*step <= half
	}
	return mask
}

// isMostlyBlur reports whether far more is between dark and light than any soft edge explains.
func (pic *picture) isMostlyBlur() bool {
	between, light := 0, 0
	for _, p := range pic.patches {
		if p.level() >= white-white/8 {
			light += p.area
		} else if p.level() > white/8 {
			between += p.area
		}
	}
	return between > 4*light && 50*between > pic.size.X*pic.size.Y
}

func (pic *picture) byColour(soft bool) Mask {
	var (
		mask   Mask
		ground shade // black
	)
	if common := pic.commonest(); common.isWhite() && 2*common.area > pic.size.X*pic.size.Y {
		ground = common.shade
	} else if len(pic.patches) > 1 && !pic.has(func(p patch) bool { return p.level() <= white/16 }) {
		ground, mask.Warning = common.shade, "has no black, so its commonest colour is taken as background"
	}
	contrast := func(s shade) int {
		apart := func(a, b uint16) int { return int(max(a, b) - min(a, b)) }
		return max(apart(s.R, ground.R), apart(s.G, ground.G), apart(s.B, ground.B))
	}
	if soft {
		mask.Layers = []Layer{{Mask: pic.halfOfEachPeak(contrast)}}
		return mask
	}
	mask.Layers = pic.layers(func(s shade) (string, bool) {
		return fmt.Sprintf("#%02x%02x%02x", s.R>>8, s.G>>8, s.B>>8), contrast(s) > 0
	})
	return mask
}

// halfOfEachPeak cuts each blob at half of its own contrast, since some colours are darker than others.
func (pic *picture) halfOfEachPeak(contrast func(shade) int) ops.Mask {
	var (
		runs   []ops.Run
		levels []int
	)
	noise := pic.peak(contrast) / 8
	for i, r := range pic.runs {
		if level := contrast(pic.patches[pic.patchOf[i]].shade); level > noise {
			runs, levels = append(runs, r), append(levels, level)
		}
	}
	blobOf, peaks := region.Connect(runs), make([]int, len(runs))
	for i, blob := range blobOf {
		peaks[blob] = max(peaks[blob], levels[i])
	}
	mask := ops.Mask{W: pic.size.X, H: pic.size.Y}
	for i, blob := range blobOf {
		if levels[i] > max(peaks[blob]/2, 2*noise) {
			mask.Runs = region.Extend(mask.Runs, runs[i])
		}
	}
	return mask
}
