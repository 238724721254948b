package scorecard

import (
	"image"
	"testing"

	"dorsal/eval/detect"
	"dorsal/lang"
	"dorsal/ops"
)

// canvasOf returns one of 60 × 30 pixels, whose objects fill some boxes.
func canvasOf(boxes ...image.Rectangle) *canvas {
	c := &canvas{image: ops.NewImage(60, 30)}
	for _, box := range boxes {
		mask := maskOf(c.image.Size(), func(x, y int) bool { return image.Pt(x, y).In(box) })
		c.Objects = append(c.Objects, detect.Object{Class: "a", Box: box, Mask: mask})
	}
	return c
}

var oneClass = []classStyle{{Class: lang.Class{Name: "a"}, area: 400}}

func TestTheSeamBetweenCoresCountsForMore(t *testing.T) {
	c := canvasOf(image.Rect(5, 5, 25, 25), image.Rect(25, 5, 45, 25))
	m := c.weights(goal{"a", true}, labelStyle{classes: oneClass})
	rim, open, core, seam := m.At(5, 15), m.At(8, 15), m.At(15, 15), m.At(24, 15)
	if core <= 0 || rim != -core || open != 0 || seam != 6*rim {
		t.Errorf("the rim has %g, the part within it %g, the core %g and the seam %g", rim, open, core, seam)
	}
}

func TestABoxAmongStrokesStandsForItsEllipse(t *testing.T) {
	c := canvasOf(image.Rect(5, 5, 25, 25), image.Rect(30, 5, 55, 8))
	m := c.weights(goal{class: "a"}, labelStyle{classes: oneClass, strokes: true})
	if corner, middle, stroke := m.At(5, 5), m.At(15, 15), m.At(30, 5); corner != 0 || middle <= 0 || stroke <= 0 {
		t.Errorf("the box's corner has %g, its middle %g, and the straight stroke's corner %g", corner, middle, stroke)
	}
}
