package imagefile

import (
	"image"
	"image/color"
	"math"
	"testing"
)

func noisyYCbCr(box image.Rectangle, ratio image.YCbCrSubsampleRatio) *image.YCbCr {
	src := image.NewYCbCr(box, ratio)
	all := make([]byte, len(src.Y)+2*len(src.Cb))
	noise(all)
	src.Y = all[:len(src.Y)]
	src.Cb = all[len(src.Y):][:len(src.Cb)]
	src.Cr = all[len(src.Y)+len(src.Cb):]
	return src
}

// chromaAt interpolates between sample centres, the plain way.
func chromaAt(src *image.YCbCr, plane []byte, x, y int) (sum float64) {
	step := chromaStep(src.SubsampleRatio)
	u, v := (float64(x)+0.5)/float64(step.X)-0.5, (float64(y)+0.5)/float64(step.Y)-0.5
	for j := math.Floor(v); j <= v+1; j++ {
		for i := math.Floor(u); i <= u+1; i++ {
			px := min(max(int(i)*step.X, src.Rect.Min.X), src.Rect.Max.X-1)
			py := min(max(int(j)*step.Y, src.Rect.Min.Y), src.Rect.Max.Y-1)
			sum += (1 - math.Abs(u-i)) * (1 - math.Abs(v-j)) * float64(plane[src.COffset(px, py)])
		}
	}
	return sum - 128
}

func TestYCbCr(t *testing.T) {
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		boxes := []image.Rectangle{image.Rect(0, 0, 1, 1), image.Rect(0, 0, 16, 8), image.Rect(3, 1, 22, 10)}
		for _, box := range boxes {
			src := noisyYCbCr(box, ratio)
			im := FromImage(src)
			for i := range im.R {
				x, y := box.Min.X+i%im.W, box.Min.Y+i/im.W
				luma := float64(src.YCbCrAt(x, y).Y)
				cb := chromaAt(src, src.Cb, x, y)
				cr := chromaAt(src, src.Cr, x, y)
				for p, want := range []float64{luma + 1.402*cr, luma - 0.344136*cb - 0.714136*cr, luma + 1.772*cb} {
					got := im.Planes()[p][i]
					if got%257 != 0 || !(math.Abs(float64(got/257)-min(max(want, 0), 255)) <= 0.51) {
						t.Fatalf("%v in %v: plane %d at %d, %d is %v, want %v",
							ratio, box, p, x, y, float64(got)/257, want)
					}
				}
			}
		}
	}
}

func TestVideoRange(t *testing.T) {
	src := &image.YCbCr{
		Y: []byte{16, 235, 81}, Cb: []byte{128, 128, 90}, Cr: []byte{128, 128, 240}, Rect: image.Rect(0, 0, 3, 1),
	}
	for x, want := range []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {254, 0, 0, 255}} {
		if got := fromVideoRange(src).At(x, 0); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func BenchmarkYCbCr(b *testing.B) {
	src := noisyYCbCr(image.Rect(0, 0, 800, 600), image.YCbCrSubsampleRatio420)
	for b.Loop() {
		FromImage(src)
	}
}
