package builtin

import (
	"image"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
)

// The values that the built-ins add to the interpreter's.
type (
	Dataset   struct{ *dataset.Set }
	Path      struct{ *action.ScanPath }
	Table     struct{ *action.Table }
	Recipe    struct{ recipe.Recipe }
	KnownGood struct{ *action.KnownGood }

	// A Picture is something drawn for people to look at.
	Picture struct {
		Caption string
		Large   bool // it holds text, and so needs the whole window

		draw  func(photo stream.Photo, box image.Point) (image.Image, error)
		photo stream.Photo // the one that it is drawn over, if any
		bytes int64        // about how many draw holds
	}
)

const knownGoodType lang.Type = "known-good set"

func (Dataset) Type() lang.Type   { return lang.DatasetType }
func (Path) Type() lang.Type      { return lang.PathType }
func (Table) Type() lang.Type     { return lang.TableType }
func (Recipe) Type() lang.Type    { return lang.RecipeType }
func (KnownGood) Type() lang.Type { return knownGoodType }
func (Picture) Type() lang.Type   { return lang.PictureType }

// Page returns the picture of a page that is drawn already, and holds text.
func Page(caption string, page image.Image) Picture {
	size := page.Bounds().Size()
	return Picture{
		Caption: caption,
		Large:   true,
		draw:    func(stream.Photo, image.Point) (image.Image, error) { return page, nil },
		bytes:   4 * int64(size.X) * int64(size.Y),
	}
}

// Compact implements [eval.Compactable].
func (p Picture) Compact(c *eval.Compactor) eval.Value {
	c.Count(p.bytes)
	p.photo = c.Photo(p.photo)
	return p
}

// Compact implements [eval.Compactable].
func (p Path) Compact(c *eval.Compactor) eval.Value {
	const fixationBytes, rectangleBytes = 100, 32
	path := *p.ScanPath
	path.Photo = c.Photo(path.Photo)
	for _, f := range path.Fixations {
		c.Count(int64(fixationBytes + rectangleBytes*len(f.Region)))
	}
	return Path{&path}
}

// Compact implements [eval.Compactable].
func (d Dataset) Compact(c *eval.Compactor) eval.Value {
	const itemBytes, runBytes = 400, 24 // a run stands in the photo's mask, and in its object's
	for _, item := range d.Items {
		c.Count(int64(itemBytes + runBytes*len(item.Mask.Runs)))
	}
	return d
}

// Compact implements [eval.Compactable].
func (k KnownGood) Compact(c *eval.Compactor) eval.Value {
	c.Count(k.Bytes)
	return k
}

func listOf[T any](items []T, value func(T) eval.Value) eval.List {
	return lists.Map(items, value)
}

func imageValue(p stream.Photo) eval.Value    { return eval.Image{Photo: p} }
func programValue(p *lang.Program) eval.Value { return eval.Program{Program: p} }
func mapValue(m ops.Map) eval.Value           { return eval.NewMap(plan.MapValue(m)) }
