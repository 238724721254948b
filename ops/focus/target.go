package focus

import (
	"image"
	"slices"

	"dorsal/ops"
)

// Attempts is how many fixations a search may make. One that fails counts as this many false looks.
const Attempts = 20

// A Target is a photo's labels as the cells of a frame see them.
type Target struct {
	Area     int     // in working pixels
	Pixels   []int32 // of the target in each cell
	Labelled []int32 // the pixels of each cell that are target or ground
	Near     []bool  // whether the disk around each cell holds some of the target
	ignored  []bool  // nil if no pixel is ignored
}

// NewTarget brings the masks of the target and of the pixels to ignore to the working size, and sums them up by cell.
func NewTarget(mask, ignore ops.Mask, f Frame) *Target {
	mask = mask.Resize(f.W, f.H)
	w := f.Columns()
	t := &Target{Area: mask.Area(), Pixels: CountPixels(mask, f), Near: make([]bool, w*f.Rows())}
	t.markIgnored(ignore, f)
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

// markIgnored marks the cells that hold no target, and at least as great a share of ignored pixels as the whole
// photo. So a small ignored object takes every cell that it touches, and so does a thin brush stroke of ground.
func (t *Target) markIgnored(ignore ops.Mask, f Frame) {
	if len(ignore.Runs) == 0 {
		t.Labelled = make([]int32, len(t.Pixels))
		for cell := range t.Labelled {
			t.Labelled[cell] = int32(f.area(cell))
		}
		return
	}
	labelled := ignore.Complement().Resize(f.W, f.H) // resizing keeps what is thin, as a stroke is
	t.Labelled = CountPixels(labelled, f)
	t.ignored = make([]bool, len(t.Pixels))
	share := float64(labelled.Area()) / float64(f.W*f.H)
	for cell, pixels := range t.Labelled {
		own := float64(pixels) / float64(f.area(cell))
		t.ignored[cell] = t.Pixels[cell] == 0 && own < 1 && own <= share
	}
}

// Ignores reports whether a cell counts as neither target nor ground.
func (t *Target) Ignores(cell int) bool { return t.ignored != nil && t.ignored[cell] }

// Stretch is [ops.Stretch] over the cells that count. It sets the others to 0.
func (t *Target) Stretch(dst, cells ops.Map) {
	if t.ignored == nil {
		ops.Stretch(dst, cells)
		return
	}
	_, lowest := cells.Range()
	for cell, v := range cells.Pix {
		if !t.ignored[cell] {
			lowest = min(lowest, v)
		}
	}
	for cell, v := range cells.Pix {
		if t.ignored[cell] {
			v = lowest
		}
		dst.Pix[cell] = v
	}
	ops.Stretch(dst, dst)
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

// FalseLooks returns how many fixations come before the first hit, or [Attempts] if the search fails.
// Those on ignored cells do not count. Dozal et al. call the figure false detections.
func (s *Scanner) FalseLooks(saliency ops.Map, t *Target, kind Kind) int {
	missed := 0
	for f := range s.Path(saliency, kind) {
		if t.Hit(f) {
			return missed
		}
		if t.Ignores(f.Winner) {
			continue
		}
		missed++
		if missed == Attempts {
			break
		}
	}
	return Attempts
}
