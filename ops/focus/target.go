package focus

import (
	"image"
	"slices"

	"dorsal/ops"
)

// Attempts is how many fixations a search may make. One that fails counts as this many false detections.
const Attempts = 20

// A Target is a mask as the cells of a frame see it.
type Target struct {
	Area   int     // in working pixels
	Pixels []int32 // of the target in each cell
	Near   []bool  // whether the disk around each cell holds some
}

// NewTarget brings a mask to the working size, and sums it up by cell.
func NewTarget(mask ops.Mask, f Frame) *Target {
	mask = mask.Resize(f.W, f.H)
	w := f.Columns()
	t := &Target{mask.Area(), CountPixels(mask, f), make([]bool, w*f.Rows())}
	for _, run := range mask.Runs {
		row, x0, x1 := int(run.Y), int(run.X0), int(run.X1)
		cells := f.around(image.Rect(x0, row, x1, row+1))
		for y := cells.Min.Y; y < cells.Max.Y; y++ {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				if !t.Near[y*w+x] {
					cx := centre(x, f.W)
					nearest := min(max(int(cx), x0), x1-1)
					t.Near[y*w+x] = within(f.Radius(), cx-float64(nearest), centre(y, f.H)-float64(row))
				}
			}
		}
	}
	return t
}

// CountPixels returns how many pixels of a mask at the working size lie in each cell.
func CountPixels(mask ops.Mask, f Frame) []int32 {
	counts := make([]int32, f.Columns()*f.Rows())
	for _, run := range mask.Runs {
		row := counts[int(run.Y)/ops.Cell*f.Columns():]
		for x := run.X0 / ops.Cell; x*ops.Cell < run.X1; x++ {
			row[x] += min(run.X1, (x+1)*ops.Cell) - max(run.X0, x*ops.Cell)
		}
	}
	return counts
}

// Hit reports whether a fixation's focus holds a pixel of the target.
func (t *Target) Hit(f Fixation) bool {
	if f.Kind == Disk {
		return t.Near[f.Winner]
	}
	return slices.ContainsFunc(f.Cells, func(cell int) bool { return t.Pixels[cell] > 0 })
}

// FalseDetections returns how many fixations come before the first hit, or [Attempts] if the search fails.
func (s *Scanner) FalseDetections(saliency ops.Map, t *Target, kind Kind) int {
	missed := 0
	for f := range s.Path(saliency, kind) {
		if t.Hit(f) {
			return missed
		}
		missed++
		if missed == Attempts {
			break
		}
	}
	return Attempts
}
