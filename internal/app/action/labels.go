package action

import (
	"context"
	"errors"
	"fmt"
	"io"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/label"
)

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
	Path   string // a file, or for YOLO a folder. With none, they go to Out
	IDs    string // the COCO file whose ids to use; "" for that of the photos' own set, if any
	Out    io.Writer
}

// content returns labels as one file. YOLO has none.
func (o LabelOutput) content(labels *label.Predictions) fileio.Content {
	switch o.Format {
	case COCO:
		return labels.WriteCOCO
	case COCOResults:
		return labels.WriteCOCOResults
	}
	return labels.WriteCSV
}

// ids returns the ids for COCO output. A list of results means nothing without those of its labels.
func (o LabelOutput) ids(ctx context.Context, env Env, photos, classes []string) (ids label.IDs, err error) {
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
	for _, class := range classes {
		_, err := ids.Category(class)
		if err != nil && o.Format == COCOResults {
			return ids, err
		}
		if err != nil {
			env.warn("%v, or it is added as a new one", err)
		}
	}
	return ids, nil
}

func (o LabelOutput) plan(ctx context.Context, plan *photoOutputs) error {
	switch {
	case o.Format == "" || o.Path == "":
		return nil
	case o.Format != YOLO:
		return plan.addTable(ctx, o.Path, "the labels")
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
	case o.Format == "":
		return nil
	case o.Path == "":
		return o.content(labels)(o.Out)
	case o.Format == YOLO:
		return labels.WriteYOLO(o.Path)
	}
	return fileio.Write(o.Path, o.content(labels))
}
