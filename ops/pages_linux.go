package ops

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// inLargePages asks for fresh pixels to be backed by large pages, if they are many.
// Faulting in small ones takes several times as long as most operators.
func inLargePages[T float32 | uint16 | uint32](pix []T) []T {
	const enough = 8 << 20
	if size := len(pix) * int(unsafe.Sizeof(pix[0])); size >= enough {
		first := unsafe.Pointer(&pix[0])
		toPage := int(-uintptr(first) % uintptr(os.Getpagesize()))
		_ = unix.Madvise(unsafe.Slice((*byte)(first), size)[toPage:], unix.MADV_HUGEPAGE) // it is only advice
	}
	return pix
}
