package ops

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
)

// Residual sets dst to Hou and Zhang's spectral residual of src: the magnitude of the map that
// has src's phases, and its log amplitudes less their mean over 3 × 3 frequencies.
func Residual(dst, src Map) {
	if src.IsConstant() { // it has no phases
		clear(dst.Pix)
		return
	}
	re, im := fourier(src, NewMap(src.W, src.H))
	logs := make([]float64, len(src.Pix))
	floor := 1e-6 * float64(max(re.Magnitude(), im.Magnitude())) // below it lies rounding noise
	for i := range logs {
		logs[i] = portable.Log(max(hypot(re.Pix[i], im.Pix[i]), floor))
	}
	for i := range logs {
		mean := 0.0
		for n := range 9 {
			x, y := (i%src.W+n%3-1+src.W)%src.W, (i/src.W+n/3-1+src.H)%src.H
			mean += logs[y*src.W+x] / 9
		}
		gain := float32(portable.Exp(-mean) / float64(len(logs)))
		re.Pix[i] *= gain
		im.Pix[i] *= -gain // the transform of the conjugate is the conjugate of the inverse
	}
	re, im = fourier(re, im)
	for i := range dst.Pix {
		dst.Pix[i] = float32(min(hypot(re.Pix[i], im.Pix[i]), kernel.Limit))
	}
}

func hypot(a, b float32) float64 {
	x, y := float64(a), float64(b)
	return math.Sqrt(float64(x*x) + float64(y*y))
}

// fourier is the two-dimensional discrete Fourier transform as matrix products,
// whose bits, unlike a library's, are the same everywhere.
func fourier(re, im Map) (Map, Map) {
	cos, sin := dftMatrices(re.W)
	re, im = rotate(re, im, cos.across().apply, sin.across().apply)
	cos, sin = dftMatrices(re.H)
	return rotate(re, im, cos.down().apply, sin.down().apply)
}

// rotate returns (cos − i·sin)(re + i·im).
func rotate(re, im Map, cos, sin func(dst, src Map)) (Map, Map) {
	outRe, outIm, part := NewMap(re.W, re.H), NewMap(re.W, re.H), NewMap(re.W, re.H)
	cos(outRe, re)
	sin(part, im)
	kernel.Add(outRe.Pix, outRe.Pix, part.Pix)
	cos(outIm, im)
	sin(part, re)
	kernel.Sub(outIm.Pix, outIm.Pix, part.Pix)
	return outRe, outIm
}

// dftMatrices returns cos(2πij/n) and sin(2πij/n).
func dftMatrices(n int) (cos, sin axis) {
	sines := make([]float64, n)
	cosines := make([]float64, n)
	for i := range n {
		sines[i], cosines[i] = portable.SinCos(float64(i) / float64(n))
	}
	for j := range n {
		c := make([]float32, n)
		s := make([]float32, n)
		for i := range n {
			c[i], s[i] = float32(cosines[i*j%n]), float32(sines[i*j%n])
		}
		cos = append(cos, band{0, c})
		sin = append(sin, band{0, s})
	}
	return cos, sin
}
