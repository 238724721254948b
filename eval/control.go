package eval

import (
	"context"
	"path/filepath"

	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// maxListBytes bounds what one loop collects.
const maxListBytes = 2 << 30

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
	results, room := List{}, int64(maxListBytes)
	for _, item := range v.(List) {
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
		if results, room = append(results, result), roomAfter(result, room); room < 0 {
			return nil, lang.Errorf(n.Span, "this loop's results are larger than the limit of %d GB", maxListBytes>>30).
				Hinted("end its body with save or print, and it keeps none")
		}
	}
	return results, nil
}

// roomAfter takes a value's size from so many bytes. It stops counting when they run out.
func roomAfter(v Value, room int64) int64 {
	const valueBytes = 32
	switch room -= valueBytes; v := v.(type) {
	case Map:
		room -= 4 * int64(len(v.Value().Pix))
	case String:
		room -= int64(len(v))
	case List:
		for i := 0; i < len(v) && room >= 0; i++ {
			room = roomAfter(v[i], room)
		}
	}
	return room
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
