package draw

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"
)

// A flowchart places panels in columns so that every arrow joins neighbouring
// columns. Longer arrows run through lanes, which are nodes with no panel.
type flowchart struct {
	columns [][]*node // each from the top down
	size    image.Point
}

type node struct {
	panel   *Panel
	column  int
	inputs  []*node
	outputs []*node
	lane    *node // carries this node's result on through the next column

	colour    colour // of its arrows
	x, height int
	y         float64 // of its middle
}

func newFlowchart(root *Panel) *flowchart {
	f := new(flowchart)
	f.link(assignColumns(inputsFirst(root)))
	f.colourShared()
	f.arrange()
	f.measure()
	return f
}

// inputsFirst returns a node for each panel, with every input ahead of its users.
func inputsFirst(root *Panel) []*node {
	var order []*node
	seen := map[*Panel]*node{}
	var visit func(*Panel) *node
	visit = func(p *Panel) *node {
		if seen[p] == nil {
			n := &node{panel: p, colour: faint, height: p.cardHeight()}
			seen[p] = n
			for _, input := range p.Inputs {
				n.inputs = append(n.inputs, visit(input))
			}
			order = append(order, n)
		}
		return seen[p]
	}
	visit(root)
	return order
}

// assignColumns keeps the photo and its bands on the left, and puts all else just before its first use.
func assignColumns(order []*node) []*node {
	for _, n := range order {
		for _, input := range n.inputs {
			n.column = max(n.column, input.column+1)
		}
	}
	latest := map[*node]int{}
	for _, n := range slices.Backward(order) {
		if column, used := latest[n]; used && (n.column > 1 || n.panel.Picture == nil) {
			n.column = column
		}
		for _, input := range n.inputs {
			if column, used := latest[input]; !used || n.column <= column {
				latest[input] = n.column - 1
			}
		}
	}
	return order
}

// link fills the columns, and leads long arrows through lanes.
func (f *flowchart) link(order []*node) {
	f.columns = make([][]*node, order[len(order)-1].column+1)
	add := func(n *node) *node {
		f.columns[n.column] = append(f.columns[n.column], n)
		for _, input := range n.inputs {
			input.outputs = append(input.outputs, n)
		}
		return n
	}
	for _, n := range order {
		for i, input := range n.inputs {
			for ; input.column+1 < n.column; input = input.lane {
				if input.lane == nil {
					input.lane = add(&node{column: input.column + 1, inputs: []*node{input}})
				}
			}
			n.inputs[i] = input
		}
		add(n)
	}
}

// colourShared gives each panel that is used many times a colour, by which its arrows can be followed.
func (f *flowchart) colourShared() {
	colours := []colour{
		0xd6336c, 0x1c7ed6, 0x2b9a3e, 0xe8730c, 0x7048e8, 0x0c9aa8, 0xa07800, 0xb833c9, 0x8c4a2f, 0x1b3a8c,
	}
	next := 0
	for n := range f.nodes() {
		if n.panel == nil {
			n.colour = n.inputs[0].colour
		} else if len(n.inputs) > 0 && n.uses() > 1 {
			n.colour = colours[next%len(colours)]
			next++
		}
	}
}

// uses counts the arrows that carry n's result to panels.
func (n *node) uses() int {
	if n.lane == nil {
		return len(n.outputs)
	}
	return len(n.outputs) - 1 + n.lane.uses()
}

// arrange orders each column by where its results go, so that the arrows of a
// tree never cross, and sweeps to and fro to straighten them.
func (f *flowchart) arrange() {
	const sweeps = 20
	for range sweeps {
		for _, column := range slices.Backward(f.columns) {
			for _, n := range column {
				n.levelWithOutputs()
			}
			slices.SortStableFunc(column, func(a, b *node) int { return cmp.Compare(a.y, b.y) })
			separate(column)
		}
		for _, column := range f.columns {
			for _, n := range column {
				n.levelWithInputs()
			}
			separate(column)
		}
	}
}

func (n *node) levelWithOutputs() {
	var levels []float64
	for _, output := range n.outputs {
		levels = append(levels, output.y+output.port(slices.Index(output.inputs, n)))
	}
	n.levelWith(levels)
}

// levelWithInputs ignores shared inputs, which would pull all their users into one heap.
func (n *node) levelWithInputs() {
	var levels []float64
	for i, input := range n.inputs {
		if len(input.outputs) == 1 {
			levels = append(levels, input.y-n.port(i))
		}
	}
	n.levelWith(levels)
}

func (n *node) levelWith(levels []float64) {
	if len(levels) > 0 {
		n.y = (slices.Min(levels) + slices.Max(levels)) / 2
	}
}

// port returns how far below n's middle the arrow of input i arrives.
func (n *node) port(i int) float64 {
	count := float64(len(n.inputs))
	return (float64(i) - (count-1)/2) * min(28, float64(n.height)/count)
}

// separate moves the nodes of a column, in order, as little as keeps them apart.
func separate(column []*node) {
	// Pool-adjacent-violators: nodes that would overlap form a pool, at the mean of their places.
	type pool struct{ sum, count float64 }
	var pools []pool
	offsets := make([]float64, len(column))
	for i, n := range column {
		if i > 0 {
			offsets[i] = offsets[i-1] + float64(column[i-1].height+n.height)/2 + 16
		}
		p := pool{n.y - offsets[i], 1}
		for last := len(pools) - 1; last >= 0 && pools[last].sum/pools[last].count > p.sum/p.count; last-- {
			p = pool{p.sum + pools[last].sum, p.count + pools[last].count}
			pools = pools[:last]
		}
		pools = append(pools, p)
	}
	i := 0
	for _, p := range pools {
		for end := i + int(p.count); i < end; i++ {
			column[i].y = p.sum/p.count + offsets[i]
		}
	}
}

// measure moves the nodes onto the page, leaving more room where arrows are steep.
func (f *flowchart) measure() {
	top := math.Inf(1)
	for n := range f.nodes() {
		top = min(top, n.y-float64(n.height)/2)
	}
	for n := range f.nodes() {
		n.y = math.Round(n.y-top) + margin + 0.5
	}
	x := margin - arrowSpace
	for _, column := range f.columns {
		x += arrowSpace + min(int(steepest(column))/12, 3*arrowSpace)
		for _, n := range column {
			n.x = x
			f.size.Y = max(f.size.Y, n.bounds().Max.Y+margin)
		}
		x += cardWidth()
	}
	f.size.X = x + margin
}

// steepest returns the most that an arrow into column climbs or falls.
func steepest(column []*node) (rise float64) {
	for _, n := range column {
		for _, input := range n.inputs {
			rise = max(rise, math.Abs(n.y-input.y))
		}
	}
	return rise
}

func (n *node) bounds() image.Rectangle {
	top := int(n.y) - n.height/2
	return image.Rect(n.x, top, n.x+cardWidth(), top+n.height)
}

func (f *flowchart) nodes() iter.Seq[*node] { return slices.Values(slices.Concat(f.columns...)) }
