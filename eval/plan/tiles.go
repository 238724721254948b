package plan

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// This file computes maps of a large photo tile by tile, with the same bits as in one piece.
//
// A node is local if each of its samples depends on a bounded neighbourhood of fine maps. Local nodes run on a tile
// with a margin of their reach. The others are computed once for the whole photo, in earlier passes: statistics and
// the like, whose argument is first put together from tiles, and the coarse levels of the pyramid, which are small
// and would need wide margins. So are a few maps that cost much, as a stage's score does, since every later pass
// would make them again.

const (
	coarseLevel = 4 // and all beyond it

	// A photo is cut into tiles of up to tileSide pixels if its maps would take more than maxUntiledBytes at once.
	tileSide        = 2048
	maxUntiledBytes = 384 << 20

	// A map is worth keeping whole if it takes costlyLoops to make. Such maps may take maxKeptBytes in all.
	costlyLoops  = 24
	maxKeptBytes = 384 << 20
)

// A Tiling computes maps on the pixel grid of a photo of any size. It is safe for concurrent use.
type Tiling struct {
	roots  []*Node
	whole  *Plan
	costly []Key // the earliest first
}

// NewTiling plans the computation of roots that depend on no slot but the [Photo].
func NewTiling(roots []*Node) *Tiling {
	whole := Compile(roots, []*Node{Photo()})
	return &Tiling{roots, whole, whole.costly()}
}

// costly returns the maps on the pixel grid that a plan writes out for later passes, and takes many loops to make.
func (p *Plan) costly() (keys []Key) {
	for i, s := range p.steps {
		if s.stored && s.isStreamed() && s.level == 1 && s.roots == nil && len(p.cone(i)) >= costlyLoops {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// kept returns those of the costly maps that there is room for.
func (t *Tiling) kept(photo image.Point) []Key {
	return t.costly[:min(len(t.costly), maxKeptBytes/4/max(photo.X*photo.Y, 1))]
}

// Bytes estimates the memory that the maps of a photo take at once.
func (t *Tiling) Bytes(photo image.Point) int64 {
	if untiled := t.untiledBytes(photo); untiled <= maxUntiledBytes {
		return int64(untiled)
	}
	return maxUntiledBytes + 4*int64(len(t.kept(photo))*photo.X*photo.Y)
}

func (t *Tiling) untiledBytes(photo image.Point) float64 {
	return 4 * t.whole.Load() * float64(photo.X) * float64(photo.Y)
}

// A Tile is a part of some maps. They cover its box and may cover more, and are valid only while it is visited.
type Tile struct {
	Box    image.Rectangle // in the photo
	Origin image.Point     // where the maps' top left corner lies in the photo
	Maps   []ops.Map       // by root
}

// PasteInto copies the tile's box of one root's map to its place in the whole map, which lies on some level.
func (t Tile) PasteInto(whole ops.Map, root, level int) {
	whole.Paste(onLevel(t.Box, level).Min, t.Maps[root], onLevel(t.Box.Sub(t.Origin), level))
}

// onLevel returns the samples that cover a box, whose top left corner is that of a sample.
func onLevel(box image.Rectangle, level int) image.Rectangle {
	at := func(pixel int) int { return ops.Reduced(pixel, level-1) }
	return image.Rect(at(box.Min.X), at(box.Min.Y), at(box.Max.X), at(box.Max.Y))
}

// Cover visits tiles whose boxes cover the photo once.
func (m *Machine) Cover(ctx context.Context, t *Tiling, photo Value, visit func(Tile)) error {
	for _, root := range t.roots {
		if grid := root.Grid(photo.Grid.Base); grid != photo.Grid {
			return fmt.Errorf("a map of %s cannot outline an image of %s: leave out the resize", grid, photo.Grid)
		}
	}
	if t.untiledBytes(photo.Grid.Base) > maxUntiledBytes {
		return m.coverInTiles(ctx, t, photo, tileSide, visit)
	}
	return m.visitTile(ctx, t.whole, []Value{photo}, Tile{Box: image.Rectangle{Max: photo.Grid.Base}}, visit)
}

func (m *Machine) visitTile(ctx context.Context, p *Plan, slots []Value, tile Tile, visit func(Tile)) error {
	values, err := m.Collect(ctx, p, slots)
	if err != nil {
		return err
	}
	for _, v := range values {
		tile.Maps = append(tile.Maps, v.Map)
	}
	visit(tile)
	for _, v := range values {
		m.Reuse(v)
	}
	return nil
}

// A tiler is one run in tiles.
type tiler struct {
	machine *Machine
	photo   *Node
	size    image.Point
	side    int
	kept    []Key
	wholes  map[Key]Value
	cropper ops.Cropper
}

func (m *Machine) coverInTiles(ctx context.Context, tiling *Tiling, photo Value, side int, visit func(Tile)) error {
	t := &tiler{machine: m, photo: Photo(), size: photo.Grid.Base, side: side, kept: tiling.kept(photo.Grid.Base)}
	t.wholes = map[Key]Value{t.photo.key: photo}
	for _, round := range t.rounds(tiling.roots) {
		if err := t.computeWholes(ctx, round); err != nil {
			return err
		}
	}
	return t.pass(ctx, tiling.roots, visit)
}

// reachOf returns how many pixels away a node reads its arguments, and whether it is local.
func (t *tiler) reachOf(n *Node) (pixels int, local bool) {
	isFine := func(arg *Node) bool { return !arg.IsNumber() && arg.level < coarseLevel }
	if n.IsNumber() || n.base != t.photo.base || !isFine(n) && !slices.ContainsFunc(n.args, isFine) {
		return 0, false
	}
	step := int(spacing(n))
	switch op := n.op.(type) {
	case Reduce:
		return 3 * step, true
	case Enlarge:
		return 2 * step << op.Steps, true
	case Distance:
		return int(math.Ceil(op.Limit)) + step, true
	}
	if n.filter != nil {
		return n.filter.radius * step, true
	}
	return 0, n.isStreamed()
}

func (t *tiler) isLocal(n *Node) bool {
	_, local := t.reachOf(n)
	return local
}

// isWhole reports whether a node's value is kept for the whole photo.
func (t *tiler) isWhole(n *Node) bool {
	return !t.isLocal(n) || n.level >= coarseLevel || slices.Contains(t.kept, n.key)
}

// rounds groups the whole nodes, so that each needs only those of earlier rounds.
func (t *tiler) rounds(roots []*Node) (rounds [][]*Node) {
	ready := map[Key]int{} // how many rounds a node's readers must wait
	for n := range Walk(roots...) {
		round := 0
		for _, arg := range n.args {
			round = max(round, ready[arg.key])
		}
		if t.isWhole(n) && len(n.args) > 0 {
			if round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], n)
			round++
		}
		ready[n.key] = round
	}
	return rounds
}

// computeWholes makes a round's local maps in one pass. Then it runs the others, holding one fine argument at a time.
func (t *tiler) computeWholes(ctx context.Context, round []*Node) error {
	local := slices.DeleteFunc(slices.Clone(round), func(n *Node) bool { return !t.isLocal(n) })
	if err := t.assemble(ctx, local); err != nil {
		return err
	}
	var fine []*Node
	forget := func(nodes []*Node) {
		for _, n := range nodes {
			delete(t.wholes, n.key)
		}
	}
	for _, n := range slices.DeleteFunc(round, t.isLocal) {
		needed := slices.DeleteFunc(slices.Clone(n.args), t.isWhole)
		if !slices.EqualFunc(needed, fine, func(a, b *Node) bool { return a.key == b.key }) {
			forget(fine)
			fine = needed
			if err := t.assemble(ctx, fine); err != nil {
				return err
			}
		}
		if err := t.computeWhole(ctx, n); err != nil {
			return err
		}
	}
	forget(fine)
	return nil
}

func (t *tiler) computeWhole(ctx context.Context, n *Node) error {
	var args []Value
	for _, arg := range n.args {
		args = append(args, t.valueOf(arg))
	}
	values, err := (&Machine{Spread: t.machine.Spread}).Collect(ctx, Compile([]*Node{n}, n.args), args)
	if err == nil {
		t.wholes[n.key] = values[0]
	}
	return err
}

func (t *tiler) valueOf(n *Node) Value {
	if known, ok := n.Known(); ok {
		return known
	}
	return t.wholes[n.key]
}

// assemble puts the whole maps of local nodes together from their tiles.
func (t *tiler) assemble(ctx context.Context, nodes []*Node) error {
	if len(nodes) == 0 {
		return nil
	}
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i].Grid = Grid{t.size, n.level}
		values[i].Map = ops.NewMap(values[i].Grid.Size())
	}
	err := t.pass(ctx, nodes, func(tile Tile) {
		for i, n := range nodes {
			tile.PasteInto(values[i].Map, i, n.level)
		}
	})
	for i, n := range nodes {
		t.wholes[n.key] = values[i]
	}
	return err
}

// inputs returns the whole values that a pass reads, the margin that it needs,
// and the spacing of its coarsest grid, on which each tile must begin.
func (t *tiler) inputs(roots []*Node) (slots []*Node, margin, step int) {
	slots = []*Node{t.photo}
	reaches := map[Key]int{t.photo.key: 0}
	step = 1
	var visit func(n *Node) int
	visit = func(n *Node) int {
		if reach, seen := reaches[n.key]; seen || n.known != nil {
			return reach
		}
		if !n.IsNumber() {
			step = max(step, int(spacing(n)))
		}
		reach := 0
		if _, isWhole := t.wholes[n.key]; isWhole {
			slots = append(slots, n)
		} else {
			own, _ := t.reachOf(n)
			for _, arg := range n.args {
				reach = max(reach, own+visit(arg))
			}
		}
		reaches[n.key] = reach
		return reach
	}
	for _, root := range roots {
		margin = max(margin, visit(root))
	}
	return slots, margin, step
}

// pass visits each tile of the roots.
func (t *tiler) pass(ctx context.Context, roots []*Node, visit func(Tile)) error {
	slots, margin, step := t.inputs(roots)
	p := Compile(roots, slots)
	values := make([]Value, len(slots))
	rooms := make([][]float32, len(slots))
	t.machine.trim()
	for _, c := range t.cut(intmath.RoundUp(margin, step), step) {
		for i, slot := range slots {
			values[i] = t.crop(t.wholes[slot.key], c.window, &rooms[i])
		}
		t.machine.size = c.window.Size() // so that it keeps the buffers of the last tile
		if err := t.machine.visitTile(ctx, p, values, Tile{Box: c.box, Origin: c.window.Min}, visit); err != nil {
			return err
		}
	}
	return nil
}

// A cutting is a tile's box, and the window that holds its margin too.
type cutting struct{ box, window image.Rectangle }

// cut returns tiles of about one size. The largest comes first, so that its buffers serve them all.
func (t *tiler) cut(margin, step int) (cuttings []cutting) {
	even := func(length int) int {
		count := intmath.CeilDiv(length, t.side)
		return intmath.RoundUp(intmath.CeilDiv(length, count), step)
	}
	w, h := even(t.size.X), even(t.size.Y)
	bounds := image.Rectangle{Max: t.size}
	for y := 0; y < t.size.Y; y += h {
		for x := 0; x < t.size.X; x += w {
			box := image.Rect(x, y, x+w, y+h).Intersect(bounds)
			cuttings = append(cuttings, cutting{box, box.Inset(-margin).Intersect(bounds)})
		}
	}
	area := func(c cutting) int { return c.window.Dx() * c.window.Dy() }
	slices.SortStableFunc(cuttings, func(a, b cutting) int { return cmp.Compare(area(b), area(a)) })
	return cuttings
}

// crop returns the part of a value that lies in a window of the photo. A map's part is put in its room.
func (t *tiler) crop(v Value, window image.Rectangle, room *[]float32) Value {
	switch {
	case v.Image != nil:
		return ImageValue(t.cropper.Crop(v.Image, window))
	case v.Grid.Base != t.size: // a number, or a map that the plan will refuse
		return v
	}
	box := onLevel(window, v.Grid.Level)
	part := ops.Map{W: box.Dx(), H: box.Dy(), Pix: lists.Resize(room, box.Dx()*box.Dy())}
	part.Paste(image.Point{}, v.Map, box)
	return Value{Map: part, Grid: Grid{window.Size(), v.Grid.Level}}
}
