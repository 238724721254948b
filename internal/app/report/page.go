package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/base/lists"
	"dorsal/internal/render/notation"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A page is what the template reads.
type page struct {
	Report
	ScoredOn string   // "test", or "training" where there are no test photos
	Photos   int      // how many of those have a target
	Overview []*chart // none for a single run
	Compared []study.Comparison
	Sections []section
}

// A section is the part of the page on one recipe.
type section struct {
	study.Group
	Pictures
	Page *page
	Slug string
	Best *study.Run

	Evolution, Searches, Uses []*chart
	Ancestry                  *chart // of the best run; nil if it kept none
}

func newPage(r Report) *page {
	p := &page{Report: r, ScoredOn: "test", Photos: r.Test.WithTarget(), Compared: r.Comparisons()}
	if r.Test == r.Train {
		p.ScoredOn = "training"
	}
	if !r.OnlyOutlines() && (len(r.Groups) > 1 || len(r.Groups[0].Runs) > 1) {
		p.Overview = append(p.Overview, recipesChart(r.Results))
	}
	if diversity := diversityChart(r.Results); diversity != nil {
		p.Overview = append(p.Overview, diversity)
	}
	for _, g := range r.Groups {
		s := section{
			Group:     g,
			Pictures:  r.Pictures[g.Recipe.Name],
			Page:      p,
			Slug:      study.Slug(g.Recipe.Name),
			Best:      g.Best(),
			Evolution: evolutionCharts(g),
			Ancestry:  ancestryChart(g, g.Best()),
		}
		if !g.Outlines() {
			s.Searches = []*chart{
				runsChart(g, r.Baselines, "disk", diskSearch),
				runsChart(g, r.Baselines, "proto", protoSearch),
			}
		}
		for _, u := range g.Usage() {
			s.Uses = append(s.Uses, usageChart(g, u))
		}
		p.Sections = append(p.Sections, s)
	}
	return p
}

func (p *page) charts() []*chart {
	all := p.Overview
	for _, s := range p.Sections {
		all = slices.Concat(all, s.Evolution, s.Searches, s.Uses)
		if s.Ancestry != nil {
			all = append(all, s.Ancestry)
		}
	}
	return all
}

// Versions returns those of dorsal that made the runs.
func (p *page) Versions() (versions []string) {
	for _, g := range p.Groups {
		for _, run := range g.Runs {
			versions = append(versions, run.Version)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(versions)))
}

// A summary sums up the runs of a recipe. The first four are of their false looks.
type summary struct{ Mean, Deviation, Median, Proto, Evaluations, Seconds float64 }

func (s section) Summary() summary {
	falseLooks := s.Each((*study.Run).FalseDetections)
	return summary{
		Mean:        stat.Mean(falseLooks, nil),
		Deviation:   stat.StdDev(falseLooks, nil),
		Median:      study.Quantile(falseLooks, 0.5),
		Proto:       s.mean(func(r *study.Run) float64 { return r.Test.ProtoFalseDetections }),
		Evaluations: s.mean((*study.Run).Evaluations),
		Seconds:     s.mean(func(r *study.Run) float64 { return r.Seconds }),
	}
}

func (s section) mean(figure func(*study.Run) float64) float64 { return stat.Mean(s.Each(figure), nil) }

// An ownSummary sums up a user's fitness over the runs of a recipe.
type ownSummary struct {
	section
	Training, Mean, Deviation float64
}

// OwnFitnesses returns the recipes that strove for a user's fitness. The page leads with those.
func (p *page) OwnFitnesses() (all []ownSummary) {
	for _, s := range p.Sections {
		if !s.HasOwnFitness() {
			continue
		}
		sum := ownSummary{section: s, Training: s.mean(func(r *study.Run) float64 { return s.Fitness(r.Train) })}
		sum.Mean, sum.Deviation = stat.MeanStdDev(s.Fitnesses(), nil)
		all = append(all, sum)
	}
	return all
}

// A detector sums up the detections of a recipe's runs.
type detector struct {
	Name                  string
	Precision, Recall, F1 float64
}

// Detectors returns the recipes that strove for detections. The page leads with those.
func (p *page) Detectors() (all []detector) {
	for _, s := range p.Sections {
		if s.Recipe.Fitness != recipe.Detect || s.Outlines() {
			continue
		}
		of := func(r *study.Run) *score.Detection { return cmp.Or(r.Test.Detection, &score.Detection{}) }
		all = append(all, detector{
			Name:      s.Recipe.Name,
			Precision: s.mean(func(r *study.Run) float64 { return of(r).Precision }),
			Recall:    s.mean(func(r *study.Run) float64 { return of(r).Recall }),
			F1:        s.mean(func(r *study.Run) float64 { return of(r).F1 }),
		})
	}
	return all
}

// Tried names what an evaluation is.
func (s section) Tried() string {
	if s.Recipe.Method == recipe.Terms {
		return "trees"
	}
	return "programs"
}

// wins say under which foci a run has fewer false looks than the trained model.
type wins struct{ Disk, Proto bool }

func (p *page) Beats(s score.Scores) wins {
	trained := p.Trained()
	if trained == nil {
		return wins{}
	}
	return wins{
		Disk:  s.FalseDetections < trained.FalseDetections,
		Proto: s.ProtoFalseDetections < trained.ProtoFalseDetections,
	}
}

// shares are those of the runs that beat the trained model.
type shares struct{ Disk, Proto float64 }

func (s section) Beating() (beating shares) {
	for _, run := range s.Runs {
		v := s.Page.Beats(run.Test)
		if v.Disk {
			beating.Disk++
		}
		if v.Proto {
			beating.Proto++
		}
	}
	return shares{beating.Disk / float64(len(s.Runs)), beating.Proto / float64(len(s.Runs))}
}

// A family is the winners that use the same dimensions, the best first.
type family struct {
	Dimensions string
	Runs       []*study.Run
}

// Provisos returns, in TeX, how the operators in the winners' formulas differ from their notation.
func (s section) Provisos() []string {
	return notation.Provisos(lists.Map(s.Runs, func(run *study.Run) *lang.Program { return run.Program })...)
}

// Families returns the largest first.
func (s section) Families() (all []family) {
	for _, run := range s.Ranked() {
		dimensions := s.Dimensions(run.Program)
		i := slices.IndexFunc(all, func(f family) bool { return f.Dimensions == dimensions })
		if i < 0 {
			i = len(all)
			all = append(all, family{Dimensions: dimensions})
		}
		all[i].Runs = append(all[i].Runs, run)
	}
	slices.SortStableFunc(all, func(a, b family) int { return len(b.Runs) - len(a.Runs) })
	return all
}

// The hardest photos, and their share of all the runs' false looks.
type hardest struct {
	Photos []string
	Share  float64
}

func (s section) Hardest() (h hardest) {
	falseLooks := s.ByPhoto()
	photos := study.Targets(s.Page.Test)
	total := floats.Sum(falseLooks)
	order := make([]int, len(falseLooks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(falseLooks[b], falseLooks[a]) })
	for _, i := range order[:min(3, len(order))] {
		if falseLooks[i] > 0 {
			h.Photos = append(h.Photos, photos[i].Name)
			h.Share += falseLooks[i] / total
		}
	}
	return h
}

// Missed counts the photos on which the best program's first look is wrong.
func (s section) Missed() (n int) {
	for _, o := range s.Best.Test.Outcomes {
		if o.FalseDetections > 0 {
			n++
		}
	}
	return n
}
