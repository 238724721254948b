package kernel

import "math"

// coneGo sets dst to a colour's place in the HSV cone, as the whole number
// x + 256y + 65536v, where x, y and v are bytes.
//
//vectorize:unroll 1
func coneGo(dst, hue, red, green, blue []float32) {
	for i := range dst {
		r, g, b := red[i], green[i], blue[i]
		v := greater(greater(r, g), b)
		radius := (v - lesser(lesser(r, g), b)) * 127.5
		x := nearest(float32(radius*cosine(hue[i])) + 127.5)
		y := nearest(float32(radius*cosine(abs(hue[i]-0.25))) + 127.5)
		dst[i] = float32(x + y<<8 + nearest(float32(v*255))<<16)
	}
}

// nearest rounds an a in 0..255. Halves go up, even where rounding has left them a hair short.
func nearest(a float32) int32 { return int32(a + 0.5001) }

// cosine takes an angle of 0 to 1 turns, and sums the sine series of its distance from a right angle.
func cosine(turns float32) float32 {
	x := (abs(turns-0.5) - 0.25) * (2 * math.Pi)
	z := x * x
	series := float32(z*(-1.0/39916800)) + 1.0/362880
	series = float32(z*series) - 1.0/5040
	series = float32(z*series) + 1.0/120
	series = float32(z*series) - 1.0/6
	return x * (float32(z*series) + 1)
}
