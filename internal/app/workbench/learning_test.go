package workbench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/data/sample"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func TestStrokesGiveAFormula(t *testing.T) {
	smears(t, 3)
	c := serve(t)
	c.awaitPhase(needsTarget)
	first := strokes(sample.Smear(0).Mask, 3)
	c.do(labelsPath(0), first[0])
	c.awaitPhase(needsBackground)
	for photo := range 2 {
		for _, stroke := range strokes(sample.Smear(uint64(photo)).Mask, 3) {
			c.do(labelsPath(photo), stroke)
		}
	}
	l := c.awaitScore()
	if got := dice(c.outlined(l.Formula.ID, 2), sample.Smear(2).Mask); got < 0.7 || l.Score.Dice < 0.9 {
		t.Errorf("Dice %.3f on a new photo and %.3f cross-validated, of\n%s", got, l.Score.Dice, l.Formula.Script)
	}
	for photo := range 2 {
		c.do(labelsPath(photo), edit{Tool: "clear"})
	}
	if c.awaitPhase(needsTarget).Learning.Formula != nil {
		t.Error("the formula has outlived its labels")
	}
}

func TestAnEditIsScoredAndKept(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	id := c.useScript(violet)
	for _, stroke := range strokes(sample.Smear(0).Mask, 4) {
		c.do(labelsPath(0), stroke)
	}
	refitted := c.awaitScore()
	if f := refitted.Formula; f.ID == id || len(f.Sums[0].Terms) != 2 || refitted.Phase != paused {
		t.Fatalf("strokes made the edit into\n%s", f.Script)
	}
	c.do(fmt.Sprintf("formulas/%d/terms", refitted.Formula.ID), map[string][]int{"off": {0}})
	without := c.awaitScore()
	if !without.Formula.Sums[0].Terms[0].Off || strings.Contains(without.Formula.Script, "EVO_blue") {
		t.Errorf("with the term off:\n%s", without.Formula.Script)
	}
	if without.Score.Dice > refitted.Score.Dice-0.02 {
		t.Errorf("the score went from %.3f to %.3f", refitted.Score.Dice, without.Score.Dice)
	}
	c.do(fmt.Sprintf("formulas/%d/terms", without.Formula.ID), map[string][]int{"off": {}})
	if again := c.awaitScore(); again.Formula.Script != refitted.Formula.Script {
		t.Errorf("with the term on again:\n%s", again.Formula.Script)
	}
}

func TestAFaultIsPlacedAsJavaScriptCounts(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	for script, want := range map[string]fault{
		"; 🔬é\n(model m (rmap I_r))": {Message: "unknown function rmap", Start: 16, End: 20},
		"(model m I_r)":              {Message: "gives no outlines", End: 13},
		`(import "other.dorsal")`:    {Message: "import nothing", Start: 8, End: 22},
		"":                           {Message: "holds no program"},
	} {
		got := ask[scriptResult](c, "formulas", map[string]string{"script": script}).Fault
		isPlaced := got != nil && got.Start == want.Start && got.End == want.End
		if !isPlaced || !strings.Contains(got.Message, want.Message) {
			t.Errorf("%q: got %+v, want %+v", script, got, want)
		}
	}
}

func TestPointsAddUpToWhatIsOutlined(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	id := c.useScript(violet)
	x, y := sample.Smear(0).Mask.Parts()[0].Centroid()
	layer := func(name string) string { return fmt.Sprintf("formulas/%d/photos/0/%s%s", id, name, whole(smearSize)) }
	points := ask[pixelPoints](c, fmt.Sprintf("%s&x=%.0f&y=%.0f", layer("points"), x, y), nil)
	blue, green, total, chance := points.Values[0], points.Values[1], points.Values[2], points.Values[3]
	if blue != 10 || math.Abs(blue+green-5-total) > 1e-5 || math.Abs(1/(1+math.Exp(-total))-chance) > 1e-5 {
		t.Errorf("the points are %v", points.Values)
	}
	if _, _, _, opacity := c.picture(layer("maps/0")).At(points.X, points.Y).RGBA(); opacity < 0xc000 {
		t.Errorf("the term's map has an opacity of %d where it holds", opacity)
	}
	if _, _, _, opacity := c.picture(layer("doubt")).At(points.X, points.Y).RGBA(); opacity > 0x1000 {
		t.Errorf("the doubt has an opacity of %d where there is none", opacity)
	}
}

func TestOutlinesBecomeLabels(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	id := c.useScript(violet)
	outlines := must(c.layers.outlines(t.Context(), c.candidate(id), 0))
	x, y := outlines[0].Mask.Centroid()
	c.do(labelsPath(0), box("object", x, y, x+2, y+2))
	c.refuses(labelsPath(0), edit{Tool: "accept", Formula: id, Points: [][2]float64{{-1, -1}}}, "no outline there")
	c.do(labelsPath(0), edit{Tool: "accept", Formula: id, Points: [][2]float64{{x, y}}})
	if p := c.labels.painting(0); len(p.Objects) != 1 || !slices.Equal(p.Targets().Runs, outlines[0].Mask.Runs) {
		t.Errorf("one outline gave %s", onDisk(t, "0.png"))
	}
	x, y = outlines[1].Mask.Centroid()
	c.do(labelsPath(0), box(background, x, y, x+2, y+2))
	c.do(labelsPath(0), edit{Tool: "accept-all", Formula: id})
	p := c.labels.painting(0)
	if len(p.Objects) != len(outlines) || p.Unpainted().Area() > 0 || p.Targets().Area() != c.outlined(id, 0).Area()-4 {
		t.Errorf("%d outlines gave %s", len(outlines), onDisk(t, "0.png"))
	}
}

func TestTheLeastSurePhotoIsOffered(t *testing.T) {
	smears(t, 3)
	unsure := ops.NewImage(64, 64) // a bluish grey, half-way up the ramp
	for i := range unsure.B {
		unsure.B[i] = math.MaxUint16 / 50
	}
	check(imagefile.Write("1.png", unsure))
	c := serve(t)
	if got := ask[int](c, fmt.Sprintf("formulas/%d/least-sure", c.useScript(violet)), nil); got != 1 {
		t.Errorf("photo %d was offered", got)
	}
}
