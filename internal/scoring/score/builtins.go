package score

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/internal/base/text"
	"dorsal/internal/scoring/metric"
	"dorsal/lang"
	"dorsal/ops"
)

// MetricBuiltins returns the field's metrics as built-ins, on one map.
// A map is first brought to the size of its truth.
func MetricBuiltins() []eval.Builtin {
	return []eval.Builtin{
		defineMetric("auc-judd", onPoints(metric.AUCJudd),
			"The area under a map's ROC curve for fixations: a list of (list x y), or a map of dots. "+
				"It is 0.5 by chance, and at best 1.",
			"(auc-judd I_m (list (list 10 20) (list 300 200)))"),
		defineMetric("nss", onPoints(metric.NSS),
			"By how many standard deviations a map is above its mean at the fixations. Higher is better.",
			"(nss I_m (fixations (attend ADS_T26)))"),
		defineMetric("cc", onDensity(metric.CC),
			"The correlation of a map with a fixation density, from -1 to a perfect 1.",
			"(cc (attention itti-max) (attention centre))"),
		defineMetric("sim", onDensity(metric.SIM),
			"The overlap of a map with a fixation density, from 0 to a perfect 1.", "(sim I_m I_s)"),
		defineMetric("kl", onDensity(metric.KL),
			"The Kullback–Leibler divergence of a map from a fixation density. It is at best 0.", "(kl I_m I_s)"),
		defineMetric("max-f", onMask(metric.MaxF),
			"A map's best F-measure (β² = 0.3) against a mask, over 256 thresholds, from 0 to a perfect 1.",
			"(max-f I_m (nth (masks (scenes 1)) 1))"),
		defineMetric("mae", onMask(metric.MAE),
			"The mean absolute error of a stretched map against a mask, from a perfect 0 to 1.",
			"(mae I_m (> I_s 0.5))"),
	}
}

func defineMetric(name string, prepare eval.Prepare, summary, example string) eval.Builtin {
	signature := lang.Signature{Name: name, Result: lang.NumberType, Summary: summary, Example: example}
	return eval.NewBuiltin(signature, prepare)
}

// atSizeOf returns the map to be judged, at the size of its truth.
func atSizeOf(truth ops.Map, m plan.Value) ops.Map {
	if m.Size() == truth.Size() {
		return m.Map
	}
	return Covering(m, truth.Size())
}

func againstMap(truthName string, measure func(saliency, truth ops.Map) float64) eval.Prepare {
	return func(p *eval.Params) eval.Run {
		m := eval.Var[eval.Map](p, lang.Arg("map", lang.MapType))
		truth := eval.Var[eval.Map](p, lang.Arg(truthName, lang.MapType))
		return func(context.Context) (eval.Value, error) {
			t := truth.Value().Map
			return eval.Number(measure(atSizeOf(t, m.Value()), t)), nil
		}
	}
}

func onDensity(measure func(saliency, density ops.Map) float64) eval.Prepare {
	return againstMap("density", measure)
}

func onMask(measure func(ops.Map, ops.Mask) float64) eval.Prepare {
	return againstMap("mask", func(saliency, mask ops.Map) float64 { return measure(saliency, maskOf(mask)) })
}

// maskOf reads a map as a grey mask's file is read: the target is above 1/2, or above 0 if nothing is.
func maskOf(m ops.Map) ops.Mask {
	floor := float32(0.5)
	if _, hi := m.Range(); hi <= floor {
		floor = 0
	}
	mask := ops.Mask{W: m.W, H: m.H}
	row := make([]byte, m.W)
	for y := range m.H {
		clear(row)
		for x, v := range m.Row(y) {
			if v > floor {
				row[x] = 1
			}
		}
		mask.AppendRow(y, row)
	}
	return mask
}

func onPoints(measure func(ops.Map, []image.Point) float64) eval.Prepare {
	return func(p *eval.Params) eval.Run {
		m := eval.Var[eval.Map](p, lang.Arg("map", lang.MapType))
		var truth eval.Value
		p.Value(&truth, lang.Arg("fixations", lang.NumberType.List().List(), lang.MapType))
		return func(context.Context) (_ eval.Value, err error) {
			saliency := m.Value().Map
			var points []image.Point
			switch truth := truth.(type) {
			case eval.Map:
				points = dotsOf(truth.Value().Map)
				saliency = atSizeOf(truth.Value().Map, m.Value())
			case eval.List:
				points, err = pointsOn(m.Value(), truth)
			}
			if err != nil {
				return nil, err
			}
			if len(points) == 0 {
				return nil, errors.New("there is no fixation to score")
			}
			return eval.Number(measure(saliency, points)), nil
		}
	}
}

func dotsOf(m ops.Map) (points []image.Point) {
	for _, run := range maskOf(m).Runs {
		for x := run.X0; x < run.X1; x++ {
			points = append(points, image.Pt(int(x), int(run.Y)))
		}
	}
	return points
}

// pointsOn returns the pixels of a map in which a list of fixations lie.
func pointsOn(m plan.Value, fixations eval.List) (points []image.Point, err error) {
	if m.Grid.Level != 1 {
		return nil, fmt.Errorf("fixations are in the image's pixels, and this map is %s: use (attention MAP)", m.Grid)
	}
	for i, item := range fixations {
		place := item.(eval.List)
		if len(place) < 2 {
			return nil, fmt.Errorf("fixation %d has %s, and needs an x and a y", i+1, text.Count(len(place), "number"))
		}
		x := math.Floor(float64(place[0].(eval.Number)) + 0.5)
		y := math.Floor(float64(place[1].(eval.Number)) + 0.5)
		if x < 0 || y < 0 || x >= float64(m.W) || y >= float64(m.H) {
			return nil, fmt.Errorf("fixation %d, at (%g, %g), is outside the map of %s", i+1, x, y, m.Grid)
		}
		points = append(points, image.Pt(int(x), int(y)))
	}
	return points, nil
}
