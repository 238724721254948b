package terms

import (
	"context"
	"errors"
	"slices"

	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
)

// Saved is a search's state as a checkpoint holds it.
type Saved struct {
	Generation int            `json:"generation"`
	Found      int            `json:"found"`
	Formulas   []SavedFormula `json:"formulas"`
	Harmful    changes        `json:"harmful_changes"`
	// BlindToFolds is absent from the first release's checkpoints, whose learners shared their proposals.
	BlindToFolds bool `json:"blind_to_folds"`
	// Reserve is the one archive that those learners had.
	Reserve []evolve.Tree `json:"reserve,omitempty"`
}

// A SavedFormula is one learner's.
type SavedFormula struct {
	Terms   []evolve.Tree `json:"terms"`
	Archive []evolve.Tree `json:"archive"`
	fit.Model
}

// Save returns the search's state.
func (s *Search) Save() Saved {
	saved := Saved{Generation: s.generation, Found: s.found, Harmful: s.harmful, BlindToFolds: !s.sawFolds}
	for l, f := range s.formulas {
		saved.Formulas = append(saved.Formulas, SavedFormula{treesOf(f.terms()), treesOf(s.archives[l]), f.Model})
	}
	return saved
}

// Restore continues from the state of a search with the same configuration.
func (s *Search) Restore(ctx context.Context, saved Saved) error {
	if saved.Harmful != s.harmful {
		if err := s.begin(ctx, saved.Harmful); err != nil {
			return err
		}
	}
	errMisfit := errors.New("its formulas do not fit these photos")
	if len(saved.Formulas) < len(s.learners) { // there may be more, if they were saved before copies were grouped
		return errMisfit
	}
	restored := state{
		generation: saved.Generation, found: saved.Found, harmful: saved.Harmful, sawFolds: !saved.BlindToFolds,
	}
	for l, f := range saved.Formulas[:len(s.learners)] {
		if len(f.Weights) != 1+len(f.Terms) || len(f.Offsets) != len(s.examples) {
			return errMisfit
		}
		features, err := s.features(ctx, termsOf(f.Terms))
		if err != nil {
			return err
		}
		restored.formulas = append(restored.formulas, s.learners[l].refit(features, f.Model, 0))
		restored.archives = append(restored.archives, termsOf(slices.Concat(f.Archive, saved.Reserve)))
	}
	s.state = restored
	return nil
}

func treesOf(terms []term) (trees []evolve.Tree) {
	for _, t := range terms {
		trees = append(trees, evolve.Tree{Node: t.Node})
	}
	return trees
}

func termsOf(trees []evolve.Tree) []term {
	return lists.Map(trees, func(t evolve.Tree) term { return newTerm(t.Node) })
}
