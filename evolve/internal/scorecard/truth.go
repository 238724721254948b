package scorecard

import (
	"image"
	"math"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// A goal is a map that an outliner learns: the pixels of a class, or the cores of its objects.
type goal struct {
	class string
	cores bool
}

// An object's pixels are its rim up to one share of its greatest depth, and its core from another.
// Those between are left open, since the exact edge of a core changes no count.
const rimDepth, coreDepth = 0.3, 0.5

// weights returns how much each pixel of a canvas counts towards a goal: above 0 as a target, below 0 as ground.
func (c *canvas) weights(g goal, style labelStyle) ops.Map {
	own := slices.DeleteFunc(slices.Clone(c.Objects), func(o detect.Object) bool { return o.Class != g.class })
	// A small object's pixels count for more, or a few large ones would be all that is learnt.
	power := 0.3
	if style.counts {
		power = 0.7
	}
	weigh := func(area float64) float32 { return float32(portable.Exp(-power * portable.Log(max(area, 20)))) }
	groundArea := style.classes[style.indexOf(g.class)].area
	if style.counts && len(own) > 0 {
		groundArea = 0
		for _, o := range own {
			groundArea += float64(o.Mask.Area()) / float64(len(own))
		}
	}
	m := ops.NewMap(c.image.W, c.image.H)
	kernel.Fill(m.Pix, -weigh(groundArea))
	for _, o := range own {
		if !g.cores && (style.boxes || style.isBox(o)) { // a box's corners may show the object or not
			paint(m, o.Mask, 0)
		}
	}
	for _, o := range own {
		shape := o.Mask
		if style.isBox(o) {
			shape = ellipse(o)
		}
		weight := weigh(float64(o.Mask.Area()))
		if g.cores {
			paintCore(m, shape, weight)
		} else {
			paint(m, shape, weight)
		}
	}
	if g.cores {
		stressSeams(m, own)
	}
	paint(m, c.Ignore, 0)
	return m
}

// stressSeams has the ground count for more where it lies between two objects, as U-Net's weight map
// does (Ronneberger et al., 2015). A few pixels there decide whether the two are counted as one.
func stressSeams(weights ops.Map, objects []detect.Object) {
	const reach, stress = 2, 6
	// The objects are numbered from each end. The greatest two numbers near a pixel sum to more if two objects are.
	forward, backward := ops.NewMap(weights.W, weights.H), ops.NewMap(weights.W, weights.H)
	for i, o := range objects {
		paint(forward, o.Mask, float32(1+i))
		paint(backward, o.Mask, float32(len(objects)-i))
	}
	sums := forward.Dilated(reach).Pix
	kernel.Add(sums, sums, backward.Dilated(reach).Pix)
	for k, sum := range sums {
		if sum > float32(1+len(objects)) && weights.Pix[k] < 0 {
			weights.Pix[k] *= stress
		}
	}
}

func paint(m ops.Map, mask ops.Mask, value float32) {
	for _, run := range mask.Runs {
		kernel.Fill(m.Row(int(run.Y))[run.X0:run.X1], value)
	}
}

// paintCore marks an object's core as target and its rim as ground, where no other's core lies.
func paintCore(m ops.Map, object ops.Mask, weight float32) {
	// Beyond the photo's edge the object may go on, so that is no rim.
	box := object.Bounds().Inset(-1).Intersect(image.Rectangle{Max: m.Size()})
	inside := ops.NewMap(box.Dx(), box.Dy())
	paint(inside, moved(object, box), 1)
	depth := ops.NewMap(inside.W, inside.H)
	ops.Distance(depth, inside, 1, float64(max(inside.W, inside.H)))
	_, deepest := depth.Range()
	for y := range depth.H {
		row := m.Row(box.Min.Y + y)[box.Min.X:]
		for x, d := range depth.Row(y) {
			switch {
			case d > coreDepth*deepest:
				row[x] = weight
			case d == 0 || row[x] > 0:
			case d > rimDepth*deepest && d > 1:
				row[x] = 0
			default:
				row[x] = -weight
			}
		}
	}
}

// ellipse returns the one inscribed in an object's box.
func ellipse(o detect.Object) ops.Mask {
	mask := ops.Mask{W: o.Mask.W, H: o.Mask.H}
	w, h := float64(o.Box.Dx()), float64(o.Box.Dy())
	for y := range o.Box.Dy() {
		height := (float64(2*y+1) - h) / h
		half := float64(w * math.Sqrt(1-float64(height*height)))
		inset := min(int((w-half+1)/2), (o.Box.Dx()-1)/2)
		run := ops.Run{Y: int32(o.Box.Min.Y + y), X0: int32(o.Box.Min.X + inset), X1: int32(o.Box.Max.X - inset)}
		mask.Runs = append(mask.Runs, run)
	}
	return mask
}

// moved returns the part of a mask in a box, counted from that box's corner.
func moved(mask ops.Mask, box image.Rectangle) ops.Mask {
	part := ops.Mask{W: box.Dx(), H: box.Dy()}
	for _, run := range mask.Runs {
		r := image.Rect(int(run.X0), int(run.Y), int(run.X1), int(run.Y)+1).Intersect(box)
		if !r.Empty() {
			r = r.Sub(box.Min)
			part.Runs = append(part.Runs, ops.Run{Y: int32(r.Min.Y), X0: int32(r.Min.X), X1: int32(r.Max.X)})
		}
	}
	return part
}
