package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
)

// noLine leaves a shape without an outline.
var noLine = draw.LineStyle{Color: color.Transparent}

// A series is one statistic of a generation.
type series struct {
	label string
	of    func(recipe.Generation) float64
}

// evolutionCharts draws the paper's Figure 9.
func evolutionCharts(g study.Group) []*chart {
	var unique []series
	for _, role := range study.Roles(g.Runs) {
		percent := func(g recipe.Generation) float64 { return 100 * g.Unique[role] }
		unique = append(unique, series{short(role), percent})
	}
	scale := "0 to 20, and "
	if g.HasOwnFitness() {
		scale = ""
	}
	charts := []*chart{
		byGeneration(g, "fitness", "fitness",
			"Fitness ("+g.Recipe.Fitness+") on the training photos: "+scale+"higher is better",
			series{"best", func(g recipe.Generation) float64 { return g.Best }},
			series{"mean", func(g recipe.Generation) float64 { return g.Mean }},
			series{"median", func(g recipe.Generation) float64 { return g.Median }}),
		byGeneration(g, "unique", "unique trees (%)",
			"Diversity of trees: the share that are distinct, in each role",
			unique...),
		byGeneration(g, "distance", "distance in fitness",
			"Diversity of fitness: the root mean square difference between two members",
			series{"", func(g recipe.Generation) float64 { return g.Distance }}),
		byGeneration(g, "nodes", "nodes",
			"Size: the mean nodes of a member's trees together",
			series{"", func(g recipe.Generation) float64 { return g.Nodes }}),
		byGeneration(g, "depth", "depth",
			"Depth: the mean levels of a member's deepest tree",
			series{"", func(g recipe.Generation) float64 { return g.Depth }}),
	}
	if hasBehaviours(g) {
		charts = slices.Insert(charts, 1,
			byGeneration(g, "behaviours", behavioursAxis, behavioursCaption, series{"", behaviours}))
	}
	return charts
}

const (
	behavioursAxis    = "distinct behaviours (%)"
	behavioursCaption = "Diversity of behaviour: the share of members that differ in their fitness on some photo"
)

func behaviours(g recipe.Generation) float64 { return 100 * g.Behaviours }

func hasBehaviours(g study.Group) bool {
	return !slices.ContainsFunc(g.Runs, func(r *study.Run) bool { return r.History[0].Behaviours == 0 })
}

// diversityChart draws the diversity of the recipes side by side. It returns nil unless two of them have one.
func diversityChart(r *study.Results) *chart {
	c := newChart("diversity", behavioursCaption+", as a mean over runs", "generation", behavioursAxis)
	c.width = wide
	c.height = 220
	for i, g := range r.Groups {
		if hasBehaviours(g) {
			mean, _ := spread(g.Runs, behaviours)
			style := stroke(i)
			style.Color = colour(i + 1) // as in the chart of their runs
			c.line(short(g.Recipe.Name), style, mean)
		}
	}
	if len(c.legend) < 2 {
		return nil
	}
	c.frameGenerations()
	return c
}

func fileStem(g study.Group, name string) string {
	return study.Slug(g.Recipe.Name) + "-" + study.Slug(name)
}

func byGeneration(g study.Group, name, axis, caption string, all ...series) *chart {
	c := newChart(fileStem(g, name), caption, "generation", axis)
	for i, s := range all {
		mean, band := spread(g.Runs, s.of)
		c.Add(&plotter.Polygon{XYs: []plotter.XYs{band}, Color: faint(colour(i), 40), LineStyle: noLine})
		c.line(s.label, stroke(i), mean)
		if len(mean) == 1 {
			c.dots("", dot(colour(i)), mean)
		}
	}
	c.frameGenerations()
	return c
}

// frameGenerations sets the axes of a chart by generation, once its data are in.
func (c *chart) frameGenerations() {
	c.X.Tick.Marker = roundTicks{whole: true}
	c.X.Min = 1
	c.X.Max = max(c.X.Max, 2)
	low, high := c.Y.Min, c.Y.Max
	if low > 0 && low < high/2 { // a curve that stays high keeps its detail
		low = 0
	}
	margin := cmp.Or(0.03*(high-low), 0.05*math.Abs(high), 0.05)
	c.Y.Min = low - margin
	if low >= 0 {
		c.Y.Min = max(c.Y.Min, 0)
	}
	c.Y.Max = high + margin
}

// spread returns a statistic's mean over the runs by generation, and the outline of their 10th to 90th percentile.
func spread(runs []*study.Run, of func(recipe.Generation) float64) (mean, band plotter.XYs) {
	const mostPoints = 300
	generations := 0
	for _, run := range runs {
		generations = max(generations, len(run.History))
	}
	points := min(generations, mostPoints)
	var lower, upper plotter.XYs
	for point := range points {
		i := point * (generations - 1) / max(points-1, 1)
		values := lists.Map(runs, func(run *study.Run) float64 { return of(run.History[min(i, len(run.History)-1)]) })
		x := float64(i + 1)
		mean = append(mean, plotter.XY{X: x, Y: stat.Mean(values, nil)})
		lower = append(lower, plotter.XY{X: x, Y: study.Quantile(values, 0.1)})
		upper = append(upper, plotter.XY{X: x, Y: study.Quantile(values, 0.9)})
	}
	slices.Reverse(upper)
	return mean, append(lower, upper...)
}

// A search is how a program did under one focus.
type search struct {
	Mean, Deviation float64
	Failures        int
}

func diskSearch(s score.Scores) search {
	return search{s.FalseDetections, s.FalseDetectionsSD, s.Failures}
}

func protoSearch(s score.Scores) search {
	return search{s.ProtoFalseDetections, s.ProtoSD, s.ProtoFailures}
}

// runsChart draws the paper's Figure 10.
func runsChart(g study.Group, baselines []score.Scores, focus string, under func(score.Scores) search) *chart {
	caption := "Each run's mean ± deviation under the " + focus + " focus"
	c := newChart(fileStem(g, focus), caption, "run", "false looks, "+focus+" focus")
	c.width, c.height = wide, 220
	best := g.Best()
	whisker := draw.LineStyle{Color: color.Gray{185}, Width: 0.8}
	var others plotter.XYs
	for _, run := range g.Runs {
		x := float64(run.Number)
		s := under(run.Test)
		c.line("", whisker, plotter.XYs{{X: x, Y: max(0, s.Mean-s.Deviation)}, {X: x, Y: s.Mean + s.Deviation}})
		if run != best {
			others = append(others, plotter.XY{X: x, Y: s.Mean})
		}
	}
	end := c.X.Max + 0.8
	for i, s := range slices.Backward(baselines) {
		y := under(s).Mean
		c.line(s.Name, stroke(len(baselines)-1-i), plotter.XYs{{X: 0.2, Y: y}, {X: end, Y: y}})
	}
	ink := color.Gray{40}
	c.dots("", dot(ink), others)
	triangle := draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.PyramidGlyph{}}
	c.dots("best in training", triangle, plotter.XYs{{X: float64(best.Number), Y: under(best.Test).Mean}})
	c.X.Tick.Marker = roundTicks{whole: true}
	c.X.Min, c.X.Max = 0.2, end
	c.Y.Min = 0
	c.Y.Max = max(1.03*c.Y.Max, 1)
	return c
}

// usageChart draws a part of the paper's Figure 11.
func usageChart(g study.Group, u study.Usage) *chart {
	const row = 10.5
	axis := "winners whose " + short(u.Role) + " uses it"
	c := newChart(fileStem(g, "usage-"+u.Role), "What "+u.Role+" is made of", axis, "")
	var names []string // from the bottom up
	addBars := func(label string, fill color.Color, uses []study.Use) {
		if len(uses) == 0 {
			return
		}
		bars := &plotter.BarChart{Width: row - 3, Color: fill, Horizontal: true, LineStyle: noLine}
		bars.XMin = float64(len(names))
		sorted := slices.Clone(uses)
		slices.SortStableFunc(sorted, func(a, b study.Use) int { return b.Winners - a.Winners })
		for _, use := range slices.Backward(sorted) {
			names = append(names, use.Name)
			bars.Values = append(bars.Values, float64(use.Winners))
		}
		c.Add(bars)
		c.legend = slices.Insert(c.legend, 0, legendEntry{label, bars})
	}
	addBars("terminals", colour(1), u.Terminals)
	addBars("functions", colour(0), u.Functions)
	c.height = 55 + row*vg.Length(len(names))
	c.Y.Tick.Marker = nameTicks(names)
	c.Y.Tick.Length = 0
	c.X.Tick.Marker = roundTicks{whole: true}
	c.X.Min = 0
	c.X.Max = float64(len(g.Runs))
	return c
}

// recipesChart draws the runs of all recipes side by side.
func recipesChart(r *study.Results) *chart {
	c := newChart("recipes", "A dot for each run, and a bar at their median", "mean false looks, disk focus", "")
	own := r.CommonFitness()
	var names []string
	for i, g := range slices.Backward(r.Groups) {
		y := float64(len(names))
		values := g.Each((*study.Run).FalseDetections)
		if own != "" {
			values = g.Fitnesses()
		}
		var dots plotter.XYs
		for k, v := range slices.Sorted(slices.Values(values)) {
			dots = append(dots, plotter.XY{X: v, Y: y + 0.1*[...]float64{0, 1, -1, 2, -2}[k%5]}) // so that ties show
		}
		median := study.Quantile(values, 0.5)
		c.dots("", dot(faint(colour(i+1), 190)), dots)
		bar := draw.LineStyle{Color: color.Black, Width: 1.3}
		c.line("", bar, plotter.XYs{{X: median, Y: y - 0.33}, {X: median, Y: y + 0.33}})
		names = append(names, g.Recipe.Name)
	}
	c.Y.Min = -0.5
	c.Y.Max = float64(len(names)) - 0.5
	c.width = wide
	c.height = 60 + 40*vg.Length(len(names))
	c.Y.Tick.Marker = nameTicks(names)
	if own != "" {
		c.X.Label.Text = "mean " + short(own) + ", higher for better"
		return c
	}
	if s := r.Trained(); s != nil {
		c.line(s.Name, stroke(0), plotter.XYs{{X: s.FalseDetections, Y: c.Y.Min}, {X: s.FalseDetections, Y: c.Y.Max}})
	}
	c.X.Min = 0
	c.X.Max = max(1.03*c.X.Max, 1)
	return c
}
