package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/scoring/score"
)

// A page is what the template reads.
type page struct {
	Report
	ScoredOn string // "test", or "training" where there are no test photos
	Photos   int    // how many of those have a target
	Overview *chart // nil for a single run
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
}

func newPage(r Report) *page {
	p := &page{Report: r, ScoredOn: "test", Photos: r.Test.WithTarget()}
	if r.Test == r.Train {
		p.ScoredOn = "training"
	}
	if len(r.Groups) > 1 || len(r.Groups[0].Runs) > 1 {
		p.Overview = recipesChart(r.Results)
	}
	for _, g := range r.Groups {
		s := section{
			Group: g, Pictures: r.Pictures[g.Recipe.Name], Page: p, Slug: study.Slug(g.Recipe.Name), Best: g.Best(),
			Evolution: evolutionCharts(g),
			Searches:  []*chart{runsChart(g, r.Baselines, "disk", diskSearch), runsChart(g, r.Baselines, "proto", protoSearch)},
		}
		for _, u := range g.Usage() {
			s.Uses = append(s.Uses, usageChart(g, u))
		}
		p.Sections = append(p.Sections, s)
	}
	return p
}

func (p *page) charts() (all []*chart) {
	if p.Overview != nil {
		all = append(all, p.Overview)
	}
	for _, s := range p.Sections {
		all = slices.Concat(all, s.Evolution, s.Searches, s.Uses)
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

// A summary sums up the runs of a recipe. The first four are of their false detections.
type summary struct{ Mean, Deviation, Median, Proto, Evaluations, Seconds float64 }

func (s section) Summary() summary {
	mean := func(figure func(*study.Run) float64) float64 { return stat.Mean(s.Each(figure), nil) }
	misses := s.Each((*study.Run).FalseDetections)
	return summary{
		stat.Mean(misses, nil), stat.StdDev(misses, nil), study.Quantile(misses, 0.5),
		mean(func(r *study.Run) float64 { return r.Test.ProtoFalseDetections }),
		mean((*study.Run).Evaluations), mean(func(r *study.Run) float64 { return r.Seconds }),
	}
}

// Tried names what an evaluation is.
func (s section) Tried() string {
	if s.Recipe.Method == recipe.Terms {
		return "trees"
	}
	return "programs"
}

// A verdict says under which foci a run has fewer false detections than the trained model.
type verdict struct{ Disk, Proto bool }

func (p *page) Beats(s score.Scores) verdict {
	trained := p.Trained()
	if trained == nil {
		return verdict{}
	}
	return verdict{s.FalseDetections < trained.FalseDetections, s.ProtoFalseDetections < trained.ProtoFalseDetections}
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

// Families returns the largest first.
func (s section) Families() (all []family) {
	for _, run := range s.Ranked() {
		dimensions := s.Dimensions(run.Program)
		i := slices.IndexFunc(all, func(f family) bool { return f.Dimensions == dimensions })
		if i < 0 {
			i, all = len(all), append(all, family{Dimensions: dimensions})
		}
		all[i].Runs = append(all[i].Runs, run)
	}
	slices.SortStableFunc(all, func(a, b family) int { return len(b.Runs) - len(a.Runs) })
	return all
}

// The hardest photos, and their share of all the runs' false detections.
type hardest struct {
	Photos []string
	Share  float64
}

func (s section) Hardest() (h hardest) {
	misses, photos, total := s.ByPhoto(), study.Targets(s.Page.Test), 0.0
	order := make([]int, len(misses))
	for i := range order {
		order[i], total = i, total+misses[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(misses[b], misses[a]) })
	for _, i := range order[:min(3, len(order))] {
		if misses[i] > 0 {
			h.Photos, h.Share = append(h.Photos, photos[i].Name), h.Share+misses[i]/total
		}
	}
	return h
}

// Missed counts the photos on which the best program's first look is wrong.
func (s section) Missed() (n int) {
	for _, o := range s.Best.Test.Outcomes {
		n += min(int(o.FalseDetections), 1)
	}
	return n
}
