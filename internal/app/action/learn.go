package action

import "dorsal/evolve/recipe"

// A Learner breeds an outliner while its labels are still being made.
type Learner = recipe.Live

// NewLearner returns one that has no labels yet.
func NewLearner(env Env) *Learner { return recipe.NewLive("painted", env.Resources) }
