package study

import (
	"slices"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/ops/focus"
)

// A runRecord is a finished run, as its file holds it.
type runRecord struct {
	Seed    uint64              `json:"seed"`
	Version string              `json:"version"`
	Seconds float64             `json:"seconds"`
	Found   int                 `json:"found"`
	Script  string              `json:"script"`
	Train   outcomes            `json:"train"`
	HeldOut *score.Scores       `json:"held_out,omitempty"`
	Test    outcomes            `json:"test"`
	History []recipe.Generation `json:"history"`
}

// outcomes hold a value for each photo that has a target. The scores follow from them.
type outcomes struct {
	Fitness []float64 `json:"fitness"`
	Hits    []int     `json:"hits"`
	Disk    []int     `json:"false_detections"`
	Proto   []int     `json:"proto_false_detections"`

	Detection *score.Detection `json:"detection,omitempty"` // only summed up
}

func outcomesOf(s score.Scores) (all outcomes) {
	all.Detection = s.Detection
	for _, o := range s.Outcomes {
		all.Fitness, all.Hits = append(all.Fitness, o.Fitness), append(all.Hits, int(o.Hits))
		all.Disk, all.Proto = append(all.Disk, int(o.FalseDetections)), append(all.Proto, int(o.Proto))
	}
	return all
}

// fit reports whether these could be the outcomes on a set.
func (o outcomes) fit(set savedSet) bool {
	n := 0
	for _, item := range set.Items {
		n += min(len(item.Runs), 1)
	}
	isCount := func(v int) bool { return 0 <= v && v <= focus.Attempts }
	return n > 0 && slices.Equal([]int{len(o.Fitness), len(o.Hits), len(o.Disk), len(o.Proto)}, []int{n, n, n, n}) &&
		!slices.Contains(lists.Map(slices.Concat(o.Disk, o.Proto), isCount), false)
}

func (o outcomes) scores(name string) score.Scores {
	all := make([]score.Outcome, len(o.Fitness))
	for i := range all {
		all[i] = score.Outcome{Fitness: o.Fitness[i], Hits: uint8(o.Hits[i]), FalseDetections: uint8(o.Disk[i]), Proto: uint8(o.Proto[i])}
	}
	s := score.Summarise(name, all)
	s.Detection = o.Detection
	return s
}

func (r *Run) record() runRecord {
	return runRecord{r.Seed, r.Version, r.Seconds, r.Found, r.Script, outcomesOf(r.Train), r.Estimate, outcomesOf(r.Test), r.History}
}

func (s *Study) readRun(t Task) (*Run, error) {
	var r runRecord
	path := s.path(t.Path(runFile))
	if err := readJSON(path, &r); err != nil {
		return nil, err
	}
	if r.Seed != s.seedOf(t) || len(r.History) == 0 || !r.Train.fit(s.data.Train) || !r.Test.fit(s.data.Test) {
		return nil, fileio.Error(path, errDamaged)
	}
	p, err := parseProgram(path, r.Script)
	if err != nil {
		return nil, err
	}
	result := &recipe.Result{Program: p, Train: r.Train.scores(p.Name), Found: r.Found, History: r.History, Estimate: r.HeldOut}
	return &Run{t, result, r.Script, r.Seed, r.Test.scores(p.Name), r.Seconds, r.Version}, nil
}

const baselinesFile = "baselines.json"

type baselineRecord struct {
	Name   string   `json:"name"`
	Script string   `json:"script"`
	Test   outcomes `json:"test"`
}

// readBaselines returns nil if they are still to be scored.
func (s *Study) readBaselines() []score.Scores {
	var records []baselineRecord
	if readJSON(s.path(baselinesFile), &records) != nil || slices.ContainsFunc(records, func(b baselineRecord) bool { return !b.Test.fit(s.data.Test) }) {
		return nil
	}
	return lists.Map(records, func(b baselineRecord) score.Scores { return b.Test.scores(b.Name) })
}
