package focus

import (
	"fmt"
	"iter"

	"dorsal/internal/base/kernel"
	"dorsal/ops"
)

// A Kind is a shape of the focus of attention.
type Kind int

const (
	// Proto is Walther and Koch's proto-object: the 4-connected cells above half the winner's value.
	// The disk stands in for one that covers over a tenth of the map.
	Proto Kind = iota
	// Disk is Itti and Koch's: the cells within [Frame.Radius] of the winner.
	Disk
)

// ParseKind returns the kind named "proto" or "disk".
func ParseKind(name string) (Kind, error) {
	switch name {
	case "proto":
		return Proto, nil
	case "disk":
		return Disk, nil
	}
	return 0, fmt.Errorf("the focus is proto or disk, not %q", name)
}

// A Fixation is one step of a scan path.
type Fixation struct {
	Winner   int
	Saliency float32
	Kind     Kind
	Cells    []int // valid until the next step
}

// A Scanner holds the working memory for scanning maps of one frame.
// It is not safe for concurrent use.
type Scanner struct {
	Frame
	left, peaks ops.Map
	cells       []int
	values      []float32
	dilate      *ops.Filter
	scratch     ops.Scratch
	flood       flood
}

// NewScanner returns a scanner for the cells of f.
func NewScanner(f Frame) *Scanner {
	w, h := f.Columns(), f.Rows()
	return &Scanner{Frame: f, left: ops.NewMap(w, h), peaks: ops.NewMap(w, h), dilate: ops.Dilate(1)[0]}
}

// Path yields fixations in order, inhibiting each, until nothing salient is left.
func (s *Scanner) Path(saliency ops.Map, kind Kind) iter.Seq[Fixation] {
	return func(yield func(Fixation) bool) {
		copy(s.left.Pix, saliency.Pix)
		candidates := s.left
		if kind == Proto {
			candidates = s.localPeaks(saliency)
		}
		for winner := candidates.Peak(); candidates.Pix[winner] > 0; winner = candidates.Peak() {
			f := Fixation{Winner: winner, Saliency: candidates.Pix[winner], Kind: kind}
			if kind == Disk || !s.inhibitProto(winner) {
				f.Kind = Disk
				s.inhibitDisk(winner)
			}
			for _, cell := range s.cells {
				candidates.Pix[cell] = 0
			}
			f.Cells = s.cells
			if !yield(f) {
				return
			}
		}
	}
}

// localPeaks keeps the cells that no neighbour exceeds, so that an object's rim is not attended again.
func (s *Scanner) localPeaks(saliency ops.Map) ops.Map {
	p := s.peaks.Pix
	s.dilate.Apply(s.peaks, saliency, &s.scratch)
	kernel.Above(p, p, saliency.Pix)
	kernel.Complement(p, p)
	kernel.Mul(p, p, saliency.Pix)
	return s.peaks
}

// inhibitProto clears and lists the winner's proto-object. If that is too large, it clears nothing and returns false.
func (s *Scanner) inhibitProto(winner int) bool {
	left := s.left.Pix
	w := s.left.W
	threshold := 0.5 * left[winner]
	cells := append(s.cells[:0], winner)
	values := append(s.values[:0], left[winner])
	left[winner] = 0
	reach := func(cell int) {
		if uint(cell) < uint(len(left)) && left[cell] > threshold {
			cells = append(cells, cell)
			values = append(values, left[cell])
			left[cell] = 0
		}
	}
	for next := 0; next < len(cells) && 10*len(cells) <= len(left); next++ {
		cell := cells[next]
		reach(cell - w)
		reach(cell + w)
		x := int(uint32(cell) % uint32(w))
		reach(cell - min(x, 1))
		reach(cell + min(w-1-x, 1))
	}
	s.cells, s.values = cells, values
	if 10*len(cells) <= len(left) {
		return true
	}
	for i, cell := range cells {
		left[cell] = values[i]
	}
	return false
}

func (s *Scanner) inhibitDisk(winner int) {
	w := s.left.W
	radius := s.Radius()
	cells := s.cells[:0]
	column, row := winner%w, winner/w
	cx, cy := centre(column, s.W), centre(row, s.H)
	reach := int(radius)/ops.Cell + 1 // the last cell's centre lies nearer than the others
	for y := max(row-reach, 0); y <= min(row+reach, s.left.H-1); y++ {
		dy := centre(y, s.H) - cy
		for x := max(column-reach, 0); x <= min(column+reach, w-1); x++ {
			if within(radius, centre(x, s.W)-cx, dy) {
				cells = append(cells, y*w+x)
				s.left.Pix[y*w+x] = 0
			}
		}
	}
	s.cells = cells
}
