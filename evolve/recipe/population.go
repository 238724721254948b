package recipe

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
)

// A storedPopulation is the state in a checkpoint of the paper's method.
type storedPopulation struct {
	Generation int            `json:"generation"`
	Found      int            `json:"found"`
	Limit      int            `json:"depth_limit"`
	Best       storedMember   `json:"best"`
	Members    []storedMember `json:"members"`
	lineage
}

type storedMember struct {
	ID      int      `json:"id,omitempty"`   // the first release had neither this nor the next
	Born    int      `json:"born,omitempty"` // in which generation
	Trees   []string `json:"trees"`
	Fitness float64  `json:"fitness"`
}

func storeMember(member evolve.Individual) storedMember {
	return storedMember{
		ID:      member.ID,
		Born:    member.Generation,
		Trees:   lists.Map(member.Trees, (*lang.Node).String),
		Fitness: member.Fitness,
	}
}

func (m storedMember) parse() (member evolve.Individual, err error) {
	member.ID = m.ID
	member.Generation = m.Born
	member.Fitness = m.Fitness
	for _, source := range m.Trees {
		var tree evolve.Tree
		if err := tree.UnmarshalText([]byte(source)); err != nil {
			return member, err
		}
		member.Trees = append(member.Trees, tree.Node)
	}
	return member, nil
}

func (b *brain) save() (json.RawMessage, error) {
	p := b.population
	return json.Marshal(storedPopulation{
		Generation: p.Generation,
		Found:      p.Best.Generation,
		Limit:      p.Limit,
		Best:       storeMember(p.Best),
		Members:    lists.Map(p.Members, storeMember),
		lineage:    b.lineage,
	})
}

func (b *brain) restore(_ context.Context, state json.RawMessage) error {
	var stored storedPopulation
	if err := json.Unmarshal(state, &stored); err != nil {
		return err
	}
	if b.lineage.Asked && !stored.Asked {
		return errors.New("this checkpoint is from a run that kept no lineage, so it cannot give one")
	}
	b.lineage = stored.lineage
	best, err := stored.Best.parse()
	if err != nil {
		return err
	}
	best.Generation = stored.Found
	b.population = evolve.Population{Generation: stored.Generation, Limit: stored.Limit, Best: best}
	b.stored = stored.Members
	return nil
}

// revive parses the members from a checkpoint, if there are any. It scores them
// again for their fitness on each photo, which would make the file many times larger.
func (b *brain) revive(ctx context.Context) error {
	if b.stored == nil {
		return nil
	}
	all := append(make([]evolve.Individual, len(b.stored)), b.population.Best)
	err := parallel.For(ctx, len(b.stored), func(_, i int) (err error) {
		all[i], err = b.stored[i].parse()
		return err
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(all, evolve.BatchSize) {
		scores, err := b.Score(ctx, lists.Map(batch, func(m evolve.Individual) evolve.Chromosome { return m.Trees }))
		if err != nil {
			return err
		}
		for i, score := range scores {
			batch[i].Cases = score.Cases
			batch[i].Size = score.Size
		}
	}
	b.population.Members = all[:len(b.stored)]
	b.population.Best = all[len(b.stored)]
	b.stored = nil
	return nil
}
