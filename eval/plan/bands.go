package plan

import "context"

// Band returns one of [lang.Bands] of an image.
func Band(name string, photo *Node) *Node {
	r, g, b := newNode(Channel{0}, photo), newNode(Channel{1}, photo), newNode(Channel{2}, photo)
	v := greater(greater(r, g), b)
	ink := func(c *Node) *Node { return pointwise(Ink, v, c) }
	opponent := func(a, b *Node) *Node { return div(sub(a, b), greater(v, Number(0.1))) }
	switch name {
	case "I_r":
		return r
	case "I_g":
		return g
	case "I_b":
		return b
	case "I_c":
		return ink(r)
	case "I_m":
		return ink(g)
	case "I_y":
		return ink(b)
	case "I_k":
		return complement(v)
	case "I_h":
		return pointwise(Hue, r, g, b)
	case "I_s":
		return ink(lesser(lesser(r, g), b))
	case "I_v":
		return v
	case "I_int":
		return pointwise(Intensity, r, g, b)
	case "I_rg":
		return opponent(r, g)
	case "I_by":
		return opponent(b, lesser(r, g))
	}
	panic("plan: no band " + name)
}

// Extra returns one of the extra bands of an image.
func Extra(name string, photo *Node) *Node { return whole(ExtraBand{name}, photo) }

func (op ExtraBand) run(_ context.Context, _ *Machine, args []Value) (Value, error) {
	band, err := args[0].Extra(op.Name)
	return Value{Map: band, Grid: args[0].Grid}, err
}
