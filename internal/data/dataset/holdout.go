package dataset

import (
	"iter"
	"maps"
	"math"
	"path"
	"slices"
)

// A unit is a photo with its near copies, which all go to one side.
type unit struct {
	folder string
	kinds  []string // the classes of its objects, the rarest first; or noTarget
	side   string   // Train or Test; empty while it is open
}

const noTarget = "\x00" // which is no class's name

// holdOut makes a stratified split, and returns which items are held out. Every kind of photo stands on both sides
// if it can. The last photos by name are held out, so that neighbouring frames stay together.
func holdOut(items []Item, groups [][]int, share float64) []bool {
	units, byKind := unitsOf(items, groups)
	for _, kind := range byKind {
		if len(kind) > 1 {
			ensureSide(slices.All(kind), Train)
			ensureSide(slices.Backward(kind), Test)
		}
	}
	// A unit that is alone in its stratum tries a wider one: some sets give every photo a folder of its own.
	rest := stratify(units, share, func(u *unit) [2]string { return [2]string{u.kinds[0], u.folder} })
	rest = stratify(rest, share, func(u *unit) [2]string { return [2]string{u.kinds[0]} })
	stratify(rest, share, func(*unit) [2]string { return [2]string{} })

	held := make([]bool, len(items))
	for g, group := range groups {
		for _, i := range group {
			held[i] = units[g].side == Test
		}
	}
	return held
}

// unitsOf also returns the units of each kind, the rarest kind first.
func unitsOf(items []Item, groups [][]int) (units []*unit, byKind [][]*unit) {
	members := map[string][]*unit{}
	for _, group := range groups {
		u := &unit{folder: path.Dir(items[group[0]].Name)}
		kinds := map[string]bool{}
		for _, i := range group {
			for _, o := range items[i].Objects {
				kinds[o.Class] = true
			}
		}
		if len(kinds) == 0 {
			kinds[noTarget] = true
		}
		for kind := range kinds {
			members[kind] = append(members[kind], u)
		}
		units = append(units, u)
	}
	kinds := slices.Sorted(maps.Keys(members))
	slices.SortStableFunc(kinds, func(a, b string) int { return len(members[a]) - len(members[b]) })
	for _, kind := range kinds {
		for _, u := range members[kind] {
			u.kinds = append(u.kinds, kind)
		}
		byKind = append(byKind, members[kind])
	}
	return units, byKind
}

// ensureSide gives a side to the first open unit, unless one is there already.
func ensureSide(units iter.Seq2[int, *unit], side string) {
	var open *unit
	for _, u := range units {
		if u.side == side {
			return
		}
		if u.side == "" && open == nil {
			open = u
		}
	}
	if open != nil {
		open.side = side
	}
}

// stratify holds out the last open units of each stratum, until it has given its share.
// It returns the units that are alone in theirs.
func stratify(units []*unit, share float64, stratumOf func(*unit) [2]string) (alone []*unit) {
	strata := map[[2]string][]*unit{}
	for _, u := range units {
		strata[stratumOf(u)] = append(strata[stratumOf(u)], u)
	}
	for _, u := range units {
		if len(strata[stratumOf(u)]) == 1 {
			alone = append(alone, u)
		}
	}
	for _, stratum := range strata {
		due := min(max(int(math.Round(share*float64(len(stratum)))), 1), len(stratum)-1)
		for _, u := range stratum {
			if u.side == Test {
				due--
			}
		}
		for _, u := range slices.Backward(stratum) {
			if u.side == "" && due > 0 {
				u.side = Test
				due--
			}
		}
	}
	return alone
}
