// Package itti trains Itti and Koch's model to find a target: the fourth of their strategies
// for combining feature maps. The other three learn nothing, and are built-in scripts.
package itti

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// Trained is the name of the program that [Train] returns.
const Trained = "itti-trained"

// Strategies returns the four that Table 5 of Dozal et al. compares against:
// naive, N(.), iterative, and one trained on the set.
func Strategies(
	ctx context.Context, set *dataset.Set, resources score.Resources, r lang.Range,
) ([]*lang.Program, error) {
	trained, err := Train(ctx, set, resources, r)
	if err != nil {
		return nil, err
	}
	return []*lang.Program{builtIn("itti-naive"), builtIn("itti-max"), builtIn("itti-iterative"), trained}, nil
}

func builtIn(name string) *lang.Program { return examples.Library{}.Find(name).Program }

// Train returns the weighted sum of the 42 feature maps that suits a set's targets, read in a range.
func Train(ctx context.Context, set *dataset.Set, resources score.Resources, r lang.Range) (*lang.Program, error) {
	scorer, err := score.NewScorer(set, resources)
	if err != nil {
		return nil, err
	}
	naive := *builtIn("itti-naive")
	naive.Range = r
	features := featureMaps()
	leads, err := meanLeads(ctx, scorer, &naive, features)
	if err != nil {
		return nil, err
	}
	return &lang.Program{
		Name: Trained, Size: naive.Size, Range: r, Uses: naive.Uses, Body: weightedSum(features, learn(leads)),
		Header: []string{
			"; Itti and Koch's trained strategy: a weight for each feature map.",
			fmt.Sprintf("; Learnt from %s of %s.", text.Count(len(scorer.Items), "image"), text.Line(set.Name)),
		},
	}, nil
}

// featureMaps returns the calls, of the built-in scripts' own functions, that give the 42 maps.
func featureMaps() (calls []*lang.Node) {
	add := func(function string, feature *lang.Node) {
		for centre := float64(ops.CentreLevel); centre <= ops.CellLevel; centre++ {
			for _, surround := range [...]float64{centre + 3, centre + 4} {
				calls = append(calls, lang.Call(function, feature, lang.Num(centre), lang.Num(surround)))
			}
		}
	}
	for _, band := range [...]string{"I_int", "I_rg", "I_by"} {
		add("band-map", lang.Sym(band))
	}
	for _, angle := range [...]float64{0, 45, 90, 135} {
		add("angle-map", lang.Num(angle))
	}
	return calls
}

// meanLeads returns the mean [lead] of each feature map over the scorer's photos.
func meanLeads(
	ctx context.Context, scorer *score.Scorer, model *lang.Program, features []*lang.Node,
) ([]float64, error) {
	lowerer := plan.NewLowerer()
	roots := make([]*plan.Node, len(features))
	for k, feature := range features {
		var err error
		if roots[k], err = lowerer.Lower(model, feature); err != nil {
			return nil, err
		}
	}
	runner := stream.NewRunner(score.Photos(scorer.Items, scorer.Bands), stream.InputOf(model), scorer.Memory, true)
	leads := make([]float64, len(scorer.Items)*len(features))
	targets := make([]*focus.Target, len(scorer.Items))
	err := runner.Run(ctx, roots, func(_, photo, k int, cells plan.Value) {
		if targets[photo] == nil {
			item := scorer.Items[photo]
			targets[photo] = focus.NewTarget(item.Mask, item.Ignore, runner.Frame(photo))
		}
		leads[photo*len(features)+k] = lead(cells.Map, targets[photo])
	})
	means := make([]float64, len(features))
	for i, v := range leads {
		means[i%len(features)] += v / float64(len(scorer.Items))
	}
	return means, err
}

// lead returns a map's maximum inside the target less its maximum outside, over its range.
// Ignored cells play no part.
func lead(cells ops.Map, target *focus.Target) float64 {
	lo, hi := float32(math.Inf(1)), float32(math.Inf(-1))
	for i, v := range cells.Pix {
		if !target.Ignores(i) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	if lo == hi {
		return -1 // with 0, the blank colour maps of grey photos would outweigh all that find something
	}
	inside, outside := lo, lo
	for i, v := range cells.Pix {
		if target.Pixels[i] > 0 {
			inside = max(inside, v)
		} else if !target.Ignores(i) {
			outside = max(outside, v)
		}
	}
	return float64(inside-outside) / float64(hi-lo)
}

// learn returns the weights, which start at 1. A pass over the photos raises each by its
// map's lead, keeps it from falling below 0, and scales them all back to a mean of 1.
func learn(leads []float64) []float64 {
	const (
		passes = 40  // where no map has a positive lead, many more would leave only the best one
		speed  = 0.5 // below 1, so that no pass can take every weight to 0
	)
	weights := slices.Repeat([]float64{1}, len(leads))
	for range passes {
		total := 0.0
		for k, lead := range leads {
			weights[k] = max(weights[k]+float64(speed*lead), 0)
			total += weights[k]
		}
		for k := range weights {
			weights[k] = float64(weights[k]*float64(len(weights))) / total
		}
	}
	return weights
}

// weightedSum writes the heaviest map first, and leaves out those that weigh nothing.
func weightedSum(features []*lang.Node, weights []float64) *lang.Node {
	var terms []*lang.Node
	for k, weight := range weights {
		if rounded := math.Round(100*weight) / 100; rounded > 0 {
			terms = append(terms, lang.Call("*", lang.Num(rounded), features[k]))
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	slices.SortStableFunc(terms, func(a, b *lang.Node) int { return cmp.Compare(b.Items[1].Number, a.Items[1].Number) })
	return lang.Call("+", terms...)
}
