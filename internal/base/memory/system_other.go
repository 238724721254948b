//go:build !linux

package memory

import "math"

// resourceLimit gives none, since only Linux holds mapped memory to one.
func resourceLimit() uint64 { return math.MaxUint64 }
