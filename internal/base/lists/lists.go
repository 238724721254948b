// Package lists holds what the standard slices package lacks.
package lists

import "slices"

// Map returns f of each element, in order. The result is never nil, so JSON writes an empty one as [].
func Map[A, B any](from []A, f func(A) B) []B {
	to := make([]B, len(from))
	for i, a := range from {
		to[i] = f(a)
	}
	return to
}

// Resize gives *s a length of n and arbitrary contents, keeping its memory if that is enough, and returns it.
func Resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

// Sum adds values from first to last, so that it has the same bits on every CPU, as gonum's has not.
func Sum[T float32 | float64](values []T) (total float64) {
	for _, v := range values {
		total += float64(v)
	}
	return total
}

// Spread returns at most n of the elements, evenly spaced from the first.
func Spread[T any](all []T, n int) []T {
	some := make([]T, max(min(n, len(all)), 0))
	for i := range some {
		some[i] = all[i*len(all)/len(some)]
	}
	return some
}

// Indicator returns 1 for true and 0 for false, with no branch.
func Indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}
