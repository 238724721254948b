//go:build !purego

package kernel

const neon path = 1

func (p path) name() string { return [...]string{"plain Go", "NEON"}[p] }

var widest = neon // every arm64 has it
