package evolve

import (
	"fmt"

	"dorsal/lang"
	"dorsal/parser"
)

// A Tree is an expression that is stored as its source.
type Tree struct{ *lang.Node }

func (t Tree) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

func (t *Tree) UnmarshalText(source []byte) error {
	file, err := parser.Parse("tree", string(source))
	if err != nil || len(file.Forms) != 1 {
		return fmt.Errorf("%q is not a tree", source)
	}
	t.Node = file.Forms[0]
	return nil
}
