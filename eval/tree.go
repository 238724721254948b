package eval

import (
	"context"

	"dorsal/lang"
)

// A Tree is an expression held as data, with the defns and literal defs that it needs.
type Tree struct {
	*lang.Node
	Uses lang.Uses
}

func (Tree) Type() lang.Type { return lang.TreeType }

// quote returns the tree that an argument stands for. See [lang.Param.Quotes].
func (in *Interpreter) quote(ctx context.Context, n *lang.Node, env locals) (_ Value, err error) {
	var parts []Tree
	written := lang.FillTree(in.Scope, n, env, func(*lang.Node) *lang.Node { return lang.Num(0) })
	tree := Tree{Uses: in.Scope.Needs(written)}
	tree.Node = lang.FillTree(in.Scope, n, env, func(part *lang.Node) *lang.Node {
		var v Value
		if err == nil {
			v, err = in.value(ctx, part, nil, env)
		}
		if t, isTree := v.(Tree); isTree {
			parts = append(parts, t)
			return t.Node
		}
		return AsLiteral(v)
	})
	for i := 0; i < len(parts) && err == nil; i++ {
		tree.Uses, err = tree.Uses.Join(parts[i].Uses)
	}
	if err == nil {
		err = lang.CheckSize(tree.Node)
	}
	return tree, lang.At(n, err)
}
