package eval

import (
	"context"
	"path/filepath"

	"dorsal/lang"
	"dorsal/ops/imagefile"
)

func (in *Interpreter) body(ctx context.Context, forms []*lang.Node, env locals) (last Value, err error) {
	for i := 0; i < len(forms) && err == nil; i++ {
		last, err = in.eval(ctx, forms[i], nil, env)
	}
	return last, err
}

func (in *Interpreter) let(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	for _, pair := range n.Items[1].Items {
		v, err := in.value(ctx, pair.Items[1], nil, env)
		if err != nil {
			return nil, err
		}
		env = env.With(pair.Head(), v)
	}
	return in.body(ctx, n.Items[2:], env)
}

func (in *Interpreter) loop(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	name, over := n.Items[1].Head(), n.Items[1].Items[1]
	v, err := in.value(ctx, over, nil, env)
	if folder, ok := v.(String); ok {
		v, err = Files(LocalPath(string(folder)))
	}
	if err != nil {
		return nil, lang.At(over, err)
	}
	results, keep := List{}, keeper{room: maxListBytes}
	for item := range in.reader.visit(v.(List)) {
		result, err := in.body(ctx, n.Items[2:], env.With(name, item))
		if m, ok := result.(Map); ok {
			result, err = in.workshop.compute(ctx, m.node)
		}
		if err != nil {
			return nil, err
		}
		if result == nil {
			continue
		}
		if results = append(results, keep.value(result, fileOf(item))); keep.room < 0 {
			return nil, lang.Errorf(n.Span, "this loop's results are larger than the limit of %d GB", maxListBytes>>30).
				Hinted("end its body with save or print, and it keeps none")
		}
	}
	return results, nil
}

// Files returns the paths of the images in a folder, in name order.
func Files(folder string) (List, error) {
	paths, err := imagefile.List(filepath.Clean(folder))
	list := make(List, len(paths))
	for i, path := range paths {
		list[i] = String(path)
	}
	return list, err
}

func (in *Interpreter) choose(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	test, err := in.value(ctx, n.Items[1], nil, env)
	switch {
	case err != nil:
		return nil, err
	case len(n.Items) == 4 && test == Number(0):
		return in.eval(ctx, n.Items[3], nil, env)
	case len(n.Items) == 4:
		return in.eval(ctx, n.Items[2], nil, env)
	case test != Number(0):
		_, err = in.eval(ctx, n.Items[2], nil, env)
	}
	return nil, err
}
