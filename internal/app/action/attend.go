package action

import (
	"context"
	"errors"
	"fmt"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/label"
	"dorsal/lang"
)

// An AttendRequest takes one program through photos.
type AttendRequest struct {
	Program *lang.Program
	Inputs  []string   // photos, and folders of them
	Range   lang.Range // in which to read them, in place of the program's; zero for none
	Scan    ScanOptions

	// Each of these names a file for one photo, or a folder for several. "" writes nothing.
	Overlays, Maps, Cells string

	Labels LabelOutput
}

// An AttendResult sums up the photos.
type AttendResult struct {
	Failed int               // how many could not be read or written
	Labels label.Predictions // what was found, if a format was asked for
}

// Attend passes each photo's path, or its error, to visit in order, and goes on until visit fails.
func Attend(ctx context.Context, env Env, r AttendRequest, visit func(*ScanPath, error) error) (*AttendResult, error) {
	if r.Scan.All {
		if err := detect.Check(r.Program); err != nil {
			return nil, err
		}
	}
	warnOfCalibration(env, r.Program)
	program, err := compile(env, r.Program)
	if err != nil {
		return nil, err
	}
	photos, err := listPhotos(r.Inputs)
	if err != nil {
		return nil, err
	}
	ids, err := r.Labels.ids(ctx, env, photos.paths)
	if err != nil {
		return nil, err
	}
	files, err := r.planOutputs(ctx, photos)
	if err != nil {
		return nil, err
	}
	job := stream.Job[*ScanPath]{Copies: 2}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) (*ScanPath, error) {
		look, err := LookAt(ctx, LookRequest{program, photo.WithRange(r.Range)})
		if err != nil {
			return nil, err
		}
		path, err := look.Scan(r.Scan)
		if err != nil {
			return nil, err
		}
		return path, files.save(i, look, path)
	}
	result := &AttendResult{Labels: label.Predictions{Class: r.Labels.Class, IDs: ids}}
	warned := false
	for path, err := range stream.Each(ctx, env.Memory, photos.open(env), job) {
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			result.Failed++
		case r.Labels.Format != "":
			result.Labels.Photos = append(result.Labels.Photos, predicted(path))
		}
		// Without a range in the program, what is said of one photo holds for all.
		if path != nil && path.rangeWarning != "" && !warned {
			env.warn("%s: %s", path.Photo.Name, path.rangeWarning)
			warned = r.Program.Range.IsZero()
		}
		if err := visit(path, err); err != nil {
			return nil, err
		}
	}
	return result, r.Labels.save(&result.Labels)
}

// compile prepares a program, and refuses one whose extra bands are not supplied.
func compile(env Env, p *lang.Program) (*stream.Stream, error) {
	for _, band := range p.Effective().Bands {
		if _, supplied := env.Bands[band]; !supplied && lang.ChannelOf(band) == 0 {
			return nil, stream.MissingBand(band)
		}
	}
	return stream.Compile(p)
}

// attendFiles are the files of each photo, by kind. A kind that is not wanted has none.
type attendFiles struct{ overlays, maps, cells []string }

func (r AttendRequest) planOutputs(ctx context.Context, photos photoList) (files attendFiles, err error) {
	plan := photoOutputs{photos: photos}
	files.overlays, err = plan.add(ctx, r.Overlays, lang.PathType, ".png", "overlay")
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
	return files, r.Labels.plan(ctx, &plan)
}

func (f attendFiles) save(i int, look *Look, path *ScanPath) error {
	var errs []error
	if f.overlays != nil {
		errs = append(errs, SavePath(f.overlays[i], path))
	}
	if f.maps != nil {
		errs = append(errs, SaveMap(f.maps[i], look.Map()))
	}
	if f.cells != nil {
		errs = append(errs, SaveMap(f.cells[i], look.Saliency))
	}
	return errors.Join(errs...)
}

// The formats of a [LabelOutput].
const (
	CSV         = "csv"
	COCO        = "coco"
	COCOResults = "coco-results"
	YOLO        = "yolo"
)

// A LabelOutput asks for what was found as a dataset's labels.
type LabelOutput struct {
	Format string // "" for none
	Path   string // a file, or for YOLO a folder. With none, the caller writes [LabelOutput.Content] itself
	Class  string
	IDs    string // the COCO file whose ids to use; "" for that of the photos' own set, if any
}

// Content returns labels as one file. YOLO has none.
func (o LabelOutput) Content(labels *label.Predictions) fileio.Content {
	switch o.Format {
	case COCO:
		return labels.WriteCOCO
	case COCOResults:
		return labels.WriteCOCOResults
	}
	return labels.WriteCSV
}

// ids returns the ids for COCO output. A list of results means nothing without those of its labels.
func (o LabelOutput) ids(ctx context.Context, env Env, photos []string) (ids label.IDs, err error) {
	switch {
	case o.Format != COCO && o.Format != COCOResults:
		return ids, nil
	case o.IDs != "":
		ids, err = dataset.ReadIDs(ctx, o.IDs, photos)
	default:
		ids, err = dataset.FindIDs(ctx, photos)
	}
	switch {
	case err != nil, ids.From == "" && o.Format == COCO:
		return ids, err
	case ids.From == "":
		return ids, errors.New("--format coco-results needs the ids of the photos; name their COCO file with --labels")
	}
	_, err = ids.Category(o.Class)
	if err != nil && o.Format == COCO {
		env.warn("%v, or it is added as a new one", err)
		return ids, nil
	}
	return ids, err
}

func (o LabelOutput) plan(ctx context.Context, plan *photoOutputs) error {
	switch {
	case o.Format == "" || o.Path == "":
		return nil
	case o.Format != YOLO:
		if err := CheckFormat(lang.TableType, o.Path); err != nil {
			return err
		}
		return plan.claim(ctx, []string{o.Path}, func(int) string { return "the labels" })
	}
	files := []string{label.YOLOClassesFile(o.Path)}
	for _, photo := range plan.photos.paths {
		files = append(files, label.YOLOFile(o.Path, photo))
	}
	// A folder of YOLO labels is made to be mended by hand, and says nothing of which photos it belongs to.
	fileio.Protect(files...)
	if err := fileio.MakeFolder(o.Path); err != nil {
		return err
	}
	return plan.claim(ctx, files, func(i int) string {
		if i == 0 {
			return "the list of classes"
		}
		return fmt.Sprint("the labels of ", plan.photos.paths[i-1])
	})
}

func (o LabelOutput) save(labels *label.Predictions) error {
	switch {
	case o.Format == "" || o.Path == "":
		return nil
	case o.Format == YOLO:
		return labels.WriteYOLO(o.Path)
	}
	return fileio.Write(o.Path, o.Content(labels))
}

// predicted scores each box by its confidence or, for a program with none, by its saliency.
func predicted(path *ScanPath) label.Predicted {
	photo := label.Predicted{Path: path.Photo.Name, Size: path.Photo.Size}
	for _, f := range path.Fixations {
		box := label.ScoredBox{Rectangle: f.Box, Score: float64(f.Saliency)}
		if f.Confidence != nil {
			box.Score = *f.Confidence
		}
		photo.Boxes = append(photo.Boxes, box)
	}
	return photo
}
