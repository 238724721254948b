package lang

import "math"

// CellLevel is the level of the pyramid whose samples are the cells.
const CellLevel = 5

// Spacing returns how many pixels lie between two samples at a level of the pyramid.
func Spacing(level int) float64 { return math.Ldexp(1, level-1) }

// LevelFor returns the coarsest level, from a given one on, at which σ pixels are still at least so many samples.
func LevelFor(level int, sigma, samples float64) int {
	for sigma >= Spacing(level+1)*samples {
		level++
	}
	return level
}

// Level returns the level of the operator's result, given that of its argument, and its σ if it has one.
func (op *Operator) Level(argument int, sigma float64) int {
	switch {
	case op.OnCells:
		return CellLevel
	case op.LeastSigma > 0:
		return LevelFor(argument, sigma, op.LeastSigma)
	case op.Coarsens:
		return argument + 1
	}
	return argument
}
