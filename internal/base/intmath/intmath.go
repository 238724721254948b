// Package intmath rounds counts and sizes, which are never negative.
package intmath

// CeilDiv returns n / divisor, rounded up.
func CeilDiv(n, divisor int) int { return (n + divisor - 1) / divisor }

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return CeilDiv(n, step) * step }
