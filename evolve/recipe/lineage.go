package recipe

import (
	"io"
	"slices"
	"strconv"

	"dorsal/evolve"
	"dorsal/internal/base/text"
)

// A Birth is the record of one program that the paper's method bred.
type Birth struct {
	ID         int     `json:"id"` // counts from 1, in the order of breeding
	Generation int     `json:"generation"`
	Operator   string  `json:"operator"`
	Parents    []int   `json:"parents,omitempty"` // their IDs
	Fitness    float64 `json:"fitness"`
	Nodes      int     `json:"nodes"`              // of the trees that its EFI uses
	Survived   bool    `json:"survived,omitempty"` // it became a member of its generation
	Program    string  `json:"program,omitempty"`  // with all its trees; only if the lineage was asked for
}

// MaxAncestry is the most births that a run keeps unasked, for the ancestry of its winner.
const MaxAncestry = 20_000

// A lineage holds every birth of a run in order, or none if it was given up.
type lineage struct {
	Births []Birth `json:"births,omitempty"`
	Asked  bool    `json:"lineage,omitempty"` // so it has no bound, and holds the programs
}

// add records a population's latest births. form gives a chromosome's program as text.
func (l *lineage) add(p evolve.Population, form func(evolve.Chromosome) string) {
	hasGap := p.Born[0].ID != len(l.Births)+1
	if hasGap || !l.Asked && len(l.Births)+len(p.Born) > MaxAncestry {
		l.Births = nil
		return
	}
	for _, born := range p.Born {
		birth := Birth{
			ID:         born.ID,
			Generation: born.Generation,
			Operator:   born.Operator,
			Fitness:    born.Fitness,
			Nodes:      born.Size,
		}
		if len(born.Parents) > 0 { // as a checkpoint gives them back
			birth.Parents = born.Parents
		}
		if l.Asked {
			birth.Program = form(born.Trees)
		}
		l.Births = append(l.Births, birth)
	}
	for _, member := range p.Members {
		l.Births[member.ID-1].Survived = true
	}
}

// ancestry returns a birth and all that it descends from, in order and without their programs.
func (l *lineage) ancestry(id int) (ancestors []Birth) {
	if l.Births == nil {
		return nil
	}
	isAncestor := map[int]bool{id: true}
	for _, birth := range slices.Backward(l.Births[:id]) {
		if !isAncestor[birth.ID] {
			continue
		}
		for _, parent := range birth.Parents {
			isAncestor[parent] = true
		}
		birth.Program = ""
		ancestors = append(ancestors, birth)
	}
	slices.Reverse(ancestors)
	return ancestors
}

// writeLineage writes a CSV file with a row for each program that was bred.
func (r *Result) writeLineage(w io.Writer) error {
	kin := map[int]string{}
	for i, birth := range r.Ancestry {
		kin[birth.ID] = "ancestor"
		if i == len(r.Ancestry)-1 {
			kin[birth.ID] = "winner"
		}
	}
	rows := [][]string{
		{"id", "generation", "operator", "parent_1", "parent_2", "fitness", "nodes", "survived", "kin", "program"},
	}
	for _, b := range r.Lineage {
		var parents [2]string
		for i, id := range b.Parents {
			parents[i] = strconv.Itoa(id)
		}
		rows = append(rows, []string{
			strconv.Itoa(b.ID), strconv.Itoa(b.Generation), b.Operator, parents[0], parents[1],
			strconv.FormatFloat(b.Fitness, 'g', -1, 64), strconv.Itoa(b.Nodes), strconv.FormatBool(b.Survived),
			kin[b.ID], b.Program,
		})
	}
	return text.WriteCSV(w, rows)
}
