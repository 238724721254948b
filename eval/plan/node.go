// Package plan evaluates expressions of maps. It merges any number of them into one graph
// in which each distinct subtree stands once, and streams rows through that graph,
// so that only results and the inputs of whole-map operators are ever written out in full.
package plan

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"dorsal/lang"
	"dorsal/ops"
)

// A Grid says where a map's samples lie: on a level of the pyramid over a picture of some size.
type Grid struct {
	Base  image.Point
	Level int
}

// Size returns the number of samples on each axis.
func (g Grid) Size() (w, h int) {
	return ops.Reduced(g.Base.X, g.Level-1), ops.Reduced(g.Base.Y, g.Level-1)
}

func (g Grid) String() string {
	w, h := g.Size()
	if g.Level == 1 {
		return fmt.Sprintf("%d × %d", w, h)
	}
	return fmt.Sprintf("%d × %d (level %d of %d × %d)", w, h, g.Level, g.Base.X, g.Base.Y)
}

// A Value is a map on its grid, an image, or else a number.
type Value struct {
	ops.Map
	Grid   Grid
	Image  *ops.Image
	Extra  func(name string) (ops.Map, error) // gives an image's extra bands, at its size
	Number float64

	pooled     bool // its pixels go back to the machine after their last use
	handedOver bool // they would have, had it not been a result
}

// MapValue returns a map that lies on a grid of its own size.
func MapValue(m ops.Map) Value { return Value{Map: m, Grid: Grid{m.Size(), 1}} }

// ImageValue returns an image as a value.
func ImageValue(im *ops.Image) Value { return Value{Image: im, Grid: Grid{im.Size(), 1}} }

// A Key is a digest of what a node computes: equal keys mean equal results.
type Key [16]byte

// A Node is an expression ready for planning. It is never changed once built.
type Node struct {
	key   Key
	args  []*Node
	level int        // of its grid; 0 for a number
	base  Key        // of the node that sets the size of level 1
	site  *lang.Node // for errors

	// A node is exactly one of these, or else a slot that is filled when the plan runs.
	known   *Value
	row     rowKernel
	channel func(*ops.Image) []uint16
	filter  *ops.Filter
	steps   int // down the pyramid
	whole   wholeKernel

	abs         *Node // a, if the node is |a|
	half        *Node // a, if the node is a/2
	nonNegative bool
	stalls      bool
}

// A rowKernel is pointwise. Of its inputs, it reads as many as its node has arguments.
type rowKernel func(dst, a, b, c []float32)

// A wholeKernel needs all of its arguments at once, and so breaks the stream of rows.
type wholeKernel func(ctx context.Context, m *Machine, args []Value) (Value, error)

// Key returns the digest of what n computes.
func (n *Node) Key() Key { return n.key }

// IsNumber reports whether n gives a number.
func (n *Node) IsNumber() bool { return n.level == 0 }

// MayStall reports whether computing n may keep a user waiting on one operator, which heeds no context while it runs.
func (n *Node) MayStall() bool { return n.stalls }

func isLarge(w, h float64) bool { return w*h > 1<<20 }

// Level returns that of the pyramid on which n's map lies.
func (n *Node) Level() int { return n.level }

// Known returns n's value, if that needs no computing.
func (n *Node) Known() (Value, bool) {
	if n.known == nil {
		return Value{}, false
	}
	return *n.known, true
}

func (n *Node) isStreamed() bool {
	return n.row != nil || n.channel != nil || n.filter != nil || n.steps > 0
}

// derive returns a node on the grid of its first argument that is no number.
// name and params must tell it apart from every other function of the arguments.
func derive(name string, params []float64, args ...*Node) *Node {
	n := &Node{args: args}
	digest := append(make([]byte, 0, 128), name...)
	digest = append(digest, 0, byte(len(params)))
	for _, p := range params {
		digest = binary.LittleEndian.AppendUint64(digest, math.Float64bits(p))
	}
	for _, arg := range args {
		n.stalls = n.stalls || arg.stalls
		if digest = append(digest, arg.key[:]...); n.level == 0 {
			n.level, n.base = arg.level, arg.base
		}
	}
	sum := sha256.Sum256(digest)
	n.key = Key(sum[:])
	return n
}

// Number returns a constant.
func Number(v float64) *Node {
	n := derive("number", []float64{v})
	n.known = &Value{Number: v}
	return n
}

// Input returns a node for a map or an image at hand.
func Input(v Value) *Node {
	v.pooled = false
	w, h := float64(v.Grid.Base.X), float64(v.Grid.Base.Y)
	n := &Node{known: &v, level: v.Grid.Level, stalls: isLarge(w, h)}
	rand.Read(n.key[:])
	n.base = derive("size", []float64{w, h}).key
	return n
}

// Photo returns the slot for the image that a program is run on.
func Photo() *Node {
	n := derive("photo", nil)
	n.level, n.base = 1, n.key
	return n
}

// Entries returns the nodes at which the roots' computation arrives on the grid of cells.
// They cost the most to make and the least to keep.
func Entries(roots []*Node) (entries []*Node) {
	seen := map[Key]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n.key] {
			return
		}
		seen[n.key] = true
		for _, arg := range n.args {
			if n.level == ops.CellLevel && !arg.IsNumber() && arg.level < ops.CellLevel {
				entries = append(entries, n)
				return
			}
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return entries
}
