package builtin

import (
	"dorsal/eval"
	"dorsal/internal/scoring/score"
)

func metricBuiltins() []eval.Builtin { return score.MetricBuiltins() }
