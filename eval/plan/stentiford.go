package plan

import (
	"context"

	"dorsal/ops"
	"dorsal/ops/stentiford"
)

// StentifordOptions returns the options whose values come in the order of [lang.StentifordOptions].
func StentifordOptions(s []float64) stentiford.Options {
	return stentiford.Options{
		T: int(s[0]), M: int(s[1]), Eps: int(s[2]), Eta: int(s[3]),
		Delta: s[4], Seed: uint64(s[5]), Grid: int(s[6]), Trigger: s[7], Mutate: s[8],
	}
}

func estimate(c call) *Node {
	op := Stentiford{StentifordOptions(c.settings)}
	if len(c.operands) == 0 {
		return whole(op, c.photo)
	}
	return whole(op, c.operands...)
}

func (op Stentiford) run(ctx context.Context, _ *Machine, args []Value) (Value, error) {
	colours, err := coloursOf(args)
	if err != nil {
		return Value{}, err
	}
	scores, err := stentiford.Estimate(ctx, colours, nil, op.Options)
	return Value{Map: scores, Grid: args[0].Grid}, err
}

func coloursOf(args []Value) (stentiford.Colours, error) {
	if args[0].Image != nil {
		return stentiford.Cone(args[0].Image), nil
	}
	var maps []ops.Map
	for _, arg := range args {
		maps = append(maps, arg.Map)
		if arg.Grid != args[0].Grid {
			return stentiford.Colours{}, mixedGrids(args[0].Grid, arg.Grid)
		}
	}
	return stentiford.FromMaps(maps...)
}
