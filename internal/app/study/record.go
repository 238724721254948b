package study

import (
	"slices"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/ops/focus"
)

// A storedRun is a finished run, as its file holds it.
type storedRun struct {
	Seed           uint64              `json:"seed"`
	Version        string              `json:"version"`
	Seconds        float64             `json:"seconds"`
	Found          int                 `json:"found"`
	Script         string              `json:"script"`
	Train          storedOutcomes      `json:"train"`
	CrossValidated *score.Scores       `json:"held_out,omitempty"`
	Test           storedOutcomes      `json:"test"`
	History        []recipe.Generation `json:"history"`
	Ancestry       []recipe.Birth      `json:"ancestry,omitempty"`
}

// storedOutcomes hold a value for each photo that has a target. The scores follow from them.
type storedOutcomes struct {
	Fitness []float64 `json:"fitness"`
	Hits    []int     `json:"hits"`
	Disk    []int     `json:"false_detections"`
	Proto   []int     `json:"proto_false_detections"`
	Merit   []float64 `json:"merit,omitempty"` // an outliner's
	Own     []float64 `json:"own_fitness,omitempty"`

	Detection *score.Detection `json:"detection,omitempty"` // only summed up
}

func storeOutcomes(s score.Scores) storedOutcomes {
	all := storedOutcomes{Detection: s.Detection}
	for _, o := range s.Outcomes {
		all.Fitness = append(all.Fitness, o.Fitness)
		all.Hits = append(all.Hits, int(o.Hits))
		all.Disk = append(all.Disk, int(o.FalseDetections))
		all.Proto = append(all.Proto, int(o.Proto))
		if s.IsOfOutliner() {
			all.Merit = append(all.Merit, o.Merit)
		}
		if s.OwnFitness != nil {
			all.Own = append(all.Own, o.Own)
		}
	}
	return all
}

// matches reports whether these could be the outcomes on a set.
func (o storedOutcomes) matches(set storedSet) bool {
	n := 0
	for _, item := range set.Items {
		if len(item.Runs) > 0 {
			n++
		}
	}
	if n == 0 || len(o.Fitness) != n || len(o.Hits) != n || len(o.Disk) != n || len(o.Proto) != n {
		return false
	}
	if o.Merit != nil && len(o.Merit) != n || o.Own != nil && len(o.Own) != n {
		return false
	}
	looks := slices.Concat(o.Disk, o.Proto)
	return slices.Min(looks) >= 0 && slices.Max(looks) <= focus.Attempts
}

func (o storedOutcomes) scores(name string) score.Scores {
	all := make([]score.Outcome, len(o.Fitness))
	for i := range all {
		all[i] = score.Outcome{
			Fitness:         o.Fitness[i],
			Hits:            uint8(o.Hits[i]),
			FalseDetections: uint8(o.Disk[i]),
			Proto:           uint8(o.Proto[i]),
		}
		if o.Merit != nil {
			all[i].Merit = o.Merit[i]
		}
		if o.Own != nil {
			all[i].Own = o.Own[i]
		}
	}
	s := score.Summarise(name, all)
	s.Detection = o.Detection
	if o.Own != nil {
		s.SummariseOwn()
	}
	return s
}

func storeRun(r *Run) storedRun {
	return storedRun{
		Seed:           r.Seed,
		Version:        r.Version,
		Seconds:        r.Seconds,
		Found:          r.Found,
		Script:         r.Script,
		Train:          storeOutcomes(r.Train),
		CrossValidated: r.Estimate,
		Test:           storeOutcomes(r.Test),
		History:        r.History,
		Ancestry:       r.Ancestry,
	}
}

// couldHave reports whether a stored run has the shape of one that the study gives for a task.
func (s *Study) couldHave(t Task, r storedRun) bool {
	hasOwn := s.recipeOf(t).Own != nil
	return r.Seed == s.seedOf(t) && len(r.History) > 0 &&
		r.Train.matches(s.data.Train) && (r.Train.Own != nil) == hasOwn &&
		r.Test.matches(s.data.Test) && (r.Test.Own != nil) == hasOwn
}

func (s *Study) readRun(t Task) (*Run, error) {
	var r storedRun
	path := s.path(t.Path(runFile))
	if err := readJSON(path, &r); err != nil {
		return nil, err
	}
	if !s.couldHave(t, r) {
		return nil, fileio.Error(path, errDamaged)
	}
	p, err := parseProgram(path, r.Script)
	if err != nil {
		return nil, err
	}
	return &Run{
		Task: t,
		Result: &recipe.Result{
			Program:  p,
			Recipe:   s.recipeOf(t),
			Train:    r.Train.scores(p.Name),
			Found:    r.Found,
			History:  r.History,
			Ancestry: r.Ancestry,
			Estimate: r.CrossValidated,
		},
		Script:  r.Script,
		Seed:    r.Seed,
		Test:    r.Test.scores(p.Name),
		Seconds: r.Seconds,
		Version: r.Version,
	}, nil
}

const baselinesFile = "baselines.json"

type storedBaseline struct {
	Name   string         `json:"name"`
	Script string         `json:"script"`
	Test   storedOutcomes `json:"test"`
}

// readBaselines returns nil if they are still to be scored.
func (s *Study) readBaselines() []score.Scores {
	var stored []storedBaseline
	if readJSON(s.path(baselinesFile), &stored) != nil {
		return nil
	}
	if slices.ContainsFunc(stored, func(b storedBaseline) bool { return !b.Test.matches(s.data.Test) }) {
		return nil
	}
	return lists.Map(stored, func(b storedBaseline) score.Scores { return b.Test.scores(b.Name) })
}
