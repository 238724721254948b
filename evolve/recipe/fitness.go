package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dorsal/eval"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// The measures that a run may strive for, besides a user's own.
const (
	FMeasure        = "f-measure"
	Hits            = "hits"
	FalseDetections = "false-detections"
	Detect          = "detect"
	Outline         = "outline"
)

const fitnessOption = "fitness"

func measures() []string { return []string{FMeasure, Hits, FalseDetections, Detect, Outline} }

func getFitness(r *Recipe) *lang.Node { return lang.Sym(r.Fitness) }

func setFitness(r *Recipe, literal *lang.Node) {
	r.Fitness = literal.Text
	r.Own = nil
}

// UseFitness is [Recipe.Set] for a fitness that is a defn.
func (r *Recipe) UseFitness(defn eval.Function) error {
	own, err := score.NewOwnFitness(defn)
	switch {
	case err != nil:
		return err
	case r.Method != Paper:
		return fmt.Errorf("a fitness of your own needs the %s recipe, since %s fits its weights to a loss of its own",
			Paper, r.Method)
	case slices.Contains(measures(), own.Name()):
		return fmt.Errorf("%s is the name of a built-in fitness; give yours another", own.Name())
	}
	r.Fitness = own.Name()
	r.Own = own
	r.markGiven(fitnessOption)
	return nil
}

// checkOwnNames refuses a fitness that could not stand in one script with the recipe's sets.
func (r Recipe) checkOwnNames() error {
	for _, d := range r.ownUses() {
		if other := r.Uses.Find(d.Name); other != nil && !other.Form.Equal(d.Form) {
			return fmt.Errorf("the fitness %s and the sets %s have different definitions of %s; rename one",
				r.Fitness, r.Sets.Name, d.Name)
		}
	}
	return nil
}

func (r Recipe) ownUses() lang.Uses {
	if r.Own == nil {
		return nil
	}
	return r.Own.Uses
}

// CheckDefinitions reports how some stored [Recipe.Definitions] differ from the recipe's.
// The error completes a sentence such as "the checkpoint has".
func (r Recipe) CheckDefinitions(was string) error {
	if was == r.Definitions() {
		return nil
	}
	for _, d := range r.ownUses() {
		if !strings.Contains(was, d.Form.String()+"\n") {
			return fmt.Errorf("the fitness %s as it was before %s was edited", r.Fitness, d.Name)
		}
	}
	return errors.New("other sets, defns or programs to start from")
}

// wanted returns the least that the paper's method must measure for the recipe's fitness.
func (r Recipe) wanted() score.Measures {
	switch {
	case r.Own != nil:
		return 0
	case r.Fitness == FalseDetections:
		return score.DiskSearch
	}
	return score.Regions
}

// FitnessOf reads the recipe's fitness off some scores, which must have been measured with its own if it has one.
// Higher is better, and every built-in one is from 0 to 20.
func (r Recipe) FitnessOf(s score.Scores) float64 {
	switch {
	case r.Own != nil:
		return *s.OwnFitness
	case r.Fitness == FMeasure:
		return s.Fitness
	case r.Fitness == Hits:
		return s.Hits
	case r.Fitness == Detect && s.Detection != nil:
		return focus.Attempts * s.F1
	}
	return focus.Attempts - s.FalseDetections
}

func (r Recipe) describeFitness(value float64) string {
	if r.Own != nil {
		return fmt.Sprintf("%s %.4f", r.Fitness, value)
	}
	return "fitness " + score.OutOf(value, 4, focus.Attempts)
}

// fitnessOn is [Recipe.FitnessOf] for one photo, under the paper's method.
func (r Recipe) fitnessOn(o score.Outcome) float64 {
	switch {
	case r.Own != nil:
		return o.Own
	case r.Fitness == FMeasure:
		return o.Fitness
	case r.Fitness == Hits:
		return float64(o.Hits)
	}
	return focus.Attempts - float64(o.FalseDetections)
}
