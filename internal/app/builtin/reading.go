package builtin

import (
	"context"
	"fmt"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/lang"
)

// DeclareExplain declares the options of explain.
func DeclareExplain(p *eval.Params, o *action.ExplainOptions) {
	at := lang.Option("at", "a place to explain too, as X,Y in the image's pixels", lang.StringType)
	p.Func(at.Vetted(parses(action.ParsePlace)), func(v eval.Value) { o.At = string(v.(eval.String)) })
	view := lang.Option("view", "the points of each term, or a diagram of every step")
	p.Text(&o.View, view.OneOf(action.PointsView, action.StepsView))
}

func explain(s *Session, p *eval.Params) eval.Run {
	var r action.ExplainRequest
	look := declareLook(s, p, programArg())
	DeclareExplain(p, &r.ExplainOptions)
	return func(ctx context.Context) (_ eval.Value, err error) {
		r.LookRequest, err = look.request()
		if err != nil {
			return nil, err
		}
		e, err := action.Explain(ctx, r)
		if err != nil {
			return nil, err
		}
		return Page(console.Explanation(e), e.Picture), nil
	}
}

func simplify(s *Session, p *eval.Params) eval.Run {
	var r action.SimplifyRequest
	program := eval.Var[eval.Program](p, programArg())
	p.Func(lang.Arg("data", lang.DatasetType, lang.StringType).Or(nil), func(v eval.Value) { r.Data = new(dataOf(v)) })
	return func(ctx context.Context) (eval.Value, error) {
		r.Program = program.Program
		simple, err := action.Simplify(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		fmt.Fprintln(s.Err, console.Simplification(simple))
		return programValue(simple.Program), nil
	}
}
