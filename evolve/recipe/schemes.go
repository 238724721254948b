package recipe

import (
	"strconv"

	"dorsal/evolve"
)

// The ways in which the paper's method may choose parents.
const (
	Roulette   = "roulette"
	Tournament = "tournament" // of the usual size; a number gives another
	Lexicase   = "lexicase"
	Pareto     = "pareto"
)

const usualTournament = 3

// The ways in which it may keep its programs diverse.
const (
	NoNiching = "none"
	Sharing   = "sharing"
	Crowding  = "crowding"
)

// applySchemes gives a breeder the recipe's selection and niching.
func (r Recipe) applySchemes(b *evolve.Breeder) {
	switch r.Selection {
	case Tournament:
		b.Selection = evolve.Tournament(usualTournament)
	case Lexicase:
		b.Selection = evolve.Lexicase{}
	case Pareto:
		b.Selection = evolve.Pareto{}
		b.Survival = evolve.Pareto{}
	}
	if size, err := strconv.Atoi(r.Selection); err == nil {
		b.Selection = evolve.Tournament(size)
	}
	switch r.Niching {
	case Sharing:
		b.Selection = evolve.Sharing{Selection: b.Selection}
	case Crowding:
		b.Survival = evolve.Crowding{}
	}
}
