package memory

import (
	"math"
	"syscall"
)

// resourceLimit returns the lesser of ulimit -d and ulimit -v.
func resourceLimit() uint64 {
	least := uint64(math.MaxUint64)
	for _, resource := range [...]int{syscall.RLIMIT_DATA, syscall.RLIMIT_AS} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			least = min(least, limit.Cur)
		}
	}
	return least
}
