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

// Covering returns a new map of some size, which covers the same picture as a map on any level.
func (v Value) Covering(size image.Point) ops.Map {
	out := ops.NewMap(size.X, size.Y)
	scale := ops.Stretching(v.Grid.Base, size)
	spacing := float64(int(1) << (v.Grid.Level - 1))
	ops.Resample(out, v.Map, ops.Scale{X: scale.X / spacing, Y: scale.Y / spacing})
	return out
}

// ImageValue returns an image as a value.
func ImageValue(im *ops.Image) Value { return Value{Image: im, Grid: Grid{im.Size(), 1}} }

// A Key is a digest of what a node computes: equal keys mean equal results.
type Key [16]byte

// A Node is an expression ready for planning. It is never changed once built.
type Node struct {
	op     Op
	args   []*Node
	key    Key
	level  int        // of its grid; 0 for a number
	base   Key        // equal for maps whose level 1 is sure to be of one size
	origin *Node      // the node that sets that size
	site   *lang.Node // for errors
	bounds bounds

	// How the op is computed: by exactly one of these, unless it is a channel, an enlargement or a slot.
	known  *Value
	row    rowKernel
	filter *filter
	steps  int // down the pyramid, within a stream of rows
	whole  wholeKernel

	fusion *fusion // a quicker way than row, if there is one
	stalls bool
}

// A rowKernel is pointwise. Of its inputs, it reads as many as its node has arguments.
type rowKernel func(dst, a, b, c []float32)

// A wholeKernel needs all of its arguments at once, and so breaks the stream of rows.
type wholeKernel func(ctx context.Context, m *Machine, args []Value) (Value, error)

// Key returns the digest of what n computes.
func (n *Node) Key() Key { return n.key }

// IsNumber reports whether n gives a number.
func (n *Node) IsNumber() bool { return n.level == 0 }

// MayStall reports whether computing n may keep a user waiting on one operator,
// which heeds no context while it runs.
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

func (n *Node) isChannel() bool {
	_, ok := n.op.(Channel)
	return ok
}

func (n *Node) isEnlargement() bool {
	_, ok := n.op.(Enlarge)
	return ok
}

func (n *Node) isStreamed() bool {
	return n.row != nil || n.filter != nil || n.steps > 0 || n.isChannel() || n.isEnlargement()
}

// newNode returns a node on the grid of its first argument that is no number.
func newNode(op Op, args ...*Node) *Node {
	name, params := op.identity()
	n := &Node{op: op, args: args, key: digest(name, params, args), bounds: boundsOf(op, args)}
	for _, arg := range args {
		n.stalls = n.stalls || arg.stalls
		if n.IsNumber() {
			n.level = arg.level
			n.base = arg.base
			n.origin = arg.origin
		}
	}
	return n
}

func digest(name string, params []float64, args []*Node) Key {
	message := append(make([]byte, 0, 128), name...)
	message = append(message, 0, byte(len(params)))
	for _, p := range params {
		message = binary.LittleEndian.AppendUint64(message, math.Float64bits(p))
	}
	for _, arg := range args {
		message = append(message, arg.key[:]...)
	}
	sum := sha256.Sum256(message)
	return Key(sum[:])
}

// startGrid makes a new node level 1 of a pyramid of its own.
func (n *Node) startGrid() {
	n.level = 1
	n.base = n.key
	n.origin = n
}

// Number returns a constant.
func Number(v float64) *Node {
	n := newNode(Constant{v})
	n.known = &Value{Number: v}
	return n
}

// Input returns a node for a map or an image at hand.
func Input(v Value) *Node {
	v.pooled = false
	w, h := float64(v.Grid.Base.X), float64(v.Grid.Base.Y)
	n := &Node{op: Given{}, known: &v, level: v.Grid.Level, stalls: isLarge(w, h)}
	rand.Read(n.key[:])
	n.base = digest("size", []float64{w, h}, nil)
	n.origin = n
	return n
}

// Photo returns the slot for the image that a program is run on.
func Photo() *Node {
	n := newNode(PhotoSlot{})
	n.startGrid()
	return n
}
