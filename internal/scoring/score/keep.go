package score

import (
	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/ops"
)

// keptImages are a scorer's photos at their own size, as many as the budget has room for.
type keptImages struct {
	images []*ops.Image // those with a target first
	lease  *memory.Lease
}

// KeepImages spares a scorer that will score many outliners from reading each photo for each of them.
func (s *Scorer) KeepImages() {
	s.kept = &keptImages{make([]*ops.Image, len(s.Set.Items)), s.Memory.NewLease(memory.Images)}
}

// photo returns photo i as one that is read only once, if k is not nil. Different photos may be loaded at once.
func (k *keptImages) photo(i int, p stream.Photo) stream.Photo {
	if k == nil {
		return p
	}
	read := p.Load
	p.Load = func() (*ops.Image, error) {
		if k.images[i] != nil {
			return k.images[i], nil
		}
		im, err := read()
		if err == nil && k.lease.TryGrow(im.Bytes()) {
			k.images[i] = im
		}
		return im, err
	}
	return p
}
