package draw

import (
	"image"
	"math"
)

// A Panel is one step of a computation. Steps may share inputs, but form no cycle.
type Panel struct {
	Title, Note string      // above and below the picture
	Picture     image.Image // nil for a step with nothing to show
	Inputs      []*Panel
}

// PanelBox returns the box to which a diagram fits each picture.
func PanelBox() image.Point { return image.Pt(160, 120) }

// The measures of a diagram, in pixels.
const (
	margin      = 20
	padding     = 6 // inside a card
	titleHeight = 24
	noteHeight  = 20
	arrowSpace  = 52 // between columns, at the least
)

// Diagram draws the flow from the sources, on the left, to root. Each panel
// appears once, and its inputs' arrows arrive in order from the top. A panel
// that is used more than once has arrows of its own colour.
func Diagram(root *Panel) *image.RGBA {
	chart := newFlowchart(root)
	out := newPage(chart.size)
	for n := range chart.nodes() {
		for i, input := range n.inputs {
			drawArrow(out, input, n, i)
		}
	}
	title, note := newTypeface(bold(), 14), newTypeface(regular(), 11)
	for n := range chart.nodes() {
		if n.panel == nil {
			continue
		}
		card := n.bounds()
		switch {
		case n.panel == root:
			fill(out, card.Inset(-2), ink)
		case n.colour != faint:
			fill(out, card.Inset(-2), n.colour)
		default:
			fill(out, card.Inset(-1), rule)
		}
		fill(out, card, white)
		drawPanel(out, n.panel, card, title, note)
	}
	return out
}

func cardWidth() int { return PanelBox().X + 2*padding }

func (p *Panel) pictureHeight() int {
	if p.Picture == nil {
		return 0
	}
	return Fit(p.Picture.Bounds().Size(), PanelBox()).Y
}

func (p *Panel) cardHeight() int {
	switch {
	case p.Note != "":
		return titleHeight + p.pictureHeight() + noteHeight
	case p.Picture != nil:
		return titleHeight + p.pictureHeight() + padding
	}
	return titleHeight
}

func drawPanel(dst *image.RGBA, p *Panel, card image.Rectangle, title, note typeface) {
	heading := image.Rect(card.Min.X+padding, card.Min.Y, card.Max.X-padding, card.Min.Y+titleHeight)
	frame := below(heading, p.pictureHeight())
	title.label(dst, p.Title, heading, ink)
	paste(dst, frame, p.Picture)
	note.label(dst, p.Note, below(frame, noteHeight), faint)
}

// drawArrow joins a node to one in the next column, of which it is input i.
func drawArrow(dst *image.RGBA, from, to *node, i int) {
	const width, lead, steps = 1.6, 9, 20
	start := point{float64(from.bounds().Max.X), from.y}
	tip := point{float64(to.x) - 3, to.y + to.port(i)}
	curve := make([]point, steps+1)
	for step := range curve {
		t := float64(step) / steps
		curve[step] = start.plus(tip.minus(start).minus(point{lead, 0}).scaled(point{t, (1 - math.Cos(math.Pi*t)) / 2}))
	}
	if to.panel == nil {
		stroke(dst, joined(append(curve, point{float64(to.bounds().Max.X), to.y})...), width, from.colour)
		return
	}
	stroke(dst, joined(append(curve, tip)...), width, from.colour)
	stroke(dst, joined(tip.plus(point{-6, -4}), tip, tip.plus(point{-6, 4})), width, from.colour)
}
