package maskfile

import (
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// ReadFixations reads a map of where viewers looked. If it is lone dots, the mask holds
// them and dots is true. Otherwise it is a density, and the mask holds all above half its peak.
func ReadFixations(path string) (mask ops.Mask, dots bool, err error) {
	m, err := imagefile.ReadMap(path)
	if err != nil {
		return mask, false, err
	}
	lo, hi := m.Range()
	mask = m.Above((lo + hi) / 2)
	if !isDots(mask) {
		return mask, false, nil
	}
	if header, err := imagefile.ReadHeader(path); err == nil && header.Lossy {
		return mask, true, nil
	}
	if counts := m.Above(lo); isDots(counts) { // a pixel that many looked at outshines the rest
		return counts, true, nil
	}
	return mask, false, nil
}

func isDots(mask ops.Mask) bool {
	return len(mask.Runs) > 0 && mask.Area() <= 2*len(mask.Parts())
}
