package evolve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"dorsal/lang"
)

// A fitnessFunc scores one chromosome at a time.
type fitnessFunc func(Chromosome) float64

func (f fitnessFunc) Score(_ context.Context, chromosomes []Chromosome) (scores []Score, _ error) {
	for _, c := range chromosomes {
		score := Score{Fitness: f(c)}
		for _, tree := range c {
			score.Cases = append(score.Cases, magenta(Chromosome{tree}))
			score.Size += tree.Size()
		}
		scores = append(scores, score)
	}
	return scores, nil
}

func paperBreeder(t *testing.T, seed uint64, fitness fitnessFunc) *Breeder {
	b := NewBreeder(PaperSettings(), nil, fitness)
	b.Seed = seed
	for _, role := range append(slices.Clone(lang.PaperSets().Visual), lang.PaperSets().EFI) {
		g, err := NewGrammar(role, nil)
		if err != nil {
			t.Fatal(err)
		}
		b.Grammars = append(b.Grammars, g)
	}
	return b
}

func breed(t *testing.T, b *Breeder, generations int, each func(Population)) (p Population) {
	for range generations {
		var err error
		if p, err = b.Next(t.Context(), p); err != nil {
			t.Fatal(err)
		}
		each(p)
	}
	return p
}

// magenta rewards growth, and so presses against the limits of depth.
func magenta(c Chromosome) float64 { return float64(strings.Count(fmt.Sprint(c), "I_m")) }

func TestBreedingKeepsThePapersRules(t *testing.T) {
	b := paperBreeder(t, 1, magenta)
	var first, best float64
	last := breed(t, b, 40, func(p Population) {
		if p.Generation == 1 {
			first = p.Best.Fitness
		}
		if !(p.Best.Fitness >= best) || len(p.Members) != 30 || p.Limit != max(7, b.depth(p.Best.Trees)) {
			t.Fatalf("generation %d: best %g after %g, %d members, limit %d",
				p.Generation, p.Best.Fitness, best, len(p.Members), p.Limit)
		}
		for _, m := range p.Members {
			program := lang.Program{Name: "p", Size: 640, Sets: lang.PaperSets(), Body: m.Trees[2],
				Trees: []lang.Tree{{Name: "EVO_O", Body: m.Trees[0]}, {Name: "EVO_C", Body: m.Trees[1]}}}
			if err := program.Check(); err != nil || b.depth(m.Trees) > 9 || m.Fitness != magenta(m.Trees) {
				t.Fatalf("%v, of depth %d: %v", m, b.depth(m.Trees), err)
			}
		}
		best = p.Best.Fitness
	})
	if !(last.Best.Fitness > first) {
		t.Errorf("the best stayed at %g", first)
	}
}

func TestTheFirstGenerationIsRamped(t *testing.T) {
	b := paperBreeder(t, 2, func(Chromosome) float64 { return 0 })
	b.Start = []Chromosome{{nil, lang.Sym("I_k"), nil}}
	members := breed(t, b, 1, func(Population) {}).Members
	for slot := 2; slot < 30; slot += 2 {
		got := b.Grammars[1].Role.Depth(members[slot].Trees[1])
		want := 2 + slot/2%5
		if got != want {
			t.Errorf("full tree %d has depth %d, want %d", slot, got, want)
		}
	}
	if members[0].Trees[1].Text != "I_k" || members[0].Trees[0] == nil {
		t.Errorf("the program to start from became %v", members[0].Trees)
	}
}

func TestAStoppedFirstGenerationIsThatOfASmallerPopulation(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	tried := 0
	large := paperBreeder(t, 3, func(c Chromosome) float64 {
		tried++
		if tried == 2*BatchSize {
			stop()
		}
		return magenta(c)
	})
	large.Population = 100_000
	partial, err := large.Next(ctx, Population{})
	if err == nil || len(partial.Members) != 2*BatchSize {
		t.Fatalf("it gave %d members, and the error %v", len(partial.Members), err)
	}
	small := paperBreeder(t, 3, magenta)
	small.Population = 2 * BatchSize
	if whole := breed(t, small, 1, func(Population) {}); fmt.Sprint(whole) != fmt.Sprint(partial) {
		t.Errorf("the best is %v, and that of the smaller population %v", partial.Best, whole.Best)
	}
}

func TestTheSeedDecides(t *testing.T) {
	run := func(seed uint64) string {
		return fmt.Sprint(breed(t, paperBreeder(t, seed, magenta), 5, func(Population) {}))
	}
	if first := run(1); first != run(1) || first == run(2) {
		t.Error("one seed must give one result, and two seeds two")
	}
}

func TestSpinFollowsTheWeights(t *testing.T) {
	rng := Stream(1, 1, 1)
	for weights, want := range map[[3]float64][3]int{{1, 0, 3}: {750, 0, 2250}, {}: {1000, 1000, 1000}} {
		var counts [3]int
		for range 3000 {
			counts[Spin(rng, 3, func(i int) float64 { return weights[i] })]++
		}
		for i := range counts {
			if off := counts[i] - want[i]; max(off, -off) > want[i]/10 {
				t.Errorf("weights %v gave %v", weights, counts)
			}
		}
	}
}
