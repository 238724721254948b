package eval

import (
	"context"

	"dorsal/eval/plan"
	"dorsal/lang"
)

type locals = *lang.Locals[Value]

// value evaluates an expression all the way. If it is an argument, p is its parameter.
func (in *Interpreter) value(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	v, err := in.eval(ctx, n, p, env)
	if m, ok := v.(Map); ok && err == nil {
		return in.workshop.compute(ctx, m.node)
	}
	return v, err
}

// eval leaves a map as a graph, so that nested operators stream together.
func (in *Interpreter) eval(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	switch name := n.Head(); {
	case n.IsLiteral():
		return Literal(n), nil
	case n.Kind == lang.SymbolNode:
		return in.symbol(ctx, n, p, env)
	case name == "let":
		return in.let(ctx, n, env)
	case name == "for":
		return in.loop(ctx, n, env)
	case name == "if":
		return in.choose(ctx, n, env)
	case in.Scope.FindDefn(name) != nil:
		return in.callDefn(ctx, in.Scope.FindDefn(name), n, env)
	case lang.FindOperator(name) != nil:
		return in.callOperator(ctx, n, env)
	case in.Scope.Builtins[name] != nil:
		return in.callBuiltin(ctx, in.builtins[name], n, env)
	}
	return in.eval(ctx, n.Items[1], nil, env) // a tree tried by itself: (EVO_O …)
}

func (in *Interpreter) symbol(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	if v, ok := env.Find(n.Text); ok {
		return v, nil
	}
	if lang.IsBand(n.Text) {
		if _, err := in.Image(); err != nil {
			return nil, err
		}
		return Map{plan.Band(n.Text, in.photo)}, nil
	}
	d := in.Scope.FindFor(p, n.Text)
	if d.Defn != nil {
		return in.callDefn(ctx, d.Defn, lang.Group(n), nil)
	}
	return in.ValueOf(d), nil
}

func (in *Interpreter) callDefn(ctx context.Context, f *lang.Defn, n *lang.Node, env locals) (Value, error) {
	args, err := in.arguments(ctx, &f.Signature, n, env)
	if err != nil {
		return nil, err
	}
	var params locals
	for name, values := range args {
		params = params.With(name, values[0])
	}
	return in.body(ctx, f.Body, params)
}

func (in *Interpreter) callBuiltin(ctx context.Context, b Builtin, n *lang.Node, env locals) (Value, error) {
	args, err := in.arguments(ctx, &b.Signature, n, env)
	if err != nil {
		return nil, err
	}
	v, err := b.Run(ctx, args)
	if err != nil {
		return nil, lang.At(n, err)
	}
	return v, nil
}

func (in *Interpreter) arguments(ctx context.Context, s *lang.Signature, call *lang.Node, env locals) (Args, error) {
	bound, err := s.Bind(call)
	if err != nil {
		return nil, err
	}
	args := Args{}
	for _, arg := range bound {
		v, err := in.value(ctx, arg.Value, arg.Param, env)
		if literal := AsLiteral(v); literal != nil {
			err = lang.At(arg.Value, arg.Admit(literal))
		}
		if err != nil {
			return nil, err
		}
		args[arg.Name] = append(args[arg.Name], v)
	}
	return args, nil
}

func (in *Interpreter) callOperator(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	op := lang.FindOperator(n.Head())
	args, err := op.Bind(n)
	if err != nil {
		return nil, err
	}
	nodes := make([]*plan.Node, len(args))
	for i, arg := range args {
		switch v, err := in.eval(ctx, arg.Value, arg.Param, env); v := v.(type) {
		case Number:
			nodes[i] = plan.Number(float64(v))
		case Map:
			nodes[i] = v.node
		default:
			return nil, err
		}
	}
	if op.ReadsImage {
		if _, err := in.Image(); err != nil {
			return nil, err
		}
	}
	node, err := plan.Apply(n, args, nodes, in.photo)
	switch {
	case err != nil:
		return nil, err
	case node.IsNumber():
		return in.workshop.compute(ctx, node)
	}
	return Map{node}, nil
}
