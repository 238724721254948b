package action

import (
	"context"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/formula"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
)

// maxTerms bounds a page at what one can scroll through.
const maxTerms = 200

// Points are what each term of a weighted sum gives at some places of a photo.
type Points struct {
	Program string      `json:"program"`
	Image   string      `json:"image"`
	Found   *int        `json:"found,omitempty"` // how many in the whole photo; nil if the program cannot tell
	Places  []Place     `json:"places"`
	Sums    []SumPoints `json:"sums"`
	Legend  []string    `json:"-"`
}

// SumPoints are the points of one tree. Each list has a figure for each place.
type SumPoints struct {
	Tree    string       `json:"tree"`
	Title   string       `json:"title,omitempty"` // what the sentences of an outliner call it
	Class   string       `json:"class,omitempty"`
	Bias    float64      `json:"bias"`
	Terms   []TermPoints `json:"terms"`
	Totals  []float64    `json:"totals"`
	Chances []float64    `json:"chances,omitempty"` // what the totals come to, if the program says

	firstRow int // terms are numbered through the whole page
	tint     ops.Map
}

// TermPoints are the points of one term.
type TermPoints struct {
	Sentence string    `json:"sentence"`
	Formula  string    `json:"formula"`
	Weight   float64   `json:"weight"`
	Points   []float64 `json:"points"`

	most float64 // that it gives anywhere in the photo
	tint ops.Map
}

// A pointsCounter computes the maps of a program's terms, and reads them at the places.
type pointsCounter struct {
	program   *lang.Program
	look      *Look
	points    *Points
	thumbnail image.Point

	lowerer *plan.Lowerer
	roots   []*plan.Node
	readers []func(*mapSummary) // one for each root
}

func countPoints(ctx context.Context, p *lang.Program, look *Look, at *image.Point) (*Points, error) {
	points := &Points{Program: p.Name, Image: look.Photo.Name, Legend: formula.Legend(p)}
	if err := points.choosePlaces(p, look, at); err != nil {
		return nil, err
	}
	trees := formula.Sums(p.Effective())
	sums := lists.Map(trees, func(t lang.Tree) formula.Sum { return formula.Read(p, t.Body) })
	terms := 0
	for _, sum := range sums {
		terms += len(sum.Terms)
	}
	if terms > maxTerms {
		return nil, fmt.Errorf("%s has %d terms, and one page holds at most %d", p.Name, terms, maxTerms)
	}
	c := pointsCounter{program: p, look: look, points: points, lowerer: plan.NewLowerer()}
	c.thumbnail = draw.Fit(look.Size, draw.ScorecardMapBox(terms))
	points.Sums = make([]SumPoints, len(trees))
	row := 1
	for i, tree := range trees {
		if err := c.addSum(&points.Sums[i], tree, sums[i]); err != nil {
			return nil, err
		}
		points.Sums[i].firstRow = row
		row += len(sums[i].Terms)
	}
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	points.addVerdicts(p)
	return points, nil
}

// add has read called with the map of an expression.
func (c *pointsCounter) add(expr *lang.Node, read func(*mapSummary)) error {
	root, err := lowerToMap(c.lowerer, c.program, expr)
	if err != nil {
		return err
	}
	c.roots = append(c.roots, root)
	c.readers = append(c.readers, read)
	return nil
}

// lowerToMap returns the node of an expression as a map on the grid where the program decides, even if it is a number.
func lowerToMap(lowerer *plan.Lowerer, p *lang.Program, expr *lang.Node) (*plan.Node, error) {
	root, err := lowerer.Lower(p, expr)
	switch {
	case err != nil:
		return nil, err
	case root.IsNumber():
		zero := lang.Call("-", lang.Sym("I_r"), lang.Sym("I_r"))
		return lowerToMap(lowerer, p, lang.Call("+", zero, expr))
	case p.IsOutliner():
		return plan.OnPixels(root), nil
	}
	return plan.Cells(root, plan.Photo()), nil
}

// run computes the maps, an outliner's in tiles if the photo is large, and calls their readers.
func (c *pointsCounter) run(ctx context.Context) error {
	working, err := c.look.Photo.Working(stream.InputOf(c.program))
	if err != nil {
		return err
	}
	summaries := lists.Map(c.roots, func(root *plan.Node) *mapSummary {
		return newMapSummary(c.look.Size, root.Grid(working.Grid.Base), c.points.Places, c.thumbnail)
	})
	machine := plan.Machine{Spread: true}
	if c.program.IsOutliner() {
		err = machine.Cover(ctx, plan.NewTiling(c.roots), working, func(tile plan.Tile) {
			for i, m := range tile.Maps {
				summaries[i].add(m, tile.Box, tile.Origin)
			}
		})
	} else {
		steps := plan.Compile(c.roots, []*plan.Node{plan.Photo()})
		err = machine.Run(ctx, steps, []plan.Value{working}, func(root int, v plan.Value) {
			summaries[root].add(v.Map, image.Rectangle{Max: v.Size()}, image.Point{})
		})
	}
	if err != nil {
		return err
	}
	for i, read := range c.readers {
		read(summaries[i])
	}
	return nil
}

func (c *pointsCounter) addSum(points *SumPoints, tree lang.Tree, sum formula.Sum) error {
	*points = SumPoints{Tree: tree.Name, Bias: sum.Bias, Terms: make([]TermPoints, len(sum.Terms))}
	if c.program.IsOutliner() {
		points.Title = formula.Title(c.program, tree.Name)
	}
	if tree.Class != nil {
		points.Class = tree.Class.Name
	}
	for i, term := range sum.Terms {
		t := &points.Terms[i]
		*t = TermPoints{Sentence: formula.Sentence(c.program, term), Formula: term.Node().String(), Weight: term.Weight}
		isRule := formula.IsRule(c.program, term)
		err := c.add(term.Node(), func(m *mapSummary) {
			reach := max(m.hi, -m.lo, math.SmallestNonzeroFloat32)
			if isRule {
				reach = max(reach, math.Abs(term.Weight)) // so that a rule which barely holds is pale
			}
			t.Points = m.atPlaces
			t.most = m.hi
			t.tint = m.tint(c.thumbnail, func(points float64) float64 { return points / reach })
		})
		if err != nil {
			return err
		}
	}
	chance := c.chanceOf(tree, sum)
	sum.Chance = false
	return c.add(sum.Node(), func(m *mapSummary) {
		points.Totals = m.atPlaces
		if chance != nil {
			points.Chances = lists.Map(points.Totals, chance)
			points.tint = m.tint(c.thumbnail, chance)
			return
		}
		points.tint = m.tint(c.thumbnail, func(total float64) float64 {
			share := (total - m.lo) / max(m.hi-m.lo, math.SmallestNonzeroFloat32)
			return share * share // which leaves the ground pale
		})
	})
}

// chanceOf returns the function from a sum's total to a probability, or nil if the program has none.
func (c *pointsCounter) chanceOf(tree lang.Tree, sum formula.Sum) func(total float64) float64 {
	calibration := c.program.Calibration
	if calibration == nil && !sum.Chance && tree.Class == nil {
		return nil
	}
	return func(total float64) float64 {
		if sum.Chance {
			total = detect.Confidence(&lang.Calibration{Gain: 1}, float32(total))
		}
		if calibration != nil {
			total = detect.Confidence(calibration, float32(total))
		}
		return min(max(total, 0), 1)
	}
}

// Title says what the page shows.
func (p *Points) Title() string {
	title := p.Program + " on " + filepath.Base(p.Image)
	if p.Found == nil {
		return title
	}
	title += fmt.Sprintf(": %d found", *p.Found)
	shown := len(slices.DeleteFunc(slices.Clone(p.Places), func(place Place) bool { return place.Kind != Found }))
	if shown < *p.Found {
		title += fmt.Sprintf(", %d shown", shown)
	}
	return title
}

func (p *Points) draw(photo *ops.Image) image.Image {
	page := draw.Scorecard{Title: p.Title(), Photo: photo, Legend: p.Legend}
	for _, place := range p.Places {
		page.Places = append(page.Places, draw.Place{
			Label: place.Label, Verdict: place.Verdict, X: place.X, Y: place.Y,
			Region: place.region, IsAsked: place.Kind == Asked, IsMiss: place.Kind == NearMiss,
		})
	}
	for _, sum := range p.Sums {
		page.Tables = append(page.Tables, draw.PointsTable{Heading: sum.Heading(), Rows: sum.Rows()})
	}
	return page.Draw()
}

// Heading says what the tree's points are for.
func (s SumPoints) Heading() string {
	if s.Title == "" {
		return "Points"
	}
	return "Points towards " + s.Title
}

// Rows returns the sum as a table: its bias if it has one, its terms, and the total.
func (s SumPoints) Rows() (rows []draw.PointsRow) {
	if s.Bias != 0 {
		rows = append(rows, draw.PointsRow{
			Sentence: formula.Points(s.Bias) + " everywhere",
			Points:   slices.Repeat([]float64{s.Bias}, len(s.Totals)),
		})
	}
	for i, t := range s.Terms {
		rows = append(rows, draw.PointsRow{
			Label: strconv.Itoa(s.firstRow + i), Sentence: t.Sentence, Formula: t.Formula,
			Points: t.Points, Map: t.tint,
		})
	}
	total := draw.PointsRow{
		Label: "=", Sentence: "The sum", IsTotal: true,
		Points: s.Totals, Chances: s.Chances, Map: s.tint,
	}
	if s.Chances != nil {
		total.Sentence += ", and the chance that it comes to"
	}
	return append(rows, total)
}
