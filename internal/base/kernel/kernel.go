// Package kernel holds the loops over rows of pixels that everything else is built on.
//
// Each kernel is written once, as a plain Go loop whose name ends in Go. From
// that source internal/tools/vectorize makes AVX2, AVX-512 and NEON assembly that
// does the same operations in the same order, and the exported function that
// checks the bounds and picks the widest path. So all paths give the same bits.
//
// The length of dst sets the amount of work. A pointwise kernel's dst may be one of its inputs.
package kernel

//go:generate -command vectorize go -C ../../tools run ./vectorize ../base/kernel
//go:generate vectorize scalar.go pointwise.go fused.go colour.go cone.go filter.go matrix.go pyramid.go distance.go dct.go

// A path is a family of instructions that kernels can run on. Each architecture numbers its own from plain up.
type path int

const plain path = 0

// Path names the instructions in use: "AVX-512", "AVX2", "NEON" or "plain Go".
func Path() string { return widest.name() }
