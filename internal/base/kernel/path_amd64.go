//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

const avx2, avx512 path = 1, 2

func (p path) name() string { return [...]string{"plain Go", "AVX2", "AVX-512"}[p] }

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
