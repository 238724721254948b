package builtin

import (
	"dorsal/eval"
	"dorsal/eval/stream"
)

// Items implements [eval.Collection].
func (p Path) Items() eval.List {
	return listOf(p.Fixations, func(f stream.Fixation) eval.Value {
		numbers := eval.List{eval.Number(f.X), eval.Number(f.Y), eval.Number(f.Saliency)}
		if f.Confidence != nil {
			numbers = append(numbers, eval.Number(*f.Confidence))
		}
		return numbers
	})
}

// Items implements [eval.Collection]. Each holds one object, and so can be measured or drawn by itself.
func (o Objects) Items() eval.List {
	items := make(eval.List, len(o.Outlines.Objects))
	for i := range items {
		one := *o.Objects
		one.Objects = one.Objects[i : i+1 : i+1]
		items[i] = Objects{&one}
	}
	return items
}
