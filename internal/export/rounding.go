package export

import (
	"context"
	"math"
	"slices"

	"dorsal/eval/plan"
	"dorsal/internal/base/kernel"
	"dorsal/lang"
	"dorsal/ops"
)

// Tolerance is how far an export's map may lie from dorsal's own.
const Tolerance = 1e-3

// A Drift is how far rounding may move a program's map of one photo.
type Drift struct {
	Size  float64    // on the map's scale of 0..1
	Cause *lang.Node // the call that magnifies it most; nil if none does
}

// IsAmplified reports whether an export may miss the [Tolerance]. It leaves room for other photos to be worse.
func (d Drift) IsAmplified() bool { return d.Size > Tolerance/5 }

// MeasureDrift computes a program's map twice. The second time, it disturbs each step
// that an export cannot repeat to the bit, by about as much as an export's rounding does.
func MeasureDrift(ctx context.Context, p *lang.Program, photo plan.Value) (Drift, error) {
	g, err := lower(plan.NewLowerer(), p)
	if err != nil {
		return Drift{}, err
	}
	if !p.IsOutliner() {
		body := lang.Call("saliency", p.Body)
		g.maps[0] = must(plan.Apply(body, must(lang.FindOperator("saliency").Bind(body)), g.maps, plan.Photo()))
	}
	roots := slices.Concat(g.maps, g.cores)
	readers := countReaders(roots...)
	var drift Drift
	greatestGain := 1.0
	run := twoRuns{trials: map[plan.Key]trial{plan.Photo().Key(): {exact: photo, disturbed: photo}}}
	for n := range plan.Walk(roots...) {
		t, err := run.step(ctx, n)
		if err != nil {
			return Drift{}, err
		}
		if slices.ContainsFunc(roots, func(root *plan.Node) bool { return root.Key() == n.Key() }) {
			drift.Size = max(drift.Size, difference(t.exact, t.disturbed))
		}
		before := rounding(n)
		for _, arg := range n.Args() {
			before = max(before, run.trials[arg.Key()].relative)
		}
		if before > 0 && t.relative/before > greatestGain && n.Site() != nil {
			greatestGain = t.relative / before
			drift.Cause = n.Site()
		}
		for _, arg := range n.Args() {
			readers[arg.Key()]--
			if readers[arg.Key()] == 0 {
				delete(run.trials, arg.Key())
			}
		}
	}
	return drift, nil
}

// rounding returns the relative error with which an export computes a node from exact arguments.
func rounding(n *plan.Node) float64 {
	const function, longSum = 2e-7, 1e-6
	switch op := n.Op().(type) {
	case plan.CentreSurround:
		return longSum
	case plan.Correlation:
		if 2*ops.GaussianRadius(op.Sigma)+1 > mostSlicedTaps {
			return function
		}
	}
	switch n.Op() {
	case plan.Exp, plan.Log2, plan.Mean, plan.Deviation, plan.Promote:
		return function
	case plan.Compete, plan.Residual:
		return longSum
	}
	return 0
}

// A trial is a node's value in both runs.
type trial struct {
	exact, disturbed plan.Value
	relative         float64 // their difference, over the magnitude of the first
}

type twoRuns struct {
	machine plan.Machine
	trials  map[plan.Key]trial
}

func (r *twoRuns) step(ctx context.Context, n *plan.Node) (t trial, err error) {
	if _, isKnown := n.Known(); isKnown || len(n.Args()) == 0 {
		return r.trials[n.Key()], nil
	}
	var slots []*plan.Node
	var exact, disturbed []plan.Value
	isDisturbed := false
	for _, arg := range n.Args() {
		if given, ok := r.trials[arg.Key()]; ok {
			slots = append(slots, arg)
			exact = append(exact, given.exact)
			disturbed = append(disturbed, given.disturbed)
			isDisturbed = isDisturbed || given.relative > 0
		}
	}
	one := plan.Compile([]*plan.Node{n}, slots)
	results, err := r.machine.Collect(ctx, one, exact)
	if err != nil {
		return t, err
	}
	t.exact = results[0]
	if isDisturbed {
		if results, err = r.machine.Collect(ctx, one, disturbed); err != nil {
			return t, err
		}
	}
	t.disturbed = disturb(results[0], rounding(n))
	if isDisturbed || rounding(n) > 0 {
		t.relative = difference(t.exact, t.disturbed) / max(magnitude(t.exact), 1e-30)
	}
	r.trials[n.Key()] = t
	return t, nil
}

// disturb changes each sample by up to a share of itself. As in real rounding, equal samples stay equal.
func disturb(v plan.Value, share float64) plan.Value {
	if share == 0 {
		return v
	}
	changed := func(x float64) float64 {
		const golden = 0x9e3779b1 // Fibonacci hashing
		return x + float64(x*share*float64(int32(math.Float32bits(float32(x))*golden))/math.MaxInt32)
	}
	v.Number = changed(v.Number)
	v.Pix = slices.Clone(v.Pix)
	for i, x := range v.Pix {
		v.Pix[i] = float32(changed(float64(x)))
	}
	return v
}

func difference(a, b plan.Value) float64 {
	if a.Pix == nil {
		return math.Abs(a.Number - b.Number)
	}
	gaps := ops.NewMap(a.W, a.H)
	kernel.Sub(gaps.Pix, a.Pix, b.Pix)
	return float64(gaps.Magnitude())
}

func magnitude(v plan.Value) float64 {
	if v.Pix == nil {
		return math.Abs(v.Number)
	}
	return float64(v.Magnitude())
}
