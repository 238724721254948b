// Package sample generates pictures with a known target, so that everything
// can be tried without files. A seed gives the same bits on every CPU: all
// the drawing is done here, with no fused multiply-add and no library curves.
package sample

import (
	"image"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// The size of every picture.
const width, height = 640, 480

// A Picture is laid out but not yet painted, so it is cheap to make and to keep.
type Picture struct {
	Mask ops.Mask // the target

	layers []layer // from back to front
	camera camera
}

// Paint renders the picture. It is safe for concurrent use.
func (p Picture) Paint() *ops.Image {
	im := ops.NewImage(width, height)
	parallel.Rows(width, height, func(y0, y1 int) {
		row := make([]rgb, width)
		for y := y0; y < y1; y++ {
			for i := range p.layers {
				p.layers[i].paintRow(row, y)
			}
			p.camera.expose(im, row, y)
		}
	})
	return im
}

// A layer is a painted shape, placed in the picture.
type layer struct {
	pose    pose
	shape   shape
	paint   paint
	blur    float32 // the width of the edge, in pixels
	opacity float32
	bounds  image.Rectangle
}

// add puts an opaque shape in front of all others.
func (p *Picture) add(at pose, s shape, colour paint) { p.addSoft(at, s, colour, 1.3, 1) }

// addSoft is add for shadows and gleams.
func (p *Picture) addSoft(at pose, s shape, colour paint, blur, opacity float32) {
	p.layers = append(p.layers, layer{at, s, colour, blur, opacity, at.pixels(s, blur/2)})
}

// fill covers the whole picture.
func (p *Picture) fill(colour paint) { p.add(upright(0, 0, 1), everywhere(), colour) }

func (l *layer) paintRow(row []rgb, y int) {
	if y < l.bounds.Min.Y || y >= l.bounds.Max.Y {
		return
	}
	sharpness := l.pose.scale / l.blur
	at := l.pose.local(l.bounds.Min.X, y)
	step := l.pose.step()
	row = row[l.bounds.Min.X:l.bounds.Max.X]
	for i := range row {
		if cover := coverage(l.shape.distance(at), sharpness); cover > 0 {
			row[i] = row[i].towards(l.paint(at), cover*l.opacity)
		}
		at = at.plus(step)
	}
}

// coverage returns the share of a pixel that lies inside an edge at the given distance.
func coverage(distance, sharpness float32) float32 {
	return clamp(0.5 - float32(distance*sharpness))
}

// mark makes the pixels whose centres lie in s the target.
func (p *Picture) mark(at pose, s shape) {
	p.Mask = ops.Mask{W: width, H: height}
	bounds := at.pixels(s, 0)
	row := make([]byte, width)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		clear(row)
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if s.distance(at.local(x, y)) <= 0 {
				row[x] = 1
			}
		}
		p.Mask.AppendRow(y, row)
	}
}

// A camera turns painted colours into pixels.
type camera struct {
	light   rgb     // the light's colour, where it is brightest
	lamp    point   // where that is
	falloff float32 // how much is lost a picture's width from there
	noise   float32 // the most that the sensor adds or takes away
	seed    uint64
}

func (c camera) expose(im *ops.Image, row []rgb, y int) {
	r, g, b := im.R[y*width:][:len(row)], im.G[y*width:][:len(row)], im.B[y*width:][:len(row)]
	falloff := c.falloff / (width * width)
	noise := c.noise / 255
	for x, colour := range row {
		away := point{float32(x), float32(y)}.minus(c.lamp)
		lit := colour.filtered(c.light).times(1 - float32(falloff*away.dot(away)))
		// The channels share half of their noise, as they do after demosaicing.
		bits := scramble(c.seed + uint64(y*width+x))
		shared := int(int8(bits))
		r[x] = quantise(lit.r + float32(noise*float32(shared+int(int8(bits>>8)))))
		g[x] = quantise(lit.g + float32(noise*float32(shared+int(int8(bits>>16)))))
		b[x] = quantise(lit.b + float32(noise*float32(shared+int(int8(bits>>24)))))
	}
}

// quantise rounds to 8 bits, so that a picture saved as a PNG loads unchanged.
func quantise(v float32) uint16 {
	return uint16(min(max(int32(float32(v*255)+0.5), 0), 255)) * 257
}
