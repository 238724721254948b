package ops

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/internal/base/lists"
)

// The tests hold the fast code to plain statements of its formulas, in float64.

type plane [][]float64

func randomMap(seed uint64, w, h int) Map {
	rng := rand.New(rand.NewPCG(seed, 1))
	m := NewMap(w, h)
	for i := range m.Pix {
		m.Pix[i] = rng.Float32()
	}
	return m
}

func makePlane(w, h int, at func(x, y int) float64) plane {
	p := make(plane, h)
	for y := range p {
		for x := range w {
			p[y] = append(p[y], at(x, y))
		}
	}
	return p
}

func planeOf(m Map) plane {
	return makePlane(m.W, m.H, func(x, y int) float64 { return float64(m.At(x, y)) })
}

func (p plane) at(x, y int) float64 { return p[min(max(y, 0), len(p)-1)][min(max(x, 0), len(p[0])-1)] }

func (p plane) like(at func(x, y int) float64) plane { return makePlane(len(p[0]), len(p), at) }

func (p plane) extremes() (lo, hi float64) {
	all := slices.Concat(p...)
	return slices.Min(all), slices.Max(all)
}

func (p plane) stretched() plane {
	lo, hi := p.extremes()
	return p.like(func(x, y int) float64 { return (p[y][x] - lo) / max(hi-lo, 1e-30) })
}

func (p plane) filtered(across, down []float64, before, step int) plane {
	return makePlane((len(p[0])+step-1)/step, (len(p)+step-1)/step, func(x, y int) (sum float64) {
		for j, wy := range down {
			for i, wx := range across {
				sum += wx * wy * p.at(step*x-before+i, step*y-before+j)
			}
		}
		return sum
	})
}

func (p plane) reduced() plane {
	taps := []float64{1. / 32, 5. / 32, 10. / 32, 10. / 32, 5. / 32, 1. / 32}
	return p.filtered(taps, taps, 2, 2)
}

// widened takes the extreme of each value and its eight neighbours.
func (p plane) widened(extreme func(a, b float64) float64) plane {
	return p.like(func(x, y int) float64 {
		v := p[y][x]
		for n := range 9 {
			v = extreme(v, p.at(x+n%3-1, y+n/3-1))
		}
		return v
	})
}

func (p plane) interpolated(x, y float64) float64 {
	x0, y0 := int(math.Floor(x)), int(math.Floor(y))
	fx, fy := x-float64(x0), y-float64(y0)
	return (1-fy)*((1-fx)*p.at(x0, y0)+fx*p.at(x0+1, y0)) + fy*((1-fx)*p.at(x0, y0+1)+fx*p.at(x0+1, y0+1))
}

func (p plane) competed() plane {
	longer := float64(max(len(p), len(p[0])))
	blurred := func(x, y int, sigma float64) float64 {
		var sum, weights float64
		for v, row := range p {
			for u, value := range row {
				if dx, dy := float64(u-x), float64(v-y); max(math.Abs(dx), math.Abs(dy)) <= math.Ceil(3*sigma) {
					w := math.Exp(-(dx*dx + dy*dy) / (2 * sigma * sigma))
					sum, weights = sum+w*value, weights+w
				}
			}
		}
		return sum / weights
	}
	for range 3 {
		_, hi := p.extremes()
		p = p.like(func(x, y int) float64 {
			return max(0, p[y][x]+0.25*blurred(x, y, 0.02*longer)-2.25*blurred(x, y, 0.25*longer)-0.02*hi)
		})
	}
	return p
}

func requireNear(t *testing.T, what string, got Map, want plane, tolerance float64) {
	t.Helper()
	if got.W != len(want[0]) || got.H != len(want) {
		t.Fatalf("%s is %d × %d, want %d × %d", what, got.W, got.H, len(want[0]), len(want))
	}
	for y, row := range want {
		for x, v := range row {
			if !(math.Abs(float64(got.At(x, y))-v) <= tolerance) {
				t.Fatalf("%s of %d × %d at (%d, %d) is %g, want %g", what, got.W, got.H, x, y, got.At(x, y), v)
			}
		}
	}
}

func apply(f *Filter, src Map) Map {
	dst := NewMap(src.W, src.H)
	f.Apply(dst, src, new(Scratch))
	return dst
}

func awkwardSizes() []image.Point { return []image.Point{{1, 1}, {1, 9}, {2, 3}, {17, 5}, {43, 31}} }

func TestFilters(t *testing.T) {
	bellOf := func(sigma float64) (taps []float64) {
		for i := -math.Floor(2.5 * sigma); i <= 2.5*sigma; i++ {
			taps = append(taps, math.Exp(-i*i/(2*sigma*sigma)))
		}
		return normalised(taps)
	}
	g := bellOf(1)
	onRamp := 2*g[3] + 8*g[4]
	slopes := []float64{-2 * g[0] / onRamp, -g[1] / onRamp, 0, g[3] / onRamp, 2 * g[4] / onRamp}
	for _, size := range awkwardSizes() {
		m := randomMap(1, size.X, size.Y)
		p := planeOf(m)
		for _, sigma := range []float64{0.3, 1, 1.3, 2, 4.5} {
			taps := bellOf(sigma)
			want := p.filtered(taps, taps, len(taps)/2, 1)
			requireNear(t, fmt.Sprint("blur ", sigma), apply(Blur(sigma), m), want, 1e-6)
		}
		requireNear(t, "slope x", apply(SlopeX(), m), p.filtered(slopes, g, 2, 1), 1e-6)
		requireNear(t, "slope y", apply(SlopeY(), m), p.filtered(g, slopes, 2, 1), 1e-6)
	}
}

func TestAReducerTakesRowsInAnyPortions(t *testing.T) {
	var r Reducer
	var s Scratch
	rng := rand.New(rand.NewPCG(1, 1))
	for _, size := range append(awkwardSizes(), image.Pt(16, 300), image.Pt(700, 38)) {
		m := randomMap(1, size.X, size.Y)
		want := planeOf(m)
		for steps := 1; steps <= MaxSteps; steps++ {
			want = want.reduced()
			whole, banded := NewMap(len(want[0]), len(want)), NewMap(len(want[0]), len(want))
			r.Apply(whole, m, steps, &s)
			requireNear(t, "reduced", whole, want, 1e-6)
			for y0, y1 := 0, 0; y0 < banded.H; y0 = y1 {
				y1 = min(y0+1+rng.IntN(9), banded.H)
				for from, to := r.Start(banded, y0, y1, m.W, m.H, steps); from < to; {
					rows := m.Rows(from, min(from+1+rng.IntN(11), to))
					r.Push(rows.Pix, &s)
					from += rows.H
				}
			}
			requireNear(t, "reduced in portions", banded, planeOf(whole), 0)
		}
	}
}

func TestDilateAndErode(t *testing.T) {
	for _, size := range append(awkwardSizes(), image.Pt(90, 75)) {
		m := randomMap(1, size.X, size.Y)
		greatest, least := planeOf(m), planeOf(m)
		for radius := range 70 {
			eroded := m
			for _, stage := range Erode(radius) {
				eroded = apply(stage, eroded)
			}
			requireNear(t, fmt.Sprint("dilate ", radius), m.Dilated(radius), greatest, 0)
			requireNear(t, fmt.Sprint("erode ", radius), eroded, least, 0)
			greatest, least = greatest.widened(math.Max), least.widened(math.Min)
		}
	}
}

func TestCompetition(t *testing.T) {
	for _, size := range append(awkwardSizes(), image.Pt(40, 40), image.Pt(23, 40), image.Pt(67, 60)) {
		c := NewCompetition(size.X, size.Y)
		for _, floor := range []float32{0, -2} {
			m := randomMap(1, size.X, size.Y)
			for i, v := range m.Pix {
				m.Pix[i] = floor + float32(v*v*v*v)
			}
			want := planeOf(m).competed()
			c.Run(m)
			_, hi := want.extremes()
			requireNear(t, "competed", m, want, 2e-5*max(hi, 1))
		}
	}
}

func TestSlopeOfAConstantIsExactlyZero(t *testing.T) {
	m := NewMap(21, 9)
	fill(m.Pix, 0.7391)
	for _, f := range []*Filter{SlopeX(), SlopeY()} {
		if got := apply(f, m).Magnitude(); got != 0 {
			t.Errorf("the slope of a constant reaches %g", got)
		}
	}
}

func TestResize(t *testing.T) {
	m := randomMap(2, 37, 23)
	p := planeOf(m)
	requireNear(t, "enlarged", m.Resize(80, 51), makePlane(80, 51, func(x, y int) float64 {
		return p.interpolated((float64(x)+0.5)*37/80-0.5, (float64(y)+0.5)*23/51-0.5)
	}), 1e-6)
	for _, to := range []image.Point{{10, 7}, {1, 1}, {36, 3}} {
		// Cutting each pixel into as many parts as there are new ones makes every area a whole number of parts.
		requireNear(t, "shrunk", m.Resize(to.X, to.Y), makePlane(to.X, to.Y, func(x, y int) (mean float64) {
			for part := range 37 * 23 {
				mean += p[(y*23+part/37)/to.Y][(x*37+part%37)/to.X] / (37 * 23)
			}
			return mean
		}), 1e-6)
	}
}

func TestAcrossGivesThePlainSums(t *testing.T) {
	diagonals := 0
	for in := 1; in < 260; in += 7 {
		for _, rows := range []int{1, 4, 7} {
			const out = 100
			src := randomMap(3, in, rows)
			dst := NewMap(out, rows)
			bands := resampling(in, out, float64(in)/out)
			blocks := bands.across()
			blocks.apply(dst, src)
			for i, got := range dst.Pix {
				b := bands[i%out]
				want := float32(0)
				for k, w := range b.weights {
					want += float32(w * src.At(b.first+k, i/out))
				}
				if got != want {
					t.Fatalf("from %d × %d, sample %d is %v, want %v", in, rows, i, got, want)
				}
			}
			if blocks[3].diagonal {
				diagonals++
			}
		}
	}
	if diagonals == 0 {
		t.Error("no block was stored by diagonals")
	}
}

func TestAResizerForgetsItsLastImage(t *testing.T) {
	var resizer Resizer
	for i, size := range [][4]int{
		{30, 20, 64, 48}, {30, 20, 64, 48}, {90, 70, 64, 48}, {90, 70, 9, 100}, {9, 100, 9, 100}, {1, 1, 9, 100},
	} {
		im := NewImage(size[0], size[1])
		for k, v := range randomMap(uint64(i), im.W, im.H).Pix {
			im.G[k] = uint16(65535 * v)
		}
		got, want := resizer.Resize(im, size[2], size[3]), im.Resize(size[2], size[3])
		if got.Size() != want.Size() || !slices.Equal(got.G, want.G) {
			t.Errorf("image %d differs", i)
		}
	}
}

func TestAnImageIsResizedAsItsPlanesAre(t *testing.T) {
	im := NewImage(37, 23)
	red := randomMap(2, 37, 23)
	for i, v := range red.Pix {
		im.R[i] = uint16(65535 * v)
		red.Pix[i] = float32(im.R[i])
	}
	for _, to := range []image.Point{{80, 51}, {10, 7}, {9, 60}, {90, 5}} {
		got := im.Resize(to.X, to.Y)
		levels := makePlane(to.X, to.Y, func(x, y int) float64 { return float64(got.R[y*to.X+x]) })
		requireNear(t, "red", red.Resize(to.X, to.Y), levels, 0.51)
	}
}

func TestAFlatImageStaysFlat(t *testing.T) {
	im := NewImage(814, 61)
	for _, plane := range im.Planes() {
		for i := range plane {
			plane[i] = 51143
		}
	}
	for _, size := range []int{7, 640, 1500} {
		for _, plane := range im.Resize(Fit(im.W, im.H, size)).Planes() {
			if slices.Min(plane) != 51143 || slices.Max(plane) != 51143 {
				t.Errorf("at size %d it ranges from %d to %d", size, slices.Min(plane), slices.Max(plane))
			}
		}
	}
}

func TestConspicuity(t *testing.T) {
	for _, size := range []image.Point{{83, 58}, {21, 70}, {3, 1}} {
		level3 := randomMap(3, size.X, size.Y)
		for i := range 6 {
			level3.Pix[min(len(level3.Pix)/2+i/3*size.X+i%3, len(level3.Pix)-1)] += 9
		}
		levels := map[int]plane{3: planeOf(level3)}
		for level := 4; level <= 9; level++ {
			levels[level] = levels[level-1].reduced()
		}
		w, h := len(levels[5][0]), len(levels[5])
		border := math.Round(float64(max(w, h)) / 20)
		fade := func(i, n int) float64 { return min(float64(min(i, n-1-i)+1)/(border+1), 1) }
		total := levels[5].like(func(int, int) float64 { return 0 })
		for _, pair := range [][2]int{{3, 6}, {3, 7}, {4, 7}, {4, 8}, {5, 8}, {5, 9}} {
			centre := levels[pair[0]]
			scale := math.Exp2(float64(pair[0] - pair[1]))
			feature := centre.like(func(x, y int) float64 {
				surround := levels[pair[1]].interpolated((float64(x)+0.5)*scale-0.5, (float64(y)+0.5)*scale-0.5)
				return math.Abs(centre[y][x] - surround)
			})
			for range 5 - pair[0] {
				feature = feature.reduced()
			}
			feature = feature.stretched()
			feature = feature.like(func(x, y int) float64 { return feature[y][x] * fade(x, w) * fade(y, h) }).competed()
			total = total.like(func(x, y int) float64 { return total[y][x] + feature[y][x] })
		}
		got := NewMap(w, h)
		NewCentreSurround(size.X, size.Y).Conspicuity(got, level3, true)
		requireNear(t, "conspicuity", got, total.competed().stretched(), 1e-4)
	}
}

func TestStatistics(t *testing.T) {
	for n := 1; n < 200; n += 3 {
		m := randomMap(uint64(n), n, 1)
		for i := range m.Pix {
			m.Pix[i] = float32(int(m.Pix[i]*20)) - 9 // with ties, and both signs
		}
		sorted := slices.Sorted(slices.Values(m.Pix))
		if lo, hi := m.Range(); lo != sorted[0] || hi != sorted[n-1] || m.Peak() != slices.Index(m.Pix, hi) {
			t.Fatalf("%v: range %g to %g, peak at %d", m.Pix, lo, hi, m.Peak())
		}
		for _, share := range []float64{0, 0.3, 0.5, 1} {
			want := sorted[max(int(math.Ceil(share*float64(n)))-1, 0)]
			if got := m.Quantile(share); got != want {
				t.Fatalf("%v: quantile %g is %g, want %g", m.Pix, share, got, want)
			}
		}
	}
}

func TestStatisticsOfALargeMap(t *testing.T) {
	m := randomMap(6, 1201, 1003)
	m.Pix[700_001], m.Pix[len(m.Pix)-1] = -3, 5
	mean := lists.Sum(m.Pix) / float64(len(m.Pix))
	squares := 0.0
	for _, v := range m.Pix {
		squares += (float64(v) - mean) * (float64(v) - mean) / float64(len(m.Pix))
	}
	if lo, hi := m.Range(); lo != -3 || hi != 5 {
		t.Errorf("the range is %g to %g", lo, hi)
	}
	if !(math.Abs(m.Mean()-mean) <= 1e-7) {
		t.Errorf("the mean is %g, want %g", m.Mean(), mean)
	}
	if !(math.Abs(m.Deviation()-math.Sqrt(squares)) <= 1e-7) {
		t.Errorf("the deviation is %g, want %g", m.Deviation(), math.Sqrt(squares))
	}
	median := slices.Sorted(slices.Values(m.Pix))[len(m.Pix)/2]
	if got := m.Quantile(0.5); got != median {
		t.Errorf("median %g, want %g", got, median)
	}
	want := planeOf(m).stretched()
	Stretch(m, m)
	requireNear(t, "stretched", m, want, 1e-7)
}

func TestRGBARoundsEveryLevel(t *testing.T) {
	im := NewImage(256, 256)
	for i := range im.R {
		im.R[i], im.G[i], im.B[i] = uint16(i), uint16(65535-i), uint16(7*i)
	}
	picture := im.RGBA()
	rounded := func(level uint16) uint8 { return uint8(math.Round(float64(level) / 257)) }
	for i := range im.R {
		want := color.RGBA{rounded(im.R[i]), rounded(im.G[i]), rounded(im.B[i]), 255}
		if got := picture.RGBAAt(i%256, i/256); got != want {
			t.Fatalf("pixel %d is %v, want %v", i, got, want)
		}
	}
}

func TestNormalisations(t *testing.T) {
	row := func(values ...float32) Map { return Map{len(values), 1, values} }
	for _, c := range []struct {
		name     string
		f        func(dst, src Map)
		in, want Map
	}{
		{"stretch", Stretch, row(-1, 0, 3), row(0, 0.25, 1)},
		{"stretch of rounding noise", Stretch, row(1000, 1000.001), row(0, 0)},
		{"equalise", Equalise, row(5, 1, 1, 9), row(0.75, 0.5, 0.5, 1)},
		{"equalise a constant", Equalise, row(2, 2), row(1, 1)},
		{"promote", Promote, row(0, 8, 0, 4, 0), row(0, 0.25, 0, 0.125, 0)},
		{"residual of a constant", Residual, row(2, 2), row(0, 0)},
	} {
		got := randomMap(1, c.in.W, 1)
		c.f(got, c.in)
		requireNear(t, c.name, got, planeOf(c.want), 0)
	}
}

func TestResidual(t *testing.T) {
	const w, h = 9, 6
	transform := func(sign float64, at func(x, y int) complex128) (out [h][w]complex128) {
		for i := range w * h * w * h {
			u, v, x, y := i%w, i/w%h, i/(w*h)%w, i/(w*h*w)
			out[v][u] += at(x, y) * cmplx.Rect(1, sign*2*math.Pi*(float64(u*x)/w+float64(v*y)/h))
		}
		return out
	}
	m := randomMap(5, w, h)
	got := NewMap(w, h)
	spectrum := transform(-1, func(x, y int) complex128 { return complex(float64(m.At(x, y)), 0) })
	back := transform(1, func(u, v int) complex128 {
		mean := 0.0
		for n := range 9 {
			mean += math.Log(cmplx.Abs(spectrum[(v+n/3+h-1)%h][(u+n%3+w-1)%w])) / 9
		}
		return spectrum[v][u] * complex(math.Exp(-mean)/(w*h), 0)
	})
	Residual(got, m)
	requireNear(t, "residual", got, makePlane(w, h, func(x, y int) float64 { return cmplx.Abs(back[y][x]) }), 1e-5)
}

func TestMaskResize(t *testing.T) {
	const w, h = 29, 17
	dense := randomMap(4, w, h)
	mask := Mask{W: w, H: h}
	for y := range h {
		row := make([]byte, w)
		for x := range row {
			row[x] = byte(dense.At(x, y) + 0.15)
		}
		mask.AppendRow(y, row)
	}
	for _, to := range []image.Point{{w, h}, {11, 6}, {70, 41}, {1, 1}} {
		want := makePlane(to.X, to.Y, func(x, y int) float64 {
			return float64(mask.Map().At(int((float64(x)+0.5)*w/float64(to.X)), int((float64(y)+0.5)*h/float64(to.Y))))
		})
		for i := range w * h {
			if x, y := i%w, i/w; mask.Contains(image.Pt(x, y)) {
				want[int((float64(y)+0.5)*float64(to.Y)/h)][int((float64(x)+0.5)*float64(to.X)/w)] = 1
			}
		}
		requireNear(t, "mask", mask.Resize(to.X, to.Y).Map(), want, 0)
	}
}

func BenchmarkConspicuity(b *testing.B) {
	for _, size := range []image.Point{{160, 120}, {160, 160}, {120, 160}} {
		for _, compete := range []bool{false, true} {
			b.Run(fmt.Sprint(size, "/compete=", compete), func(b *testing.B) {
				c := NewCentreSurround(size.X, size.Y)
				level3 := randomMap(1, size.X, size.Y)
				cells := NewMap(size.X/4, size.Y/4)
				level3.Pix[len(level3.Pix)/2+size.X/2] = 100 // a winner, so that no round is skipped
				for b.Loop() {
					c.Conspicuity(cells, level3, compete)
				}
			})
		}
	}
}

// BenchmarkWorkingSize brings photos to 640 on their longer side.
func BenchmarkEnlarge(b *testing.B) {
	for _, w := range []int{40, 320, 400, 480, 600} {
		b.Run(fmt.Sprint(w), func(b *testing.B) {
			src := randomMap(1, w, w*3/4)
			dst := NewMap(640, 480)
			for r := NewResampler(src.Size(), dst.Size(), Stretching(src.Size(), dst.Size())); b.Loop(); {
				r.Apply(dst, src)
			}
		})
	}
}

func BenchmarkWorkingSize(b *testing.B) {
	for _, size := range [][2]int{{64, 64}, {400, 300}, {814, 618}, {6000, 4000}} {
		b.Run(fmt.Sprint(size[0], "x", size[1]), func(b *testing.B) {
			im := NewImage(size[0], size[1])
			for _, plane := range im.Planes() {
				for i := range plane {
					plane[i] = uint16(i)
				}
			}
			var resizer Resizer
			for w, h := Fit(im.W, im.H, 640); b.Loop(); {
				resizer.Resize(im, w, h)
			}
		})
	}
}
