package stream

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"dorsal/internal/base/memory"
	"dorsal/lang"
	"dorsal/ops"
)

// MeasureRange returns a range for photos that are floats, or that together use little of their own.
// For any others it returns zero, and usually the first photo settles that.
func MeasureRange(ctx context.Context, budget *memory.Budget, photos []Photo) (ops.Range, error) {
	type measure struct {
		data, own ops.Range
		isFloat   bool
	}
	job := Job[measure]{Copies: 1}
	job.Do = func(_ context.Context, _ int, photo Photo) (measure, error) {
		im, err := photo.Load()
		if err != nil {
			return measure{}, err
		}
		return measure{im.DataRange(), im.Range(), im.NeedsRange()}, nil
	}
	data := ops.Range{Lo: math.Inf(1), Hi: math.Inf(-1)}
	var own ops.Range                                        // that all but the floats share
	for _, some := range [][]Photo{photos[:1], photos[1:]} { // nothing is read ahead of the first
		for m, err := range Each(ctx, budget, slices.Values(some), job) {
			if err != nil {
				return ops.Range{}, err
			}
			data = data.Union(m.data)
			if m.isFloat {
				continue
			}
			if !own.IsZero() && m.own != own || !ops.UsesLittle(data, m.own) {
				return ops.Range{}, nil
			}
			own = m.own
		}
	}
	if r := roundRange(data, !own.IsZero()); r != own {
		return r, nil
	}
	return ops.Range{}, nil
}

// roundRange returns round numbers that hold the data, or zero if that is constant.
func roundRange(data ops.Range, isWhole bool) ops.Range {
	unit := ops.Range{Hi: 1}
	switch {
	case data.Span() == 0:
		return ops.Range{}
	case isWhole && data.Lo >= 0 && data.Lo <= data.Hi/2: // a sensor of fewer bits than its files
		_, bits := math.Frexp(math.Round(data.Hi))
		return ops.Range{Hi: math.Ldexp(1, max(bits, 1)) - 1}
	case data.Union(unit) == unit && !ops.UsesLittle(data, unit):
		return unit
	}
	const digits = 12
	margin := data.Span() * 0.1 // later photos will reach a little further
	exponent := 38
	for math.Pow10(exponent) > margin {
		exponent--
	}
	step := math.Pow10(exponent)
	r := ops.Range{
		Lo: significant(step*math.Floor((data.Lo-float64(margin))/step), digits),
		Hi: significant(step*math.Ceil((data.Hi+float64(margin))/step), digits),
	}
	if data.Lo >= 0 {
		r.Lo = max(r.Lo, 0)
	}
	return ops.Range{Lo: max(r.Lo, -math.MaxFloat32), Hi: min(r.Hi, math.MaxFloat32)}
}

func significant(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return v
}

// briefly writes a range for a message.
func briefly(r ops.Range) string {
	return ops.Range{Lo: significant(r.Lo, 6), Hi: significant(r.Hi, 6)}.String()
}

// RangeWarning says why an image's values may not be what a program expects, or returns "".
// The program may be nil. An image that has been given a range gets no warning.
func RangeWarning(p *lang.Program, im *ops.Image) string {
	const advice = "; say which values are black and white with --range LO:HI, or :range"
	switch {
	case im.HasGivenRange():
	case p != nil && !p.Range.IsZero():
		if data := im.DataRange(); isFarOutside(data, p.Range) {
			return fmt.Sprintf("its values span %s, which is far outside what %s was made for, the range %s",
				briefly(data), p.Name, p.Range) + advice
		}
	case im.NeedsRange() && im.Range() != ops.Range{Hi: 1}:
		return fmt.Sprintf("the file has no black and white, so its own range %s is used", briefly(im.Range())) + advice
	case !im.IsEightBit():
		if data := im.DataRange(); data.Span() > 0 && ops.UsesLittle(data, im.Range()) {
			return fmt.Sprintf("it uses only %s of its range %s", briefly(data), briefly(im.Range())) + advice
		}
	}
	return ""
}

// isFarOutside reports whether data is all but black or white in a range, or overshoots it by its whole span.
func isFarOutside(data, r ops.Range) bool {
	margin := r.Span() / 10
	return data.Hi < r.Lo+margin || data.Lo > r.Hi-margin || data.Lo < r.Lo-r.Span() || data.Hi > r.Hi+r.Span()
}
