package eval

import (
	"context"

	"dorsal/lang"
)

// body begins no form once the context has ended. A form that has begun stops only
// in work that heeds the context, so that (save (evolve …) FILE) saves the best so far.
func (in *Interpreter) body(ctx context.Context, forms []*lang.Node, env locals) (last Value, err error) {
	for _, form := range forms {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		last, err = in.eval(ctx, form, nil, env)
		if err != nil {
			return nil, err
		}
	}
	return last, nil
}

func (in *Interpreter) let(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	for _, pair := range n.Items[1].Items {
		v, err := in.local(ctx, pair.Items[1], nil, env)
		if err != nil {
			return nil, err
		}
		env = env.With(pair.Head(), v)
	}
	return in.body(ctx, n.Items[2:], env)
}

func (in *Interpreter) choose(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	test, err := in.value(ctx, n.Items[1], nil, env)
	hasElse := len(n.Items) == 4
	switch {
	case err != nil:
		return nil, err
	case hasElse && test == Number(0):
		return in.eval(ctx, n.Items[3], nil, env)
	case hasElse:
		return in.eval(ctx, n.Items[2], nil, env)
	case test != Number(0):
		_, err = in.eval(ctx, n.Items[2], nil, env)
	}
	return nil, err
}
