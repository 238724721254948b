package builtin

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/internal/scoring/metric"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

// metrics are the field's, on one map. A map is first brought to the size of its truth.
func metrics() []eval.Builtin {
	saliency := lang.Arg("map", lang.MapType)
	points := lang.Arg("fixations", lang.NumberType.List().List(), lang.MapType)
	density, mask := lang.Arg("density", lang.MapType), lang.Arg("mask", lang.MapType)
	return []eval.Builtin{
		define("auc-judd", lang.NumberType, onPoints(metric.AUCJudd), "The area under a map's ROC curve for fixations: a list of (list x y), or a map of dots.", "(auc-judd I_m (list (list 10 20) (list 300 200)))", saliency, points),
		define("nss", lang.NumberType, onPoints(metric.NSS), "By how many standard deviations a map is above its mean at the fixations.", "(nss I_m (fixations (attend ADS_T26)))", saliency, points),
		define("cc", lang.NumberType, onDensity(metric.CC), "The correlation of a map with a fixation density.", "(cc (attention itti-max) (attention centre))", saliency, density),
		define("sim", lang.NumberType, onDensity(metric.SIM), "The overlap of a map with a fixation density, from 0 to 1.", "(sim I_m I_s)", saliency, density),
		define("kl", lang.NumberType, onDensity(metric.KL), "The Kullback–Leibler divergence of a map from a fixation density; lower is better.", "(kl I_m I_s)", saliency, density),
		define("max-f", lang.NumberType, onMask(metric.MaxF), "A map's best F-measure (β² = 0.3) against a mask, over 256 thresholds.", "(max-f I_m (nth (masks (scenes 1)) 1))", saliency, mask),
		define("mae", lang.NumberType, onMask(metric.MAE), "The mean absolute error of a stretched map against a mask; lower is better.", "(mae I_m (> I_s 0.5))", saliency, mask),
	}
}

func mapArg(args eval.Args, name string) plan.Value { return args.Value(name).(eval.Map).Value() }

// against returns the map to be judged, at the size of its truth.
func against(args eval.Args, truth plan.Value) ops.Map {
	m := mapArg(args, "map")
	if m.W == truth.W && m.H == truth.H {
		return m.Map
	}
	return score.Covering(m, image.Pt(truth.W, truth.H))
}

func onDensity(measure func(saliency, density ops.Map) float64) action {
	return func(_ context.Context, args eval.Args) (eval.Value, error) {
		density := mapArg(args, "density")
		return eval.Number(measure(against(args, density), density.Map)), nil
	}
}

func onMask(measure func(ops.Map, ops.Mask) float64) action {
	return func(_ context.Context, args eval.Args) (eval.Value, error) {
		truth := mapArg(args, "mask")
		return eval.Number(measure(against(args, truth), maskOf(truth.Map))), nil
	}
}

// maskOf reads a map as a grey mask's file is read: the target is above 1/2, or above 0 if nothing is.
func maskOf(m ops.Map) ops.Mask {
	floor := float32(0.5)
	if _, hi := m.Range(); hi <= floor {
		floor = 0
	}
	mask, row := ops.Mask{W: m.W, H: m.H}, make([]byte, m.W)
	for y := range m.H {
		for x, v := range m.Row(y) {
			if row[x] = 0; v > floor {
				row[x] = 1
			}
		}
		mask.AppendRow(y, row)
	}
	return mask
}

func onPoints(measure func(ops.Map, []image.Point) float64) action {
	return func(_ context.Context, args eval.Args) (eval.Value, error) {
		m, points, err := pointArgs(args)
		if err != nil {
			return nil, err
		}
		if len(points) == 0 {
			return nil, errors.New("there is no fixation to score")
		}
		return eval.Number(measure(m, points)), nil
	}
}

func pointArgs(args eval.Args) (m ops.Map, points []image.Point, err error) {
	list, isList := eval.Get[eval.List](args, "fixations")
	if !isList {
		dots := mapArg(args, "fixations")
		for _, run := range maskOf(dots.Map).Runs {
			for x := run.X0; x < run.X1; x++ {
				points = append(points, image.Pt(int(x), int(run.Y)))
			}
		}
		return against(args, dots), points, nil
	}
	v := mapArg(args, "map")
	if v.Grid.Level != 1 {
		return m, nil, fmt.Errorf("fixations are in the image's pixels, and this map is %s: use (attention MAP)", v.Grid)
	}
	for i, item := range list {
		place := item.(eval.List)
		if len(place) < 2 {
			return m, nil, fmt.Errorf("fixation %d is %s, and needs an x and a y", i+1, Describe(place))
		}
		x, y := math.Floor(float64(place[0].(eval.Number))+0.5), math.Floor(float64(place[1].(eval.Number))+0.5)
		if x < 0 || y < 0 || x >= float64(v.W) || y >= float64(v.H) {
			return m, nil, fmt.Errorf("fixation %d, %s, is outside the map of %s", i+1, Describe(place), v.Grid)
		}
		points = append(points, image.Pt(int(x), int(y)))
	}
	return v.Map, points, nil
}
