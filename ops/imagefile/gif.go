package imagefile

import (
	"image"
	"image/draw"
	"image/gif"
	"io"
)

// decodeGIF returns the first frame, which need not fill the canvas.
func decodeGIF(file *io.SectionReader) (image.Image, error) {
	config, err := gif.DecodeConfig(rewound(file))
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(file)
	if err != nil {
		return nil, err
	}
	return onCanvas(frame, frame.Bounds().Min, config), nil
}

// onCanvas lays a frame at corner on a transparent canvas.
func onCanvas(frame image.Image, corner image.Point, config image.Config) image.Image {
	box := image.Rect(0, 0, config.Width, config.Height)
	if frame.Bounds() == box {
		return frame
	}
	canvas := image.NewNRGBA(box)
	draw.Draw(canvas, box.Add(corner), frame, frame.Bounds().Min, draw.Src)
	return canvas
}
