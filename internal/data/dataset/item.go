package dataset

import (
	"fmt"
	"image"

	"dorsal/internal/base/fileio"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// An Item is a photo and its labels. All places are in the upright photo's own pixels.
type Item struct {
	Name    string        // unique in its set: the path beneath the set's folder, with slashes
	Path    string        // the photo's file; empty if it is generated
	Split   string        // Train, Val, Test, or empty if the set does not say
	Mask    ops.Mask      // all objects together, of the photo's size
	Ignore  ops.Mask      // the pixels that are neither target nor ground; the zero mask if there are none
	Objects []Object      // the separate targets
	Points  []image.Point // where viewers looked, if known
	// DensityFile is the map of how much viewers looked at each pixel, or nil if there is none.
	DensityFile *DensityFile

	version fileio.Version // of the photo's file, when the item was made
	paint   func() *ops.Image
}

// An Object is one target.
type Object struct {
	Class  string          // its name, else its number; empty if the labels have no classes
	Number string          // the labels' own number or colour for the class, or else for the object; may be empty
	Box    image.Rectangle // the least that holds the mask
	Mask   ops.Mask
}

// OfFile returns an item, with no labels yet, whose photo is what a file holds now.
func OfFile(name, path string) Item {
	return Item{Name: name, Path: path, version: fileio.VersionOf(path)}
}

// Generated returns an item that has no file: paint makes its photo each time
// that it is wanted. Each connected part of the mask is an object.
func Generated(name string, mask ops.Mask, paint func() *ops.Image) Item {
	it := Item{Name: name, Mask: mask, paint: paint}
	for _, part := range mask.Parts() {
		it.Objects = append(it.Objects, Object{Box: part.Bounds(), Mask: part})
	}
	return it
}

// HasTarget reports whether any pixel is marked.
func (it Item) HasTarget() bool { return len(it.Mask.Runs) > 0 }

// Image decodes the photo, and refuses a file that has changed since the item was made.
// It keeps no copy, and is safe for concurrent use.
func (it Item) Image() (*ops.Image, error) {
	if it.paint != nil {
		return it.paint(), nil
	}
	im, err := fileio.ReadUnchanged(it.Path, it.version, imagefile.Read)
	if err == nil && (im.W != it.Mask.W || im.H != it.Mask.H) {
		return nil, fmt.Errorf("%s: its size has changed since its labels were read", it.Path)
	}
	return im, err
}

// HasDensity reports whether the item has a map of how much viewers looked at each pixel.
func (it Item) HasDensity() bool { return it.DensityFile != nil }

// Density reads the map of fixation density, which has the photo's size.
// Like [Item.Image], it keeps no copy and refuses a file that has changed.
func (it Item) Density() (ops.Map, error) {
	if it.DensityFile == nil {
		return ops.Map{}, fmt.Errorf("%s: has no map of fixation density", it.Name)
	}
	return it.DensityFile.read()
}

// A DensityFile is where a map of fixation density lies.
type DensityFile struct {
	Path string
	Turn imagefile.Orientation // that makes it upright

	version fileio.Version
}

// NewDensityFile returns the density that a file holds now.
func NewDensityFile(path string, turn imagefile.Orientation) *DensityFile {
	return &DensityFile{Path: path, Turn: turn, version: fileio.VersionOf(path)}
}

func (f *DensityFile) read() (ops.Map, error) {
	m, err := fileio.ReadUnchanged(f.Path, f.version, imagefile.ReadMap)
	if err != nil || f.Turn == imagefile.Upright {
		return m, err
	}
	size := f.Turn.Size(m.Size())
	upright := ops.NewMap(size.X, size.Y)
	imagefile.Turn(f.Turn, upright.Pix, m.Pix, 0, m.Size())
	return upright, nil
}
