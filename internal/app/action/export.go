package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/export"
	"dorsal/internal/render/notation"
	"dorsal/lang"
	"dorsal/ops"
)

// The formats of a program.
const (
	Script = "script"
	LaTeX  = "latex"
	Dot    = "dot"
	Python = "python"
	ONNX   = "onnx"
)

// FormatOf returns the format of a program that a file's extension names, or else [Script].
func FormatOf(file string) string {
	formats := map[string]string{"latex": LaTeX, "tex": LaTeX, "dot": Dot, "gv": Dot, "py": Python, "onnx": ONNX}
	return cmp.Or(formats[Extension(file)], Script)
}

// Source returns a program as text.
func Source(p *lang.Program, format string) (string, error) {
	switch format {
	case LaTeX:
		return notation.LaTeX(p), nil
	case Dot:
		return notation.Dot(p)
	case Python:
		return export.Python(p)
	case ONNX:
		return "", errors.New("an ONNX model is for photos of one shape: write it with dorsal export --shape WxH")
	}
	return p.Script(), nil
}

// An ExportRequest asks for a program in another form.
type ExportRequest struct {
	Program *lang.Program
	Format  string
	Shape   image.Point // of the photos that an ONNX model takes
	Output  string      // "" writes nothing
	// Photos are those on which to measure how far rounding moves the map. With none, generated scenes serve.
	Photos []string
}

// Export returns the content of the file, and warns of what may make Python or ONNX disagree with dorsal.
func Export(ctx context.Context, env Env, r ExportRequest) (string, error) {
	fileio.Protect(r.Photos...)
	if err := CheckOutput(lang.StringType, r.Output); err != nil {
		return "", err
	}
	content, err := r.content()
	if err != nil {
		return "", err
	}
	if r.Format == Python || r.Format == ONNX {
		warnOfCalibration(env, r.Program)
		if err := r.warnOfRounding(ctx, env); err != nil {
			return "", err
		}
	}
	if stored := r.Program.Range; r.Format == ONNX && !stored.IsZero() {
		env.warn("%s has the range %s, so scale the model's input to make those values 0 and 1", r.Program.Name, stored)
	}
	if r.Output == "" {
		return content, nil
	}
	return content, fileio.Write(r.Output, fileio.String(content))
}

func (r ExportRequest) content() (string, error) {
	if r.Format != ONNX {
		return Source(r.Program, r.Format)
	}
	w, h := r.Shape.X, r.Shape.Y
	if min(w, h) < 1 || max(w, h) > lang.MaxSide || w*h > ops.MaxPixels {
		return "", fmt.Errorf("a shape has sides from 1 to %d, and at most %d megapixels; not %d × %d",
			lang.MaxSide, ops.MaxPixels/1_000_000, w, h)
	}
	model, err := export.ONNX(r.Program, r.Shape)
	return string(model), err
}

func (r ExportRequest) warnOfRounding(ctx context.Context, env Env) error {
	photos := []stream.Photo{SamplePhoto(1), SamplePhoto(2)}
	if len(r.Photos) > 0 {
		photos = nil
	}
	for _, path := range r.Photos {
		photo, err := OpenPhoto(env, path)
		if err != nil {
			return err
		}
		photos = append(photos, photo)
	}
	var worst export.Drift
	where := "a generated scene"
	for _, photo := range photos {
		working, err := r.working(photo)
		if err != nil {
			return err
		}
		drift, err := export.MeasureDrift(ctx, r.Program, working)
		if err != nil {
			return err
		}
		if drift.Size > worst.Size {
			worst = drift
			if len(r.Photos) > 0 {
				where = photo.Name
			}
		}
	}
	if !worst.IsAmplified() {
		return nil
	}
	cause := ""
	if worst.Cause != nil {
		cause = fmt.Sprintf(", most of all in %s", worst.Cause)
	}
	env.warn("%s amplifies rounding%s: on %s, that moves its map by %.1g, "+
		"so the export may not agree with dorsal to %g",
		r.Program.Name, cause, where, worst.Size, export.Tolerance)
	return nil
}

// working returns a photo as the program sees it, cut to a size that is quick to measure on.
func (r ExportRequest) working(photo stream.Photo) (plan.Value, error) {
	const mostSide = 1024
	input := stream.InputOf(r.Program)
	if len(r.Photos) == 0 {
		input.Range = ops.Range{} // a scene is made to fill 0..1
	}
	working, err := photo.Working(input)
	if err != nil {
		return plan.Value{}, err
	}
	im := working.Image
	if len(r.Photos) == 0 {
		photo.Band = func(string) (ops.Map, error) { // stands in for any further channel
			green, _ := im.Channel(2)
			return green, nil
		}
	}
	middle := image.Rectangle{Max: image.Pt(mostSide, mostSide)}.Add(im.Size().Sub(image.Pt(mostSide, mostSide)).Div(2))
	return photo.Value(im.Crop(middle.Intersect(im.Bounds()))), nil
}
