package workbench

import (
	"image"
	"testing"

	"dorsal/eval/stream"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/region"
	"dorsal/internal/render/draw"
	"dorsal/ops"
)

func TestEveryChannelOfADimPhotoIsVisible(t *testing.T) {
	size := image.Pt(40, 40)
	channels := ops.NewChannels(size, 5)
	for i := range 800 {
		channels[0][i] = 900     // the top half
		channels[4][800+i] = 900 // the bottom half
	}
	im := ops.ImageOfChannels(size, channels, ops.Range{Hi: 65535})
	photo := decoded(stream.PhotoOf("dim", im), im)
	for channel, lightRow := range map[int]int{0: 0, 1: 0, 5: 39} {
		shown := photoLayer(photo, channel, draw.Window{Box: im.Bounds(), Size: size})
		light, _, _, _ := shown.At(0, lightRow).RGBA()
		dark, _, _, _ := shown.At(0, 39-lightRow).RGBA()
		if light < 0xf000 || dark > 0 {
			t.Errorf("channel %d runs from %d to %d", channel, dark, light)
		}
	}
}

func TestLabelsLieWhereAZoomedWindowShowsTheirPixels(t *testing.T) {
	p := marked(dataset.BlankPainting(smearSize), "a", region.Box(90, 110, 110, 112).Fill(smearSize))
	window := draw.Window{Box: image.Rect(100, 100, 120, 120), Size: image.Pt(200, 200)}
	got := covered(paintLayer(p, func(string) int { return 0 }, window)).Bounds()
	if got != image.Rect(0, 100, 100, 120) {
		t.Errorf("they cover %v", got)
	}
}
