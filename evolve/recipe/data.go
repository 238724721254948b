package recipe

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve/internal/scorecard"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

// input returns the size and the range at which the run reads its photos.
func (run Run) input(ctx context.Context) (input stream.Input, err error) {
	r := run.Recipe
	input = stream.Input{Size: run.workingSize(), Range: lang.RangeOf(r.Range)}
	switch {
	case r.Range != AutoRange:
	case len(r.Start) > 0 && !r.Start[0].Range.IsZero(): // its constants suit that one
		input.Range = r.Start[0].Range
	default:
		input.Range, err = stream.MeasureRange(ctx, run.Train.Memory, score.Photos(run.Train.Set.Items, nil))
	}
	return input, err
}

// workingSize returns the recipe's size. Left to choose, it keeps the default unless
// the targets would be specks at it, and then enlarges no photo to make them larger.
func (run Run) workingSize() int {
	const (
		speck   = 12.0 // pixels to a side
		wanted  = 20.0
		largest = 2560
	)
	if run.Recipe.Size != AutoSize {
		return run.Recipe.Size
	}
	if run.onPixels() {
		return scorecard.OutlineSize(run.Train.Set)
	}
	var sides []float64 // as shares of the photo's longer side
	var longer []int
	for _, item := range run.Train.Items {
		side := max(item.Mask.W, item.Mask.H)
		greatest := 0
		for _, o := range item.Objects {
			greatest = max(greatest, o.Box.Dx()*o.Box.Dy())
		}
		sides = append(sides, math.Sqrt(float64(greatest))/float64(side))
		longer = append(longer, side)
	}
	slices.Sort(sides)
	slices.Sort(longer)
	share := sides[len(sides)/2]
	if share == 0 || share*lang.DefaultSize >= speck {
		return lang.DefaultSize
	}
	size := int(math.Ceil(wanted/share/(10*ops.Cell))) * 10 * ops.Cell
	return max(lang.DefaultSize, min(size, longer[len(longer)/2], largest))
}

// roles returns those to breed, the EFI last: those that the EFI can use, with the extra bands.
func (run Run) roles() (roles []lang.Role) {
	sets := run.Recipe.Sets
	efi := lang.Group(lang.Symbols(slices.Concat(sets.EFI.Leaves, sets.EFI.Functions))...)
	uses := (&lang.Program{Uses: run.Recipe.Uses, Body: efi}).Mentions()
	for _, role := range sets.Visual {
		dimension, _ := lang.Dimension(role.Name)
		if slices.ContainsFunc(sets.Views(dimension), func(view string) bool { return uses[view] }) {
			role.Leaves = slices.Concat(role.Leaves, run.Train.ExtraBands())
			roles = append(roles, role)
		}
	}
	return append(roles, sets.EFI)
}

// liveRoles is [Run.roles] without the bands that are constant on every training photo.
func (run Run) liveRoles(ctx context.Context, input stream.Input) ([]lang.Role, error) {
	constant, err := run.constantBands(ctx, input)
	return lists.Map(run.roles(), func(role lang.Role) lang.Role { return without(role, constant) }), err
}

// without returns the role less some terminals, unless that would leave it none.
func without(role lang.Role, leaves []string) lang.Role {
	kept := slices.DeleteFunc(slices.Clone(role.Leaves), func(name string) bool {
		return slices.Contains(leaves, name)
	})
	if len(kept) > 0 {
		role.Leaves = kept
	}
	return role
}

// constantBands returns the bands that are constant on every training photo, as hue is on grey ones.
func (run Run) constantBands(ctx context.Context, input stream.Input) (constant []string, err error) {
	bands := lang.Bands()
	roots := lists.Map(bands, func(b lang.Band) *plan.Node { return plan.Band(b.Name, plan.Photo()) })
	varies := make([]atomic.Bool, len(bands))
	settled, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	errAllVary := errors.New("every band varies")
	count := atomic.Int64{}
	runner := run.Train.Runner(input)
	err = runner.Run(settled, roots, func(_, _, root int, v plan.Value) {
		if lo, hi := v.Range(); lo < hi && !varies[root].Swap(true) && count.Add(1) == int64(len(bands)) {
			cancel(errAllVary)
		}
	})
	if errors.Is(err, errAllVary) {
		return nil, nil
	}
	for i, b := range bands {
		if !varies[i].Load() {
			constant = append(constant, b.Name)
		}
	}
	return constant, err
}

// admits reports what keeps a program from being one of the run's sets.
func (run Run) admits(p *lang.Program) error {
	under := *p
	under.Sets, under.Uses = run.Recipe.Sets, run.Recipe.Uses
	return under.Check()
}
