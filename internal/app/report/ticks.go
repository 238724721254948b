package report

import (
	"cmp"
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// roundTicks marks an axis at multiples of 1, 2 or 5 times a power of ten.
type roundTicks struct{ whole bool }

func (r roundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range [...]float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	if r.whole {
		step = max(step, 1)
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		v := cmp.Or(i*step, 0) // which must not be written -0
		ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 9, 64)})
	}
	return ticks
}

// nameTicks marks 0, 1, 2… with names.
func nameTicks(names []string) (ticks plot.ConstantTicks) {
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: short(name)})
	}
	return ticks
}
