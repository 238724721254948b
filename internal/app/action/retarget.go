package action

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"path/filepath"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/render/retarget"
	"dorsal/ops/imagefile"
)

// A CropRequest asks for the part of a photo that keeps the most attention.
type CropRequest struct {
	LookRequest
	Aspect float64 // width over height
	Scale  float64 // the crop's sides over those of the largest that fits
}

// A CropResult is where to cut.
type CropResult struct {
	Window image.Rectangle
	look   *Look
}

// Crop finds the window.
func Crop(ctx context.Context, r CropRequest) (*CropResult, error) {
	look, err := LookAt(ctx, r.LookRequest)
	if err != nil {
		return nil, err
	}
	return &CropResult{retarget.Window(look.Map(), retarget.Frame(look.Size, r.Aspect, r.Scale)), look}, nil
}

// Photo returns the window's pixels.
func (c *CropResult) Photo() stream.Photo {
	return stream.PhotoOf(c.look.Photo.Name, c.look.Image.Crop(c.Window))
}

// A CompressRequest asks for a JPEG that is blurred where attention is not.
type CompressRequest struct {
	LookRequest
	File    string
	Keep    float64 // the share of the photo that stays sharp
	Blur    float64 // the σ, in pixels, for the rest
	Quality int
}

// Compress writes the JPEG, making its folder if need be, and returns its size in bytes.
func Compress(ctx context.Context, r CompressRequest) (int, error) {
	if kind := Extension(r.File); kind != "jpg" && kind != "jpeg" {
		return 0, fmt.Errorf("cannot write %s: a JPEG's name must end in .jpg", r.File)
	}
	look, err := LookAt(ctx, r.LookRequest)
	if err != nil {
		return 0, err
	}
	var encoded bytes.Buffer
	softened := retarget.Soften(look.Image, look.Map(), r.Keep, r.Blur)
	if err := imagefile.EncodeJPEG(&encoded, softened, r.Quality); err != nil {
		return 0, fmt.Errorf("cannot write %w", fileio.Error(r.File, err))
	}
	if err := fileio.MakeFolder(filepath.Dir(r.File)); err != nil {
		return 0, err
	}
	return encoded.Len(), fileio.Write(r.File, fileio.String(encoded.String()))
}
