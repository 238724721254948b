package focus

import (
	"fmt"
	"iter"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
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
	visited     []int // the number of the last flood that came to each cell
	visits      int
	dilate      *ops.Filter
	scratch     ops.Scratch
	flood       flood
}

// NewScanner returns a scanner for the cells of f.
func NewScanner(f Frame) *Scanner {
	w, h := f.Columns(), f.Rows()
	return &Scanner{
		Frame:   f,
		left:    ops.NewMap(w, h),
		peaks:   ops.NewMap(w, h),
		visited: make([]int, w*h),
		dilate:  ops.Dilate(1)[0],
	}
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
	most := len(left) / 10
	cells := slices.Grow(s.cells[:0], most+5)[:most+5]
	found := 0
	s.visits++
	visit, visited := s.visits, s.visited[:len(left)]
	// Whether a cell joins is too hard to foresee for a branch. So each is written down, and counted if it does.
	reach := func(cell int) {
		cells[found] = cell
		found += lists.Indicator(left[cell] > threshold) & lists.Indicator(visited[cell] != visit)
		visited[cell] = visit
	}
	reach(winner)
	for next := 0; next < found && found <= most; next++ {
		cell := cells[next]
		x := int(uint32(cell) % uint32(w))
		reach(cell - w*lists.Indicator(cell >= w))
		reach(cell + w*lists.Indicator(cell+w < len(left)))
		reach(cell - min(x, 1))
		reach(cell + min(w-1-x, 1))
	}
	s.cells = cells[:found]
	if found > most {
		return false
	}
	for _, cell := range s.cells {
		left[cell] = 0
	}
	return true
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
		if !within(radius, 0, dy) {
			continue
		}
		first, last := max(column-reach, 0), min(column+reach, w-1)
		for !within(radius, centre(first, s.W)-cx, dy) {
			first++
		}
		for !within(radius, centre(last, s.W)-cx, dy) {
			last--
		}
		for cell := y*w + first; cell <= y*w+last; cell++ {
			cells = append(cells, cell)
			s.left.Pix[cell] = 0
		}
	}
	s.cells = cells
}
