package memory

import (
	"context"
	"errors"
	"math"
	"testing"
	"testing/synctest"
)

func TestLeasesShareOneCache(t *testing.T) {
	b := NewBudget(1000)
	first, second := b.NewLease(Images), b.NewLease(Images)
	if !first.TryGrow(500) || second.TryGrow(100) {
		t.Error("two leases together passed their share")
	}
	if !b.NewLease(Maps).TryGrow(100) {
		t.Error("images took the room of maps")
	}
	first.Release()
	if !second.TryGrow(550) {
		t.Error("a release gave no room back")
	}
}

func TestAJobWaitsForRoomUnlessItIsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1000)
		outer := b.NewSemaphore()
		for _, s := range []*Semaphore{outer, b.NewSemaphore()} {
			if err := s.Acquire(t.Context(), 600); err != nil {
				t.Fatal(err)
			}
		}
		started := make(chan error, 2)
		cancelled, cancel := context.WithCancel(t.Context())
		for _, ctx := range []context.Context{cancelled, t.Context()} {
			go func() { started <- outer.Acquire(ctx, 1) }()
		}
		synctest.Wait()
		if len(started) > 0 {
			t.Fatal("a job started in a full budget")
		}
		cancel()
		if err := <-started; !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled job got %v", err)
		}
		outer.Release(600)
		if err := <-started; err != nil {
			t.Error(err)
		}
	})
}

func TestTheDefaultRespectsEveryLimit(t *testing.T) {
	const none = math.MaxInt64
	for _, c := range []struct{ goLimit, system, want int64 }{
		{none, none, 2 << 30},
		{300 << 20, none, 300 << 20},
		{none, 1000 << 20, 600 << 20},
		{8 << 30, 64 << 30, 2 << 30},
	} {
		if got := defaultSize(c.goLimit, c.system); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAnAllocationPastTheSystemsLimitIsRefused(t *testing.T) {
	if checkAvailable(1<<30, 1<<30) == nil {
		t.Error("the whole limit was granted")
	}
	if err := checkAvailable(1<<20, 1<<30); err != nil {
		t.Error(err)
	}
}
