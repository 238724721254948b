package action

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// An OutlineRequest takes an outliner through photos.
type OutlineRequest struct {
	Batch
	PixelSize Length   // zero for none
	Threshold *float64 // stands in for that of each class; nil for none

	// Each of these names a file for one photo, or a folder for several. "" writes nothing. Overlays may name a video.
	ClassMasks, ObjectMasks, Overlays string

	Totals string // a CSV file for a row for each photo and class; "" for none
}

// Outline passes each photo's measured objects, or its error, to visit in order, and goes on until visit fails.
func Outline(
	ctx context.Context, env Env, r OutlineRequest, visit func(*Measurements, error) error,
) (*BatchResult, error) {
	if err := stream.CheckOutliner(r.Program); err != nil {
		return nil, err
	}
	if r.Threshold != nil {
		r.Program = r.Program.WithThreshold(*r.Threshold)
	}
	batch, err := r.open(ctx, env)
	if err != nil {
		return nil, err
	}
	files, err := r.planOutputs(ctx, batch)
	if err != nil {
		return nil, err
	}
	outline := func(ctx context.Context, i int, photo stream.Photo) (*Measurements, error) {
		objects, err := OutlinePhoto(ctx, LookRequest{batch.stream, photo})
		if err != nil {
			return nil, err
		}
		measured, err := objects.Measure(r.PixelSize)
		if err != nil {
			return nil, err
		}
		return measured, files.save(i, objects)
	}
	if r.Totals == "" {
		return runBatch(ctx, batch, 1, outline, visit)
	}
	totals := batch.newCSV(r.Totals)
	return runBatch(ctx, batch, 1, outline, func(m *Measurements, failure error) error {
		if failure == nil {
			table := append([][]string{totalsHeader(r.PixelSize)}, m.totalRows()...)
			if err := totals.add(m.Photo, table); err != nil {
				return err
			}
		}
		return visit(m, failure)
	})
}

// outlineFiles are the files of each photo, by kind. A kind that is not wanted has none.
type outlineFiles struct{ classes, objects, overlays photoFiles }

func (r OutlineRequest) planOutputs(ctx context.Context, batch *openBatch) (files outlineFiles, err error) {
	plan := &batch.outputs
	files.classes, err = plan.add(ctx, r.ClassMasks, maskType, ".png", "mask of classes")
	if err != nil {
		return files, err
	}
	files.objects, err = plan.add(ctx, r.ObjectMasks, maskType, ".png", "mask of objects")
	if err != nil {
		return files, err
	}
	files.overlays, err = batch.planOverlays(ctx, r.Overlays, lang.PictureType)
	if err != nil {
		return files, err
	}
	return files, plan.addTable(ctx, r.Totals, "the totals")
}

func (f outlineFiles) save(i int, o *Objects) error {
	var errs []error
	if f.classes != nil {
		errs = append(errs, imagefile.Write(f.classes(i), o.ClassMask()))
	}
	if f.objects != nil {
		errs = append(errs, o.saveObjectMask(f.objects(i)))
	}
	if f.overlays != nil {
		errs = append(errs, o.saveOverlay(f.overlays(i)))
	}
	return errors.Join(errs...)
}

// Objects are the outlines in one photo.
type Objects struct {
	stream.Outlines
	Photo stream.Photo
	// RangeWarning says why the photo's values may not be what the program expects; "" if they seem to be.
	RangeWarning string
}

// OutlinePhoto runs an outliner on a photo.
func OutlinePhoto(ctx context.Context, r LookRequest) (*Objects, error) {
	if err := stream.CheckOutliner(r.Program.Program); err != nil {
		return nil, err
	}
	photo, err := r.Photo.Read(ctx, lang.OwnSize)
	if err != nil {
		return nil, err
	}
	outlines, err := r.Program.Outline(ctx, photo)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", photo.Name, err)
	}
	im, err := photo.Load()
	if err != nil {
		return nil, err
	}
	return &Objects{*outlines, photo, stream.RangeWarning(r.Program.Program, im)}, nil
}

// ClassIndex returns the place of an object's class among those that were looked for.
func (o *Objects) ClassIndex(object detect.Outline) int {
	return slices.IndexFunc(o.Classes, func(c lang.Class) bool { return c.Name == object.Class })
}

// Overlay draws the objects over their photo, shrunk to a box.
func (o *Objects) Overlay(box image.Point) (image.Image, error) {
	im, err := o.Photo.Load()
	if err != nil {
		return nil, err
	}
	objects := lists.Map(o.Objects, func(object detect.Outline) draw.Object {
		return draw.Object{Mask: object.Mask, Class: o.ClassIndex(object)}
	})
	return draw.OutlinesIn(im, objects, box), nil
}

func (o *Objects) saveOverlay(file string) error {
	overlay, err := o.Overlay(FullSize())
	if err != nil {
		return err
	}
	return imagefile.Write(file, overlay)
}

func (o *Objects) saveObjectMask(file string) error {
	mask, err := o.ObjectMask()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return imagefile.Write(file, mask)
}
