package plan

import (
	"cmp"
	"image"

	"dorsal/lang"
)

// CheckGrids finds, without any pixels, the maps of a program that would not lie on one grid in a usual photo.
func CheckGrids(p *lang.Program) error {
	body, err := NewLowerer().Lower(p, p.Body)
	if err != nil {
		return err
	}
	side := cmp.Or(p.Size, lang.DefaultSize)
	photo := image.Pt(side, max(1, side*3/4))
	for n := range Walk(body) {
		if _, isPointwise := n.op.(Pointwise); !isPointwise {
			continue
		}
		for _, arg := range n.args {
			if !arg.IsNumber() && arg.Grid(photo) != n.Grid(photo) {
				return lang.At(n.site, mixedGrids(n.Grid(photo), arg.Grid(photo)))
			}
		}
	}
	return nil
}
