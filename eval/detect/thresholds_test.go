package detect

import (
	"math"
	"math/rand/v2"
	"testing"
)

func sortAt(findings []Finding, threshold float64) OperatingPoint {
	point := OperatingPoint{Threshold: threshold}
	for _, f := range findings {
		rejected := !f.Blank && f.Confidence >= threshold
		switch hasTarget := len(f.Objects) > 0; {
		case hasTarget && !rejected:
			point.Escapes++
		case rejected && !hasTarget:
			point.FalseAlarms++
		}
	}
	return point
}

func TestChosenThresholdsAgainstTryingThemAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		const withTarget, steps = 8, 20
		findings := make([]Finding, withTarget+random.IntN(8))
		for i := range findings {
			findings[i] = Finding{Confidence: float64(random.IntN(steps+1)) / steps, Blank: random.IntN(12) == 0}
			if i < withTarget {
				findings[i].Objects = []Object{{}}
			}
		}
		points := OperatingPoints(findings)
		for _, point := range points {
			if want := sortAt(findings, point.Threshold); point != want {
				t.Fatalf("got %+v, want %+v", point, want)
			}
		}
		allowed := random.IntN(withTarget)
		chosen, ok := ChooseThreshold(points, withTarget, float64(allowed)/withTarget)
		for step := range steps + 1 {
			other := sortAt(findings, float64(step)/steps)
			if other.Escapes <= allowed && (!ok || chosen.Escapes > allowed || other.FalseAlarms < chosen.FalseAlarms) {
				t.Fatalf("for %d escapes it chose %+v, and there is %+v", allowed, chosen, other)
			}
		}
	}
}

func TestEscapeBoundWithNoEscape(t *testing.T) {
	got := EscapeBound(0, 30)
	want := 1 - math.Pow(0.05, 1.0/30)
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}
