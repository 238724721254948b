package study

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

func winners(r recipe.Recipe, scripts ...string) Group {
	return Group{r, lists.Map(scripts, func(script string) *Run {
		return &Run{Result: &recipe.Result{Program: must(parseProgram("winner", script))}}
	})}
}

func used(uses []Use) []Use {
	return slices.DeleteFunc(slices.Clone(uses), func(u Use) bool { return u.Winners == 0 })
}

func TestUsageAndReducedSets(t *testing.T) {
	g := winners(recipe.Builtin(recipe.Paper),
		"(ads a (EVO_O (+ (D_x I_m) (D_x I_m))) (EVO_C (exp I_h)) (EFI (sq CM_O)))",
		"(ads b (EVO_O (D_x I_r)) (EFI (D_yy CM_O)))")
	orientation, colour := g.Usage()[0], g.Usage()[1]
	if want := []Use{{"+", 1, 1}, {"D_x", 2, 3}}; !slices.Equal(used(orientation.Functions), want) {
		t.Errorf("the functions are %v, want %v", used(orientation.Functions), want)
	}
	if want := []Use{{"I_r", 1, 1}, {"I_m", 1, 2}}; !slices.Equal(used(orientation.Terminals), want) {
		t.Errorf("the terminals are %v, want %v", used(orientation.Terminals), want)
	}
	if colour.Winners != 0 || len(used(colour.Functions)) > 0 {
		t.Errorf("a tree that no EFI uses was counted: %v", colour)
	}
	scope, _, err := declare("reduced", g.Reduced())
	sets := must(scope, err).FindSets("paper-reduced").Sets
	got := [][]string{
		sets.Visual[0].Functions, sets.Visual[0].Leaves, sets.Visual[1].Leaves, sets.EFI.Functions, sets.EFI.Leaves,
	}
	paper := lang.PaperSets()
	want := [][]string{{"+", "D_x"}, {"I_r", "I_m"}, paper.Visual[1].Leaves, {"sq"}, paper.EFI.Leaves}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the reduced sets are %v, want %v", got, want)
	}
}

func TestTermsAreCountedAsOneRole(t *testing.T) {
	g := winners(recipe.Builtin(recipe.Terms),
		"(ads a :sets extended (EVO_1 (blur I_m 3)) (EVO_2 I_m) (EFI (+ (* 2 VM_1) VM_2 CS_Int)))")
	usage := g.Usage()
	got := slices.Concat(used(usage[0].Functions), used(usage[0].Terminals), used(usage[1].Terminals))
	if want := []Use{{"blur", 1, 1}, {"I_m", 1, 2}, {"VM", 1, 2}, {"CS_Int", 1, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	const want = "2 evolved dimensions and intensity"
	if got := g.Dimensions(g.Runs[0].Program); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBestIsChosenOnTraining(t *testing.T) {
	const script = "(ads a (EFI CM_Int))"
	g := winners(recipe.Builtin(recipe.Paper), script, script, script)
	g.Runs[0].Test.Fitness = 20
	g.Runs[0].Train = score.Scores{Fitness: 1, FalseDetections: 3}
	g.Runs[1].Train = score.Scores{Fitness: 9, FalseDetections: 2}
	g.Runs[2].Train = score.Scores{Fitness: 5, FalseDetections: 1}
	for fitness, want := range map[string]int{recipe.FMeasure: 1, recipe.FalseDetections: 2} {
		g.Recipe.Fitness = fitness
		if g.Best() != g.Runs[want] {
			t.Errorf("%s: the best is number %d, want %d", fitness, slices.Index(g.Runs, g.Best()), want)
		}
	}
}

// near is false if either is NaN.
func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

// pairsBelow counts as the definition of the test does.
func pairsBelow(values []float64, inA uint) (share float64) {
	for i, a := range values {
		for j, b := range values {
			if inA>>i&1 == 1 && inA>>j&1 == 0 && a <= b {
				share += min(b-a+0.5, 1)
			}
		}
	}
	return share / float64(bits.OnesCount(inA)*(len(values)-bits.OnesCount(inA)))
}

func TestRankTestAgainstEverySubset(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		values := make([]float64, 10)
		n := 1 + rng.IntN(9)
		for i := range values {
			values[i] = float64(rng.IntN(5))
		}
		wantBelow := pairsBelow(values, 1<<n-1)
		var extreme, subsets float64
		for subset := range uint(1 << len(values)) {
			if bits.OnesCount(subset) != n {
				continue
			}
			subsets++
			if math.Abs(pairsBelow(values, subset)-0.5) >= math.Abs(wantBelow-0.5)-1e-9 {
				extreme++
			}
		}
		below, p := rankTest(values[:n], values[n:])
		if !near(below, wantBelow, 1e-9) || !near(p, extreme/subsets, 1e-9) {
			t.Errorf("%v against %v: got %v and p = %v, want %v and %v",
				values[:n], values[n:], below, p, wantBelow, extreme/subsets)
		}
	}
}

func TestRankTestOfManyRunsIsNearTheExactOne(t *testing.T) {
	var a, b []float64
	var ranks []int
	for i := range 51 {
		a = append(a, float64(i))
		b = append(b, float64(i)+5.5)
		ranks = append(ranks, 2*i+1, -2*i-1)
	}
	below, p := rankTest(a, b)
	if exact := exactTail(ranks, 51, int(math.Round((below-0.5)*2*51*51))); !near(p, exact, 0.001) {
		t.Errorf("p is %v, and exactly %v", p, exact)
	}
}

func TestBootstrapDoubtsAGainOnThreePhotos(t *testing.T) {
	on := func(falseLooks []uint8) []score.Scores {
		outcomes := lists.Map(falseLooks, func(n uint8) score.Outcome { return score.Outcome{FalseDetections: n} })
		return []score.Scores{score.Summarise("", outcomes)}
	}
	ones := slices.Repeat([]uint8{1}, 40)
	lumpy := append(make([]uint8, 37), 20, 20, 20)
	if c := falseLooks.compare("", "", on(ones), on(lumpy)); !(c.Difference == -0.5 && c.Low < -0.5 && c.High > 0) {
		t.Errorf("a gain on three photos: %+v", c)
	}
	worse := lists.Map(lumpy, func(n uint8) uint8 { return max(n, 1) })
	if c := falseLooks.compare("", "", on(lumpy), on(worse)); !(c.High < 0) {
		t.Errorf("a steady gain, which only pairing shows: %+v", c)
	}
}

func TestQuantileIsType7(t *testing.T) {
	for share, want := range map[float64]float64{0: 1, 0.1: 1.3, 0.5: 3, 1: 8} {
		if got := Quantile([]float64{8, 1, 4, 2}, share); !near(got, want, 1e-12) {
			t.Errorf("at %g: got %g, want %g", share, got, want)
		}
	}
}
