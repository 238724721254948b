package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/lang"
)

// DeclareFit declares the options of fit.
func DeclareFit(p *eval.Params, r *action.FitRequest) {
	DeclareTest(p, &r.Split, "data to score on, before and after; it never steers the fit")
	fitness := lang.Option("fitness", "the goal for a finder's weights")
	p.Text(&r.Fitness, fitness.OneOf(recipe.FalseDetections, recipe.FMeasure, recipe.Detect))
}

func fit(s *Session, p *eval.Params) eval.Run {
	var r action.FitRequest
	program := eval.Var[eval.Program](p, programArg())
	declareData(p, &r.Split.Data)
	DeclareFit(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		r.Program = program.Program
		result, err := action.Fit(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		s.NoteFit(result)
		return programValue(result.Program), nil
	}
}
