//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// widest follows the CPU and GODEBUG: cpu.avx512f=off or cpu.avx2=off narrows it.
var widest = detect()

func detect() path {
	switch x := &cpu.X86; {
	case !x.HasAVX2:
		return plain
	case x.HasAVX512 && x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL:
		return avx512
	}
	return avx2
}
