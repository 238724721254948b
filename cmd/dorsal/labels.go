package main

import (
	"errors"
	"io"

	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

// A labelOutput is what attend --format writes. With no format it writes nothing.
type labelOutput struct {
	builtin.Labels
	format, path string
}

// prepareLabels gives -o to the labels, if there is a format, and checks that they can be written.
func (t *attender) prepareLabels(images []string, program string) error {
	l := &t.labels
	if l.format, l.Class = t.args.Text("format"), t.args.Text("class"); l.format == "" {
		return nil
	}
	l.path, t.overlays.path = t.overlays.path, ""
	switch {
	case t.asJSON:
		return usageError{errors.New("give either --json or --format, not both")}
	case l.format != "yolo":
		return builtin.CheckOutput(lang.TableType, l.path, append([]string{program}, images...)...)
	case l.path == "":
		return usageError{errors.New("--format yolo writes a file for each image: name their folder with -o")}
	}
	return builtin.PrepareYOLO(l.path, images)
}

func (l *labelOutput) write(stdout io.Writer) error {
	write := l.WriteCSV
	switch l.format {
	case "":
		return nil
	case "yolo":
		return l.WriteYOLO(l.path)
	case "coco":
		write = l.WriteCOCO
	}
	if l.path == "" {
		return write(stdout)
	}
	return fileio.Write(l.path, write)
}
