// Package limit holds the bounds that the language states and that package ops enforces, as neither imports the other.
package limit

// The bounds of the options of Stentiford's estimator.
const (
	Trials   = 1_000_000_000
	Fork     = 100
	Reach    = 500
	Grid     = 128
	MinDelta = 0.002 // the least round figure at which a colour matches itself
)
