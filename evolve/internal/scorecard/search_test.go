package scorecard

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

const width, height = 160, 128

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A thing is a shape of one colour. Its places are counted from its middle.
type thing struct {
	covers func(x, y int) bool
	colour [3]int // of 255
}

func disc(radius int, colour [3]int) thing {
	return thing{func(x, y int) bool { return x*x+y*y <= radius*radius }, colour}
}

// arrow points right for a direction of 1, and left for −1.
func arrow(direction int) thing {
	return thing{covers: func(x, y int) bool {
		x = x * direction
		y = max(y, -y)
		return -14 <= x && x < 0 && y <= 2 || 0 <= x && x+y <= 14
	}}
}

// photosOf returns photos of a noisy ground with six things on it, of which the first is the target.
func photosOf(seed uint64, n int, thingAt func(rng *rand.Rand, k int) thing) (items []dataset.Item) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for i := range n {
		im := ops.NewImage(width, height)
		for _, plane := range im.Planes() {
			for p := range plane {
				plane[p] = uint16(257 * (120 + rng.IntN(16)))
			}
		}
		marks := make([]byte, width*height)
		for k, place := range rng.Perm(6) {
			middle := image.Pt(20+place%3*52+rng.IntN(16), 24+place/3*60+rng.IntN(20))
			thing := thingAt(rng, k)
			for p := range marks {
				if !thing.covers(p%width-middle.X, p/width-middle.Y) {
					continue
				}
				for c, plane := range im.Planes() {
					plane[p] = uint16(257 * thing.colour[c])
				}
				marks[p] = byte(1 - min(k, 1))
			}
		}
		mask := ops.Mask{W: width, H: height}
		for y := range height {
			mask.AppendRow(y, marks[y*width:][:width])
		}
		items = append(items, dataset.Generated(fmt.Sprint(i), mask, func() *ops.Image { return im }))
	}
	return items
}

func arrows(_ *rand.Rand, k int) thing { return arrow(1 - 2*min(k, 1)) }

func middlingDisc(_ *rand.Rand, k int) thing { return disc([]int{11, 8, 14, 8, 14, 8}[k], [3]int{}) }

func greenDisc(_ *rand.Rand, k int) thing {
	return disc(9, [3]int{200 * min(k, 1), 200, 0})
}

// nothingToLearn gives things of any colour, so that the target is one of six by chance.
func nothingToLearn(rng *rand.Rand, _ int) thing {
	return disc(5+rng.IntN(8), [3]int{rng.IntN(256), rng.IntN(256), rng.IntN(256)})
}

func scorerOf(items []dataset.Item) *score.Scorer {
	return must(score.NewScorer(dataset.New("photos", "generated", items), score.Resources{Memory: memory.Default()}))
}

func configOf(items []dataset.Item) Config {
	sets := lang.ExtendedSets()
	return Config{
		Train: scorerOf(items), Input: stream.Input{Size: width}, Seed: 1, Name: "p", Sets: sets,
		Roles: append(slices.Clone(sets.Visual), sets.EFI),
		Trees: 60,
	}
}

func run(t *testing.T, c Config, generations int) *finder {
	s := must(newFinder(t.Context(), c))
	advance(t, s, generations)
	return s
}

func advance(t *testing.T, s Search, generations int) {
	for range generations {
		if err := s.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func resultOf(t *testing.T, s Search) *Result { return must(s.Result(t.Context())) }

func testScores(t *testing.T, s Search, items []dataset.Item) score.Scores {
	return must(scorerOf(items).Score(t.Context(), score.All, resultOf(t, s).Program))[0]
}

// conjunction gives a red ring among red discs, rings of other colours, and orange rings, all of uneven size and light.
func conjunction(rng *rand.Rand, k int) thing {
	radius, light := 8+rng.IntN(6), 150+rng.IntN(100)
	ring := func(x, y int) bool { return radius*radius/3 <= x*x+y*y && x*x+y*y <= radius*radius }
	red := [3]int{light, light * rng.IntN(25) / 100, light * rng.IntN(25) / 100}
	switch k {
	case 0:
		return thing{ring, red}
	case 1, 2:
		return disc(radius-2*k, red)
	case 3:
		return thing{ring, [3]int{light, light * (40 + rng.IntN(25)) / 100, red[2]}}
	}
	return thing{ring, [3]int{light, red[1], light * (45 + rng.IntN(50)) / 100}}
}

func TestTheSearchLearnsAConjunctionOfShapeAndColour(t *testing.T) {
	t.Parallel()
	test := photosOf(2, 100, conjunction)
	config := configOf(photosOf(1, 24, conjunction))
	last := testScores(t, run(t, config, 10), test)
	config.MaxTerms = 1
	first := testScores(t, run(t, config, 2), test)
	if !(first.FirstHitRate < 0.8) {
		t.Errorf("the set is too easy to notice a loss: one term gives %s", first.DescribeLooks())
	}
	if !(last.FirstHitRate >= 0.9 && last.F1 >= 0.8) {
		t.Errorf("on new photos: %s; %s", last.DescribeLooks(), last.DescribeDetections())
	}
}

func TestCopiesAreChangedOnlyWhereThatDoesNoHarm(t *testing.T) {
	for name, c := range map[string]struct {
		thingAt           func(*rand.Rand, int) thing
		harmful, harmless changes
	}{
		"arrows":  {arrows, mirror, colour}, // other light may hide how steep an edge is
		"sizes":   {middlingDisc, zoom, mirror},
		"colours": {greenDisc, 0, allChanges},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := configOf(photosOf(1, 18, c.thingAt))
			s := run(t, config, 14)
			scores := testScores(t, s, photosOf(2, 40, c.thingAt))
			if s.allowed&c.harmful != 0 || s.allowed&c.harmless != c.harmless || !(scores.FirstHitRate >= 0.9) {
				t.Errorf("it allows the changes %04b; %s", s.allowed, scores.DescribeLooks())
			}
			checkResumes(t, config, s)
		})
	}
}

func TestCrossValidationFindsNothingInRandomLabels(t *testing.T) {
	t.Parallel()
	const seeds = 12
	var rate float64
	var missed []string
	for seed := range uint64(seeds) {
		items := slices.Repeat(photosOf(seed, 12, nothingToLearn), 2) // and each photo has a copy
		s := run(t, configOf(items), 8)
		estimate := resultOf(t, s).Estimate
		if in := estimate.Intervals.FirstHitRate; !(in[0] <= 1./6 && 1./6 <= in[1]) {
			missed = append(missed, estimate.DescribeLooks())
		}
		rate += estimate.FirstHitRate / seeds
	}
	if len(missed) > 2 { // which twelve true 95% intervals do once in 50 times
		t.Errorf("chance lies outside these intervals: %q", missed)
	}
	if !(rate <= 0.25) {
		t.Errorf("the first look is right in %.2f of the photos, where chance gives a sixth", rate)
	}
}

// A fold's learner must propose the same terms whatever the others have learnt, since they have seen its fold.
func TestNoLearnerButTheProgramsTakesFromAnother(t *testing.T) {
	t.Parallel()
	c := configOf(photosOf(1, 12, nothingToLearn))
	s := run(t, c, 0)
	hint := newMeasurement(newView(lang.Call("-", lang.Sym("I_h"), lang.Num(0.123)), ops.CellLevel))
	s.learners[1].pool = []*measurement{hint}
	rng := rand.New(rand.NewPCG(1, 1))
	round := s.round(rng, share{generation: 1, trees: 60})
	for l, offspring := range round.breed(rng, slices.Repeat([]*rand.Rand{rng}, len(s.learners))) {
		isHint := func(m *measurement) bool { return strings.Contains(m.text, "0.123") }
		hasHint := slices.ContainsFunc(offspring, isHint)
		if hasHint != (l < 2) {
			t.Errorf("learner %d is offered the hint: %v", l, hasHint)
		}
	}
}

func TestNoScoreIsGivenThatCannotBeHad(t *testing.T) {
	t.Parallel()
	enough := photosOf(1, fewestToValidate, greenDisc)
	s := run(t, configOf(enough), 1)
	if resultOf(t, s).Estimate == nil {
		t.Fatalf("there is none, since %s", s.whyUnvalidated())
	}
	started := configOf(enough)
	started.Start = []*lang.Program{s.Status().Programs[0]}
	old := run(t, configOf(enough), 0)
	saved := s.Save()
	saved.SawFolds = true
	if err := old.Restore(t.Context(), saved); err != nil {
		t.Fatal(err)
	}
	for name, s := range map[string]Search{
		"too few photos":    run(t, configOf(enough[1:]), 1),
		"copies of too few": run(t, configOf(slices.Repeat(enough[:4], 3)), 1),
		"a start":           run(t, started, 1),
		"an old checkpoint": old,
	} {
		if r := resultOf(t, s); r.Estimate != nil || r.Program.Calibration == nil {
			t.Errorf("with %s there is an estimate, or no calibration", name)
		}
	}
}

func TestIgnoredTargetsAreNotLearntAsGround(t *testing.T) {
	t.Parallel()
	// Four of the six things are green, and only the first of them is labelled.
	items := photosOf(1, 8, func(rng *rand.Rand, k int) thing { return greenDisc(rng, k/4) })
	for i, item := range items {
		im := must(item.Image())
		items[i].Ignore = ops.Mask{W: width, H: height}
		for y := range height {
			row := make([]byte, width)
			for x := range row {
				if im.R[y*width+x] == 0 && !item.Mask.Contains(image.Pt(x, y)) {
					row[x] = 1
				}
			}
			items[i].Ignore.AppendRow(y, row)
		}
	}
	c := configOf(items)
	c.Aim = Detect
	s := run(t, c, 2)
	logOdds := s.learners[0].logOdds(s.learners[0].card)
	for i, v := range s.data.versions {
		own := s.layout.Photos[i].Of(logOdds)
		for cell, weight := range s.layout.Photos[i].Background {
			if weight > 0 && own[cell] > 3 || weight > 0 && v.target.Ignores(cell) {
				t.Fatalf("cell %d of example %d is ground, with log-odds of %g", cell, i, own[cell])
			}
		}
	}
	if scores := testScores(t, s, photosOf(2, 20, greenDisc)); !(scores.F1 >= 0.9) {
		t.Errorf("on photos that are labelled in full: %s", scores.DescribeDetections())
	}
}

// checkResumes holds a search from s's checkpoint to the script of s itself, one generation later.
func checkResumes(t *testing.T, c Config, s Search) {
	t.Helper()
	var saved Saved
	if err := json.Unmarshal(must(json.Marshal(s.Save())), &saved); err != nil {
		t.Fatal(err)
	}
	resumed := must(New(t.Context(), c))
	if err := resumed.Restore(t.Context(), saved); err != nil {
		t.Fatal(err)
	}
	advance(t, s, 1)
	advance(t, resumed, 1)
	if got, want := resultOf(t, resumed).Program.Script(), resultOf(t, s).Program.Script(); got != want {
		t.Errorf("from a checkpoint it gives\n%s\nand not\n%s", got, want)
	}
}

func TestAFormulaIsSmallShallowAndInWords(t *testing.T) {
	t.Parallel()
	items := photosOf(1, 12, middlingDisc)
	for _, item := range items {
		im := must(item.Image())
		im.G, im.B = im.R, im.R
	}
	r := resultOf(t, run(t, configOf(items), 4))
	for _, p := range r.Front {
		if err := p.Check(); err != nil || p.Calibration == nil || !formula.IsAnnotated(p) {
			t.Errorf("%v in\n%s", err, p.Script())
		}
		for name := range p.Mentions() {
			if lang.IsBand(name) && name != "I_int" {
				t.Errorf("grey photos have one band, and this uses %s", name)
			}
		}
	}
	if len(r.Front) == 0 || !slices.Contains(r.Front, r.Program) {
		t.Errorf("the program is not one of the front of %d", len(r.Front))
	}
}

func TestAnEasyTargetGetsFewTerms(t *testing.T) {
	t.Parallel()
	p := resultOf(t, run(t, configOf(photosOf(1, 12, greenDisc)), 6)).Program
	if terms := len(formula.Read(p, p.Body).Terms); terms > 3 {
		t.Errorf("%d terms:\n%s", terms, p.Script())
	}
}

// A countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	end  context.CancelFunc
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.end()
	}
	return c.Context.Err()
}

// The generation that adds copies, or begins a stage, has the most to undo.
func TestAStepThatIsStoppedChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		config      Config
		generations int
	}{
		"finder":   {configOf(photosOf(1, 4, greenDisc)), 4},
		"outliner": {outlinerConfig(cellsOf(1, 2)), stageGenerations},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := must(New(t.Context(), c.config))
			advance(t, s, c.generations)
			want := resultOf(t, s).Program.Script()
			for asked := int64(1); ; asked += 1 + asked/2 {
				ctx := new(countdown)
				ctx.Context, ctx.end = context.WithCancel(t.Context())
				ctx.left.Store(asked)
				if s.Step(ctx) == nil {
					break
				}
				if got := resultOf(t, s).Program.Script(); got != want {
					t.Fatalf("after %d checks it gives\n%s\nwant\n%s", asked, got, want)
				}
			}
		})
	}
}
