//go:build !linux

package ops

func inLargePages[T float32 | uint16 | uint32](pix []T) []T { return pix }
