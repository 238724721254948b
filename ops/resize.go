package ops

import (
	"math"

	"dorsal/internal/parallel"
	"dorsal/ops/kernel"
)

// A Scale is how many source samples one new sample spans, on each axis.
type Scale struct{ X, Y float64 }

// byArea averages the inputs that each output covers.
func byArea(in, out int, scale float64) axis {
	a, most := make(axis, out), int(min(scale, float64(in)))+2
	all, exact := make([]float32, 0, out*most), make([]float64, most)
	for j := range a {
		lo, hi := float64(float64(j)*scale), min(float64(float64(j+1)*scale), float64(in))
		first := min(int(lo), in-1)
		weights := exact[:max(int(math.Ceil(hi))-first, 1)]
		for i := range weights {
			weights[i] = max(min(hi, float64(first+i+1))-max(lo, float64(first+i)), 1e-30)
		}
		for _, w := range normalised(weights) {
			all = append(all, float32(w))
		}
		a[j] = band{first, all[len(all)-len(weights):]}
	}
	return a
}

// linear interpolates between the centres of the inputs, and repeats those at the ends.
func linear(in, out int, scale float64) axis {
	a, all := make(axis, out), make([][2]float32, out)
	for j := range a {
		at := min(max(float64((float64(j)+0.5)*scale)-0.5, 0), float64(in-1))
		first := int(at)
		share := at - float64(first)
		all[j] = [2]float32{float32(1 - share), float32(share)}
		if a[j] = (band{first, all[j][:]}); share == 0 {
			a[j].weights = all[j][:1]
		}
	}
	return a
}

func resampling(in, out int, scale float64) axis {
	if scale > 1 {
		return byArea(in, out, scale)
	}
	return linear(in, out, scale)
}

// Fit returns the size of a w × h picture whose longer side is brought to size.
func Fit(w, h, size int) (int, int) {
	longer := max(w, h)
	side := func(n int) int { return max(1, (2*n*size+longer)/(2*longer)) }
	return side(w), side(h)
}

// Resample fills dst from src, with their top left corners together: by area
// on an axis that shrinks, and linearly between sample centres on one that grows.
func Resample(dst, src Map, by Scale) {
	separable(dst, src, resampling(src.W, dst.W, by.X), resampling(src.H, dst.H, by.Y))
}

// Average is [Resample] by area, whatever the scale.
func Average(dst, src Map, by Scale) {
	separable(dst, src, byArea(src.W, dst.W, by.X), byArea(src.H, dst.H, by.Y))
}

// Resize returns m at another size. It is m itself if that is its size.
func (m Map) Resize(w, h int) Map {
	if w == m.W && h == m.H {
		return m
	}
	out := NewMap(w, h)
	Resample(out, m, Scale{float64(m.W) / float64(w), float64(m.H) / float64(h)})
	return out
}

func separable(dst, src Map, xs, ys axis) {
	if len(ys) > src.H {
		acrossFirst(dst, src, xs.across(), ys)
		return
	}
	byStrips(src.W, src.H, xs, ys,
		func(row []float32, b band) { kernel.Combine(row, b.weights, src.Pix[b.first*src.W:], src.W) },
		func(y int, strip Map) { copy(dst.Pix[y*dst.W:], strip.Pix) })
}

// acrossFirst is for a map that gains rows, since a pass across costs more a sample than one down.
func acrossFirst(dst, src Map, columns across, ys axis) {
	parallel.Rows(dst.W/8, dst.H, func(y0, y1 int) {
		var wide Map // the source's rows from top on
		memory, top, adjacent := Aligned(8*dst.W), 0, []int{0, dst.W}
		for y := y0; y < y1; y++ {
			b := ys[y]
			if b.first+len(b.weights) > top+wide.H {
				top = b.first
				rows := min(max(8, len(b.weights)), src.H-top)
				memory = grown(memory, rows*dst.W)
				wide = Map{dst.W, rows, memory}
				columns.apply(wide, src.Rows(top, top+rows))
			}
			if from := wide.Pix[(b.first-top)*dst.W:]; len(b.weights) == 2 {
				kernel.Weigh2(dst.Row(y), from, adjacent, b.weights)
			} else {
				kernel.Combine(dst.Row(y), b.weights, from, dst.W)
			}
		}
	})
}

// Resize returns the image at another size, as [Resample] makes it. It is im itself if that is its size.
func (im *Image) Resize(w, h int) *Image {
	if w == im.W && h == im.H {
		return im
	}
	out := NewImage(w, h)
	xs, ys := resampling(im.W, w, float64(im.W)/float64(w)), resampling(im.H, h, float64(im.H)/float64(h))
	for i, from := range im.Planes() {
		to := out.Planes()[i]
		byStrips(im.W, im.H, xs, ys,
			func(row []float32, b band) { kernel.CombineLevels(row, b.weights, from[b.first*im.W:], im.W) },
			func(y int, strip Map) { kernel.RoundLevels(to[y*w:][:len(strip.Pix)], strip.Pix) })
	}
	return out
}

// byStrips resamples a w × h source four rows at a time, so that nothing in between leaves the cache.
func byStrips(w, h int, xs, ys axis, mixRows func(row []float32, b band), store func(y int, strip Map)) {
	columns := xs.across()
	effort := max(w, len(xs)) * max(h/len(ys), 1)
	parallel.Rows(effort, len(ys), func(y0, y1 int) {
		mixed, strip := NewMap(w, 4), NewMap(len(xs), 4)
		for y := y0; y < y1; y += 4 {
			rows := min(4, y1-y)
			for i := range rows {
				mixRows(mixed.Row(i), ys[y+i])
			}
			columns.apply(strip, mixed)
			store(y, strip.Rows(0, rows))
		}
	})
}
