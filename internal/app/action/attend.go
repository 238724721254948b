package action

import (
	"context"
	"errors"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/data/label"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// An AttendRequest takes one program through photos.
type AttendRequest struct {
	Batch
	Scan ScanOptions

	// Each of these names a file for one photo, or a folder for several. "" writes nothing. Overlays may name a video.
	Overlays, Maps, Cells, Confidences string
}

// Attend passes each photo's path, or its error, to visit in order, and goes on until visit fails.
func Attend(ctx context.Context, env Env, r AttendRequest, visit func(*ScanPath, error) error) (*BatchResult, error) {
	if r.Scan.All || r.Confidences != "" {
		if err := detect.Check(r.Program); err != nil {
			return nil, err
		}
	}
	warnOfCalibration(env, r.Program)
	batch, err := r.open(ctx, env)
	if err != nil {
		return nil, err
	}
	files, err := r.planOutputs(ctx, batch)
	if err != nil {
		return nil, err
	}
	attend := func(ctx context.Context, i int, photo stream.Photo) (*ScanPath, error) {
		look, err := LookAt(ctx, LookRequest{batch.stream, photo})
		if err != nil {
			return nil, err
		}
		path, err := look.Scan(r.Scan)
		if err != nil {
			return nil, err
		}
		return path, files.save(i, look, path)
	}
	return runBatch(ctx, batch, 2, attend, visit)
}

// attendFiles are the files of each photo, by kind. A kind that is not wanted has none.
type attendFiles struct{ overlays, maps, cells, confidences photoFiles }

func (r AttendRequest) planOutputs(ctx context.Context, batch *openBatch) (files attendFiles, err error) {
	plan := &batch.outputs
	files.overlays, err = batch.planOverlays(ctx, r.Overlays, lang.PathType)
	if err != nil {
		return files, err
	}
	files.maps, err = plan.add(ctx, r.Maps, lang.MapType, ".png", "map")
	if err != nil {
		return files, err
	}
	files.cells, err = plan.add(ctx, r.Cells, lang.MapType, ".npy", "cells")
	if err != nil {
		return files, err
	}
	files.confidences, err = plan.add(ctx, r.Confidences, lang.MapType, ".png", "confidence")
	return files, err
}

func (f attendFiles) save(i int, look *Look, path *ScanPath) error {
	var errs []error
	if f.overlays != nil {
		errs = append(errs, SavePath(f.overlays(i), path))
	}
	if f.maps != nil {
		errs = append(errs, SaveMap(f.maps(i), look.Map()))
	}
	if f.cells != nil {
		errs = append(errs, SaveMap(f.cells(i), look.Saliency))
	}
	if f.confidences != nil {
		errs = append(errs, saveConfidence(f.confidences(i), look))
	}
	return errors.Join(errs...)
}

// saveConfidence does not stretch a picture, so that a grey means the same in every photo.
func saveConfidence(file string, look *Look) error {
	m, err := look.Confidence()
	if err != nil {
		return err
	}
	if imagefile.IsNPY(file) {
		return SaveMap(file, m)
	}
	return imagefile.Write(file, draw.GreyBetween(m, 0, 1))
}

// predicted scores each box by its confidence or, for a program with none, by its saliency.
func (p *ScanPath) predicted(string) label.Predicted {
	photo := label.Predicted{Path: p.Photo.Name, Size: p.Photo.Size}
	for _, f := range p.Fixations {
		box := label.ScoredBox{Rectangle: f.Box, Score: float64(f.Saliency), Class: f.Class}
		if f.Confidence != nil {
			box.Score = *f.Confidence
		}
		photo.Boxes = append(photo.Boxes, box)
	}
	return photo
}

func (p *ScanPath) warnOfRange() string { return p.rangeWarning }

func (p *ScanPath) isEmpty() bool { return len(p.Fixations) == 0 }
