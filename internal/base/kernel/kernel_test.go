package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// inputs are rows long enough for any kernel that writes n values.
type inputs struct {
	n      int
	rows   [6][]float32
	shares []float32
	levels []uint16
	bytes  []uint8
}

func newInputs(rng *rand.Rand, n int) inputs {
	awkward := []float32{
		0, float32(math.Copysign(0, -1)), 1, -1, 0.5, Tiny, -Tiny, 9e-7, 1e-40, Limit, -Limit, 27, 65535.4,
	}
	in := inputs{n: n, levels: make([]uint16, 8*n+16)}
	for i := range in.levels {
		in.levels[i] = uint16(rng.Uint32())
		in.bytes = append(in.bytes, uint8(rng.Uint32()))
		in.shares = append(in.shares, float32(rng.IntN(61))/60)
	}
	for r := range in.rows {
		for range 8*n + 32 {
			v := float32(rng.NormFloat64() * math.Pow(10, float64(rng.IntN(5)-2)))
			if rng.IntN(4) == 0 {
				v = awkward[rng.IntN(len(awkward))]
			}
			in.rows[r] = append(in.rows[r], v)
		}
	}
	return in
}

// A call runs one kernel. It may write to all of dst, which holds 4n values.
type call func(dst []float32, in inputs)

// whole is the call of a kernel that writes whole numbers.
func whole[T uint16 | uint32 | int32](run func(dst []T, in inputs)) call {
	return func(dst []float32, in inputs) {
		numbers := make([]T, len(dst))
		run(numbers, in)
		for i, n := range numbers {
			dst[i] = math.Float32frombits(uint32(n))
		}
	}
}

// onBlocks is the call of a kernel that works in place on a batch of blocks. It writes sums of their values.
func onBlocks(run func(v []int32, n int)) call {
	return whole(func(dst []int32, in inputs) {
		v := make([]int32, 8*BlockRow)
		for i := range v {
			v[i] = int32(int16(in.levels[i%(8*in.n+16)])) << (i % 11)
		}
		run(v, in.n)
		for i := 0; i < len(v) && len(dst) > 0; i++ {
			dst[i%len(dst)] += v[i]
		}
	})
}

func calls() map[string]call {
	all := map[string]call{
		"Fill":      func(dst []float32, in inputs) { Fill(dst[:in.n], 3) },
		"AddScaled": func(dst []float32, in inputs) { AddScaled(dst[:in.n], in.rows[0], in.rows[1], 0.3) },
		"Logistic":  func(dst []float32, in inputs) { Logistic(dst[:in.n], dst[in.n:], in.rows[0]) },
		"Threshold": func(dst []float32, in inputs) { Threshold(dst[:in.n], in.rows[0], 0.5) },
		"Rescale":   func(dst []float32, in inputs) { Rescale(dst[:in.n], in.rows[0], -2, 7) },
		"Ramp":      func(dst []float32, in inputs) { Ramp(dst[:in.n], in.rows[0], -2, 0.3) },
		"Norm":      func(dst []float32, in inputs) { Norm(dst[:in.n], in.rows[0], in.rows[1], 0.7) },
		"AddRamp":   func(dst []float32, in inputs) { AddRamp(dst[:in.n], in.rows[0], in.rows[1], -3, -2, 0.3) },
		"AddRamps": func(dst []float32, in inputs) {
			AddRamps(dst[:in.n], in.rows[0], in.rows[1], in.rows[2], -3, -2, 0.3, 1, -0.7)
		},
		"Eigenvalue": func(dst []float32, in inputs) {
			Eigenvalue(dst[:in.n], in.rows[0], in.rows[1], in.rows[2], -1, -2.5)
		},
		"Deepen":  func(dst []float32, in inputs) { Deepen(dst[:in.n], in.rows[0], in.rows[1], 3) },
		"Shallow": func(dst []float32, in inputs) { Shallow(dst[:in.n], in.rows[0]) },
		"Nearest": func(dst []float32, in inputs) { Nearest(dst[:in.n], in.shares, in.shares[2:7], 2, 1.9) },
		"Compete": func(dst []float32, in inputs) {
			Compete(dst[:in.n], in.rows[0], in.rows[1], in.rows[2], in.rows[3], 0.3)
		},
		"Hue":       func(dst []float32, in inputs) { Hue(dst[:in.n], in.rows[0], in.rows[1], in.rows[2]) },
		"Intensity": func(dst []float32, in inputs) { Intensity(dst[:in.n], in.rows[0], in.rows[1], in.rows[2]) },
		"Cone": func(dst []float32, in inputs) {
			Cone(dst[:in.n], in.rows[0], in.rows[1], in.rows[2], in.rows[3])
		},
		"FromLevels":  func(dst []float32, in inputs) { FromLevels(dst[:in.n], in.levels) },
		"RoundLevels": whole(func(dst []uint16, in inputs) { RoundLevels(dst[:in.n], in.rows[0]) }),
		"BlendToLevels": whole(func(dst []uint16, in inputs) {
			levels := make([]float32, in.n+1)
			CombineLevels(levels, []float32{1}, in.levels, 0)
			BlendToLevels(dst[:in.n], levels, levels[1:], 0.3, 0.7)
		}),
		"StepsBelow": whole(func(dst []uint16, in inputs) { StepsBelow(dst, in.shares, 20, in.n, 2, in.n+in.n/2) }),
		"Bin":        whole(func(dst []uint16, in inputs) { Bin(dst[:in.n], in.shares, 0.1, 30, 24) }),
		"BlendChroma": whole(func(dst []uint32, in inputs) {
			BlendChroma(dst[:in.n], in.bytes, in.bytes[1:], in.bytes[2:], in.bytes[3:], 6)
		}),
		"PackLevels": whole(func(dst []uint32, in inputs) {
			PackLevels(dst[:in.n], in.levels, in.levels[1:], in.levels[2:], []uint32{1, 1 << 8, 1 << 16}, 255<<24)
		}),
		"FromYCbCr": whole(func(dst []uint16, in inputs) {
			chroma := make([]uint32, in.n)
			BlendChroma(chroma, in.bytes, in.bytes[1:], in.bytes[2:], in.bytes[3:], 6)
			FromYCbCr(dst[:in.n], dst[in.n:], dst[2*in.n:], in.bytes, chroma, []float32{16, 1.2, 1.6, 0.4, 0.8, 2})
		}),
		"InverseAcross": onBlocks(func(v []int32, n int) { InverseAcross(v, 8, min(n, Blocks)) }),
		"InverseDown":   onBlocks(InverseDown),
		"PackSamples": onBlocks(func(v []int32, n int) {
			packed := make([]uint32, 16*Blocks)
			PackSamples(packed, v, 16, min(n, Blocks))
			for i, word := range packed {
				v[i] = int32(word)
			}
		}),
		"Fade": func(dst []float32, in inputs) {
			Fade(dst, in.rows[0], in.rows[1], -2, 7, in.n, 2, in.n+in.n/2)
		},
		"Combine": func(dst []float32, in inputs) { Combine(dst[:in.n], in.rows[0][:5], in.rows[1], in.n+1) },
		"CombineLevels": func(dst []float32, in inputs) {
			CombineLevels(dst[:in.n], in.rows[0][:5], in.levels, in.n+1)
		},
		"Saturate": whole(func(dst []uint16, in inputs) {
			Saturate(dst[:in.n], dst[in.n:], dst[2*in.n:], in.levels, in.levels[in.n:], in.levels[2*in.n:], 350)
		}),
		"Moments": func(dst []float32, in inputs) {
			Moments(dst[:in.n], dst[in.n:], in.rows[0], 5, in.n+1, 0.3)
		},
		"Extremes": func(dst []float32, in inputs) {
			Extremes(dst[:in.n], dst[in.n:], in.rows[0], in.rows[1], 5, in.n+1)
		},
		"Contrast": func(dst []float32, in inputs) {
			Contrast(dst, in.rows[0], in.rows[1][:in.n], in.rows[2], in.rows[3][:3], in.n)
		},
		"ReduceDown": func(dst []float32, in inputs) {
			ReduceDown(dst, in.rows[0], in.rows[1], dst[2*in.n:][:in.n], dst[3*in.n:], 2, in.n, in.n+1)
		},
		"ReduceDownTwice": func(dst []float32, in inputs) {
			copy(dst, in.rows[1])
			ReduceDownTwice(dst, in.rows[0], dst[in.n:][:in.n/2], dst[in.n+in.n/2:], dst[2*in.n:], dst[3*in.n:], 2, in.n/2, in.n/2+1)
		},
		"ReduceAcross": func(dst []float32, in inputs) { ReduceAcross(dst, in.rows[0], in.n, 3, in.n, 2*in.n+1) },
		"Diagonals": func(dst []float32, in inputs) {
			Diagonals(dst, in.rows[0], in.rows[1], in.n/2, in.n/2+1, in.n, 2, 3, in.n/2)
		},
		"Product": func(dst []float32, in inputs) {
			Product(dst, in.rows[0], in.rows[1], in.n/2, 4, in.n, 2, 3, in.n/2)
		},
	}
	for name, f := range map[string]func(dst, a []float32){
		"Abs": Abs, "Square": Square, "Sqrt": Sqrt, "Half": Half, "Complement": Complement,
		"Log2": Log2, "Exp": Exp, "Chance": Chance,
	} {
		all[name] = func(dst []float32, in inputs) { f(dst[:in.n], in.rows[0][1:]) }
	}
	for name, f := range map[string]func(dst, a, b []float32){
		"Add": Add, "Sub": Sub, "Mul": Mul, "Div": Div, "AbsAdd": AbsAdd, "AbsSub": AbsSub,
		"Min": Min, "Max": Max, "Above": Above, "Ink": Ink,
	} {
		all[name] = func(dst []float32, in inputs) { f(dst[:in.n], in.rows[0][1:], in.rows[1]) }
	}
	for name, f := range map[string]func(dst, src []float32, offsets []int, weights []float32){
		"Weigh": Weigh, "Blur5": Blur5, "Blur7": Blur7, "Blur11": Blur11, "Slope5": Slope5,
		"Greatest": Greatest, "Least": Least,
		"Weigh2": Weigh2, "Greatest5": Greatest5, "Least5": Least5,
	} {
		all[name] = func(dst []float32, in inputs) {
			offsets := []int{3 * in.n, 0, in.n, 2 * in.n, 5 * in.n, 9, 1, 2, 3, 4, 4 * in.n}
			f(dst[:in.n], in.rows[0], offsets, in.rows[1][:11])
		}
	}
	return all
}

func on(p path, run func()) {
	defer func(was path) { widest = was }(widest)
	widest = p
	run()
}

func TestEveryPathGivesThePlainBits(t *testing.T) {
	t.Log("widest path:", Path())
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		in := newInputs(rng, n)
		for name, run := range calls() {
			var want []float32
			for p := plain; p <= widest; p++ {
				got := slices.Repeat([]float32{-7}, 4*n) // a write past the end shows
				on(p, func() { run(got, in) })
				if p == plain {
					want = got
				}
				for i := range got {
					if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
						t.Fatalf("%s, path %d, length %d: element %d is %g, want %g", name, p, n, i, got[i], want[i])
					}
				}
			}
		}
	}
}

func TestShortInputPanics(t *testing.T) {
	for name, run := range calls() {
		if name == "Fill" {
			continue
		}
		in := newInputs(rand.New(rand.NewPCG(1, 2)), 40)
		in.levels, in.bytes, in.shares = in.levels[:10], in.bytes[:10], in.shares[:10]
		for r := range in.rows {
			in.rows[r] = in.rows[r][:10]
		}
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s read past its input", name)
				}
			}()
			run(make([]float32, 160), in)
		}()
	}
}

func TestExpAndLog2AreAccurate(t *testing.T) {
	got := make([]float32, 1)
	for x := float32(-27); x <= 27; x += 0.0013 {
		Exp(got, []float32{x})
		if !(math.Abs(float64(got[0])/math.Exp(float64(x))-1) <= 4e-7) {
			t.Fatalf("exp %g = %g, want %g", x, got[0], math.Exp(float64(x)))
		}
	}
	for x := float32(Tiny); x <= Limit; x *= 1.0007 {
		want := math.Log2(float64(x))
		Log2(got, []float32{-x})
		if !(math.Abs(float64(got[0])-want) <= 4e-7*math.Abs(want)) {
			t.Fatalf("log2 %g = %g, want %g", x, got[0], want)
		}
	}
}

func TestFromLevelsRoundsAsADivisionDoes(t *testing.T) {
	got := make([]float32, 1)
	for level := range 1 << 16 {
		FromLevels(got, []uint16{uint16(level)})
		if got[0] != float32(level)/65535 {
			t.Fatalf("level %d gives %g", level, got[0])
		}
	}
}

func BenchmarkKernel(b *testing.B) {
	const n = 640
	in := newInputs(rand.New(rand.NewPCG(1, 2)), n)
	dst := make([]float32, 4*n)
	for _, row := range in.rows {
		for i := range row {
			row[i] = 0.1 + float32(i%7) // subnormals would time the CPU's slow path
		}
	}
	for name, run := range calls() {
		b.Run(fmt.Sprint(name, "/", Path()), func(b *testing.B) {
			for b.Loop() {
				run(dst, in)
			}
		})
	}
}

// BenchmarkCopy gives the bandwidth of memory, read and written, for one core.
func BenchmarkCopy(b *testing.B) {
	from, to := slices.Repeat([]float32{1}, 1<<25), slices.Repeat([]float32{2}, 1<<25)
	b.SetBytes(2 * 4 * int64(len(from)))
	for b.Loop() {
		copy(to, from)
	}
}
