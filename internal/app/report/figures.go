package report

import (
	"image/color"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/scoring/score"
)

// A series is one statistic of a generation.
type series struct {
	label string
	of    func(recipe.Generation) float64
}

// evolutionCharts draws the paper's Figure 9.
func evolutionCharts(g study.Group) []*chart {
	var unique []series
	for _, role := range study.Roles(g.Runs) {
		unique = append(unique, series{short(role), func(g recipe.Generation) float64 { return 100 * g.Unique[role] }})
	}
	return []*chart{
		byGeneration(g, "fitness", "Fitness ("+g.Recipe.Fitness+") on the training photos: 0 to 20, and higher is better", "fitness",
			series{"best", func(g recipe.Generation) float64 { return g.Best }},
			series{"mean", func(g recipe.Generation) float64 { return g.Mean }},
			series{"median", func(g recipe.Generation) float64 { return g.Median }}),
		byGeneration(g, "unique", "Diversity of trees: the share that are distinct, in each role", "unique trees (%)", unique...),
		byGeneration(g, "distance", "Diversity of fitness: the root mean square difference between two members", "distance in fitness",
			series{"", func(g recipe.Generation) float64 { return g.Distance }}),
		byGeneration(g, "nodes", "Size: the mean nodes of a member's trees together", "nodes",
			series{"", func(g recipe.Generation) float64 { return g.Nodes }}),
		byGeneration(g, "depth", "Depth: the mean levels of a member's deepest tree", "depth",
			series{"", func(g recipe.Generation) float64 { return g.Depth }}),
	}
}

func fileStem(g study.Group, name string) string {
	return study.Slug(g.Recipe.Name) + "-" + study.Slug(name)
}

func byGeneration(g study.Group, name, caption, axis string, all ...series) *chart {
	c := newChart(fileStem(g, name), caption, "generation", axis)
	for i, s := range all {
		mean, band := spread(g.Runs, s.of)
		c.Add(&plotter.Polygon{XYs: []plotter.XYs{band}, Color: faint(colour(i), 40), LineStyle: draw.LineStyle{Color: color.Transparent}})
		if c.line(s.label, stroke(i), mean); len(mean) == 1 {
			c.dots("", dot(colour(i)), mean)
		}
	}
	c.X.Tick.Marker, c.X.Min, c.X.Max = roundTicks{whole: true}, 1, max(c.X.Max, 2)
	if c.Y.Min < c.Y.Max/2 { // a curve that stays high keeps its detail
		c.Y.Min = 0
	}
	margin := max(0.03*(c.Y.Max-c.Y.Min), 0.05)
	c.Y.Min, c.Y.Max = max(c.Y.Min-margin, 0), c.Y.Max+margin
	return c
}

// spread returns a statistic's mean over the runs by generation, and the outline of their 10th to 90th percentile.
func spread(runs []*study.Run, of func(recipe.Generation) float64) (mean, band plotter.XYs) {
	const mostPoints = 300
	generations := len(slices.MaxFunc(runs, func(a, b *study.Run) int { return len(a.History) - len(b.History) }).History)
	points, upper := min(generations, mostPoints), plotter.XYs{}
	for point := range points {
		i, values := point*(generations-1)/max(points-1, 1), []float64{}
		for _, run := range runs {
			values = append(values, of(run.History[min(i, len(run.History)-1)]))
		}
		x := float64(i + 1)
		mean = append(mean, plotter.XY{X: x, Y: stat.Mean(values, nil)})
		band, upper = append(band, plotter.XY{X: x, Y: study.Quantile(values, 0.1)}), append(upper, plotter.XY{X: x, Y: study.Quantile(values, 0.9)})
	}
	slices.Reverse(upper)
	return mean, append(band, upper...)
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
	c := newChart(fileStem(g, focus), "Each run's mean ± deviation under the "+focus+" focus", "run", "false detections, "+focus+" focus")
	c.width, c.height = wide, 220
	best, ink := g.Best(), color.Gray{40}
	var others plotter.XYs
	for _, run := range g.Runs {
		x, s := float64(run.Number), under(run.Test)
		c.line("", draw.LineStyle{Color: color.Gray{185}, Width: 0.8}, plotter.XYs{{X: x, Y: max(0, s.Mean-s.Deviation)}, {X: x, Y: s.Mean + s.Deviation}})
		if run != best {
			others = append(others, plotter.XY{X: x, Y: s.Mean})
		}
	}
	end := c.X.Max + 0.8
	for i, s := range slices.Backward(baselines) {
		c.line(s.Name, stroke(len(baselines)-1-i), plotter.XYs{{X: 0.2, Y: under(s).Mean}, {X: end, Y: under(s).Mean}})
	}
	c.dots("", dot(ink), others)
	c.dots("best in training", draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.PyramidGlyph{}}, plotter.XYs{{X: float64(best.Number), Y: under(best.Test).Mean}})
	c.X.Tick.Marker, c.X.Min, c.X.Max = roundTicks{whole: true}, 0.2, end
	c.Y.Min, c.Y.Max = 0, max(1.03*c.Y.Max, 1)
	return c
}

// usageChart draws a part of the paper's Figure 11.
func usageChart(g study.Group, u study.Usage) *chart {
	const row = 10.5
	c := newChart(fileStem(g, "usage-"+u.Role), "What "+u.Role+" is made of", "winners whose "+short(u.Role)+" uses it", "")
	var names []string
	for i, uses := range [...][]study.Use{u.Terminals, u.Functions} {
		bars := &plotter.BarChart{Width: row - 3, Color: colour(1 - i), Horizontal: true, XMin: float64(len(names)), LineStyle: draw.LineStyle{Color: color.Transparent}}
		for _, use := range slices.Backward(slices.SortedStableFunc(slices.Values(uses), func(a, b study.Use) int { return b.Winners - a.Winners })) {
			names, bars.Values = append(names, use.Name), append(bars.Values, float64(use.Winners))
		}
		if len(uses) > 0 {
			c.Add(bars)
			c.legend = slices.Insert(c.legend, 0, entry{[...]string{"terminals", "functions"}[i], bars})
		}
	}
	c.height, c.Y.Tick.Marker, c.Y.Tick.Length = 55+row*vg.Length(len(names)), nameTicks(names), 0
	c.X.Tick.Marker, c.X.Min, c.X.Max = roundTicks{whole: true}, 0, float64(len(g.Runs))
	return c
}

// recipesChart draws the runs of all recipes side by side.
func recipesChart(r *study.Results) *chart {
	c := newChart("recipes", "A dot for each run, and a bar at their median", "mean false detections, disk focus", "")
	var names []string
	for i, g := range slices.Backward(r.Groups) {
		y, values := float64(len(names)), g.Each((*study.Run).FalseDetections)
		var dots plotter.XYs
		for k, v := range slices.Sorted(slices.Values(values)) {
			dots = append(dots, plotter.XY{X: v, Y: y + 0.1*[...]float64{0, 1, -1, 2, -2}[k%5]}) // so that ties show
		}
		median := study.Quantile(values, 0.5)
		c.dots("", dot(faint(colour(i+1), 190)), dots)
		c.line("", draw.LineStyle{Color: color.Black, Width: 1.3}, plotter.XYs{{X: median, Y: y - 0.33}, {X: median, Y: y + 0.33}})
		names = append(names, g.Recipe.Name)
	}
	c.Y.Min, c.Y.Max = -0.5, float64(len(names))-0.5
	if s := r.Trained(); s != nil {
		c.line(s.Name, stroke(0), plotter.XYs{{X: s.FalseDetections, Y: c.Y.Min}, {X: s.FalseDetections, Y: c.Y.Max}})
	}
	c.width, c.height, c.Y.Tick.Marker = wide, 60+40*vg.Length(len(names)), nameTicks(names)
	c.X.Min, c.X.Max = 0, max(1.03*c.X.Max, 1)
	return c
}
