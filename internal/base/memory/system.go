package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// usualSize is the default budget where nothing limits the process to less.
const usualSize = 2 << 30

// systemLimit returns what the process's container and resource limits allow it, or [math.MaxInt64].
var systemLimit = sync.OnceValue(func() int64 {
	limit := min(resourceLimit(), math.MaxInt64)
	if container, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, container)
	}
	return int64(limit)
})

// Default returns a budget of 2 GB, or less where GOMEMLIMIT, a container or ulimit allows less.
func Default() *Budget { return NewBudget(defaultSize(debug.SetMemoryLimit(-1), systemLimit())) }

func defaultSize(goLimit, systemLimit int64) int64 {
	// The system's limit is fatal, and counts the runtime and a fragmented heap too.
	return min(usualSize, goLimit, systemLimit/5*3)
}

// CheckAvailable refuses an allocation that would take the process too near the system's limit.
// Past that limit Go cannot report an error: the process dies.
func CheckAvailable(bytes int64) error { return checkAvailable(bytes, systemLimit()) }

func checkAvailable(bytes, systemLimit int64) error {
	ceiling := systemLimit / 4 * 3
	if systemLimit == math.MaxInt64 || heapBytes()+bytes <= ceiling {
		return nil
	}
	runtime.GC()
	if heapBytes()+bytes <= ceiling {
		return nil
	}
	return fmt.Errorf("this needs %s of memory beside the %s in use, and the system allows the process %s in all",
		Format(bytes), Format(heapBytes()), Format(systemLimit))
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
