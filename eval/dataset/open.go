package dataset

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dorsal/internal/parallel"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// Options settle what a folder leaves open. Each is the command-line flag of the same name.
type Options struct {
	Images  string   // the folder of photos
	Labels  string   // the folder or file of labels
	Layout  string   // the labels' format, one of [Layouts]
	Classes []string // the classes that are targets, by name or number; all if empty
	Split   string   // Train, Val or Test, for only that part of a set with its own split
}

// Layouts returns the names of the label formats.
func Layouts() []string { return []string{"masks"} }

// Open reads the set at path.
func Open(ctx context.Context, path string, opts Options) (*Set, error) {
	photos, err := imagefile.List(filepath.Join(path, "images"))
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(photos))
	err = parallel.For(ctx, len(photos), func(_, i int) error {
		name := filepath.Base(photos[i])
		header, err := imagefile.ReadHeader(photos[i])
		if err != nil {
			return err
		}
		file := filepath.Join(path, "masks", strings.TrimSuffix(name, filepath.Ext(name))+".png")
		m, err := imagefile.ReadMap(file)
		if err != nil {
			return err
		}
		if size := header.Size(); m.W != size.X || m.H != size.Y {
			return fmt.Errorf("%s: the mask is not of its photo's size", file)
		}
		floor := float32(0)
		if _, hi := m.Range(); hi > 0.5 {
			floor = 0.5
		}
		mask, row := ops.Mask{W: m.W, H: m.H}, make([]byte, m.W)
		for y := range m.H {
			for x, v := range m.Row(y) {
				if row[x] = 0; v > floor {
					row[x] = 1
				}
			}
			mask.AppendRow(y, row)
		}
		items[i] = Item{Name: "images/" + name, Path: photos[i], Mask: mask, Objects: objectsOf(mask, "")}
		return nil
	})
	return New(path, "masks", items), err
}
