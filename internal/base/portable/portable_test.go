package portable

import (
	"math"
	"testing"
)

func TestAgreesWithMath(t *testing.T) {
	near := func(name string, x, got, want float64) {
		if !(math.Abs(got-want) <= 1e-13*max(1, math.Abs(want))) {
			t.Fatalf("%s(%g) = %g, want %g", name, x, got, want)
		}
	}
	for x := -40.0; x < 40; x += 0.0137 {
		near("Exp", x, Exp(x), math.Exp(x))
		near("Log", x, Log(math.Exp(x)), x)
		sin, cos := SinCos(x)
		near("sin", x, sin, math.Sin(2*math.Pi*x))
		near("cos", x, cos, math.Cos(2*math.Pi*x))
	}
}
