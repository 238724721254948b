package scorecard

import (
	"context"
	"errors"
	"maps"
	"slices"

	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// Saved is a search's state as a checkpoint holds it.
type Saved struct {
	Generation int            `json:"generation"`
	Found      int            `json:"found"`
	Learners   []SavedLearner `json:"learners"`

	Stages   [][]SavedLearner `json:"stages,omitempty"`    // an outliner's that are finished
	Copied   bool             `json:"copied,omitempty"`    // a finder's pilot generations are over
	Allowed  uint8            `json:"allowed,omitempty"`   // the changes in its copies
	SawFolds bool             `json:"saw_folds,omitempty"` // so a finder cannot be cross-validated

	// Formulas are the first release's: sums of free terms, of which the first is the program's.
	Formulas []struct {
		Terms []evolve.Tree `json:"terms"`
	} `json:"formulas,omitempty"`
}

// A SavedLearner is one learner's progress.
type SavedLearner struct {
	Rules [][]SavedFactor `json:"rules"`
	fit.Model
	Pool []evolve.Tree `json:"pool"`
}

// A SavedFactor is one factor of a rule.
type SavedFactor struct {
	Measurement evolve.Tree `json:"measurement"`
	From        float64     `json:"from"`
	To          float64     `json:"to"`
	Linear      bool        `json:"linear,omitempty"`
}

func (c *core) save() Saved {
	return Saved{Generation: c.generation, Found: c.found, Learners: lists.Map(c.progress(), progress.saved)}
}

func (p progress) saved() SavedLearner {
	tree := func(m *measurement) evolve.Tree { return evolve.Tree{Node: m.Node} }
	saved := SavedLearner{Model: p.Model, Pool: lists.Map(p.pool, tree)}
	for _, r := range p.rules {
		saved.Rules = append(saved.Rules, lists.Map(r, func(f factor) SavedFactor {
			return SavedFactor{tree(f.measurement), f.from, f.to, f.linear}
		}))
	}
	return saved
}

// rules returns the learner's, which are yet to be measured.
func (l SavedLearner) rules(known interner) (rules []rule) {
	for _, factors := range l.Rules {
		rules = append(rules, lists.Map(factors, func(f SavedFactor) factor {
			return factor{known.of(f.Measurement.Node), f.From, f.To, f.Linear}
		}))
	}
	return rules
}

var errOtherPhotos = errors.New("its formulas do not fit these photos")

// restore gives the learners their saved progress.
func (s *stage) restore(ctx context.Context, saved []SavedLearner) error {
	if len(saved) != len(s.learners) {
		return errOtherPhotos
	}
	known := interner{}
	intern := func(t evolve.Tree) *measurement { return known.of(t.Node) }
	all := make([]progress, len(saved))
	for i, l := range saved {
		if len(l.Weights) != 1+len(l.Rules) || len(l.Offsets) != len(s.layout.Photos) {
			return errOtherPhotos
		}
		all[i].Model = l.Model
		all[i].pool = lists.Map(l.Pool, intern)
		all[i].rules = l.rules(known)
	}
	if err := s.measure(ctx, known.all()); err != nil {
		return err
	}
	s.setProgress(all)
	return nil
}

// An interner makes equal measurements one value, so that each is computed once.
type interner map[string]*measurement

func (in interner) of(n *lang.Node) *measurement {
	m := newMeasurement(n)
	if in[m.text] == nil {
		in[m.text] = m
	}
	return in[m.text]
}

func (in interner) all() []*measurement {
	return lists.Map(slices.Sorted(maps.Keys(in)), func(text string) *measurement { return in[text] })
}
