package eval

import (
	"context"

	"dorsal/eval/plan"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
)

type locals = *lang.Locals[Value]

// value evaluates an expression all the way. If it is an argument, p is its parameter.
func (in *Interpreter) value(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	v, err := in.local(ctx, n, p, env)
	return plain(v), err
}

// local is [Interpreter.value] for what a local name will hold, which may be a [pathItem].
func (in *Interpreter) local(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	v, err := in.eval(ctx, n, p, env)
	if err != nil {
		return nil, err
	}
	return in.compute(ctx, v)
}

// compute evaluates a map that is still a graph. Any other value it returns as it is.
func (in *Interpreter) compute(ctx context.Context, v Value) (Value, error) {
	m, isMap := v.(Map)
	if !isMap {
		return v, nil
	}
	node := m.node
	result, known := node.Known()
	if !known {
		var err error
		result, err = in.evaluate(ctx, node)
		if err != nil {
			return nil, err
		}
		node = plan.Input(result)
	}
	if node.IsNumber() {
		return Number(result.Number), nil
	}
	return Map{node}, nil
}

func (in *Interpreter) evaluate(ctx context.Context, node *plan.Node) (plan.Value, error) {
	machine := in.machine
	if !node.MayStall() {
		return machine.Evaluate(ctx, node)
	}
	const fewMaps = 2 // in multiples of the image's bytes
	if err := memory.CheckAvailable(fewMaps * in.current.HeldBytes()); err != nil {
		return plan.Value{}, err
	}
	v, err := parallel.Abandoning(ctx, func() (plan.Value, error) { return machine.Evaluate(ctx, node) })
	if ctx.Err() != nil {
		in.machine = &plan.Machine{Spread: true} // the abandoned work may still be using the old one
	}
	return v, err
}

// eval leaves a map as a graph, so that nested operators stream together.
func (in *Interpreter) eval(ctx context.Context, n *lang.Node, p *lang.Param, env locals) (Value, error) {
	name := n.Head()
	switch {
	case p.Quotes():
		return in.quote(ctx, n, env)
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
	if d == nil { // the checker has let it pass as a channel of the file
		if _, err := in.Image(); err != nil {
			return nil, err
		}
		return Map{plan.Extra(n.Text, in.photo)}, nil
	}
	if d.Defn != nil && d.Defn.Arity() > 0 { // the checker has let it pass for a callback
		return FunctionOf(d.Name, in.Scope), nil
	}
	if d.Defn != nil {
		return in.callDefn(ctx, d.Defn, lang.Group(n), nil)
	}
	return in.ValueOf(d), nil
}

func (in *Interpreter) callDefn(ctx context.Context, f *lang.Defn, n *lang.Node, env locals) (Value, error) {
	var params locals
	err := in.arguments(ctx, &f.Signature, n, env, func(p *lang.Param, v Value) {
		params = params.With(p.Name, v)
	})
	if err != nil {
		return nil, err
	}
	return in.body(ctx, f.Body, params)
}

func (in *Interpreter) callBuiltin(ctx context.Context, b Builtin, n *lang.Node, env locals) (Value, error) {
	params := make(Params, 0, len(b.Params))
	run := b.prepare(&params)
	err := in.arguments(ctx, &b.Signature, n, env, func(p *lang.Param, v Value) {
		params.find(p.Name).Set(in.argument(v, p))
	})
	if err != nil {
		return nil, err
	}
	v, err := run(ctx)
	if err != nil {
		return nil, lang.At(n, err)
	}
	return v, nil
}

// arguments evaluates those of a call in the order of the parameters, and hands each to pass.
func (in *Interpreter) arguments(
	ctx context.Context, s *lang.Signature, call *lang.Node, env locals, pass func(*lang.Param, Value),
) error {
	args, err := s.Bind(call)
	if err != nil {
		return err
	}
	for _, arg := range args {
		v, err := in.local(ctx, arg.Value, arg.Param, env)
		if err != nil {
			return err
		}
		if literal := AsLiteral(plain(v)); literal != nil {
			if err := arg.Admit(literal); err != nil {
				return lang.At(arg.Value, err)
			}
		}
		pass(arg.Param, v)
	}
	return nil
}

func (in *Interpreter) callOperator(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	op := lang.FindOperator(n.Head())
	args, err := op.Bind(n)
	if err != nil {
		return nil, err
	}
	nodes := make([]*plan.Node, len(args))
	for i, arg := range args {
		v, err := in.eval(ctx, arg.Value, arg.Param, env)
		if err != nil {
			return nil, err
		}
		switch v := v.(type) {
		case Number:
			nodes[i] = plan.Number(float64(v))
		case Map:
			nodes[i] = v.node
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
		return in.compute(ctx, Map{node})
	}
	return Map{node}, nil
}
