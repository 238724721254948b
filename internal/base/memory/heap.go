package memory

import "runtime/debug"

// ballast counts as live heap, and so keeps the collector from running every few megabytes in a small one.
// Nothing touches it, so the system never backs it with memory.
var ballast []byte

// GovernHeap has the garbage collector keep the whole process to the budget, and run seldom far below it.
func (b *Budget) GovernHeap() {
	const mostBallast, shareOfBudget = 32 << 20, 64
	debug.SetMemoryLimit(b.HeapSize())
	if size := min(mostBallast, b.size/shareOfBudget); size != int64(len(ballast)) {
		ballast = make([]byte, size)
	}
}
