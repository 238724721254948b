package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

const moduleDocstring = `"""A program from dorsal. It needs NumPy, and OpenCV to read images or to outline.

Run it with the names of images, or import it and call %s.
The photo rgb is float32 in 0..1, rows by columns by channels, as read(path) gives it.
"""`

// Python returns the source of a module that computes what the program does, and reads like its script.
func Python(p *lang.Program) (string, error) {
	p = p.Effective()
	own, offers := interfaceOf(p)
	helpers := newLibrary(append(own, "maps", "filters", "whole", "photos", "detections", "objects")...)
	t := newTranslator(p, helpers, reservedNames(helpers))
	g, err := lower(t.lowerer, p)
	if err != nil {
		return "", err
	}
	bands := lists.Map(p.Bands, func(name string) *plan.Node { return plan.Extra(name, plan.Photo()) })
	count, err := channels(p, slices.Concat(g.maps, g.cores, t.lowered, bands))
	if err != nil {
		return "", err
	}
	formula := strings.Join(append(comments(p.Header...), t.formula()), "\n")
	operators := t.functions
	for _, d := range t.derived {
		if len(d.uses) > 0 {
			operators = append(operators, d.source())
		}
	}
	const command = "if __name__ == \"__main__\":\n    sys.exit(main())"
	const entries = "saliency detect outline"
	imports, blocks := helpers.support(strings.Join(append([]string{formula, command, entries}, operators...), "\n"))

	var offered, shared []string
	for _, b := range blocks {
		if slices.Contains(own, b.file) {
			offered = append(offered, b.text)
		} else {
			shared = append(shared, b.text)
		}
	}
	head := []string{
		fmt.Sprintf(moduleDocstring, offers),
		"from __future__ import annotations",
		strings.Join(imports, "\n"),
		settings(p, count),
	}
	parts := slices.Concat([]string{strings.Join(head, "\n\n"), formula}, offered, operators, shared, []string{command})
	return strings.Join(parts, "\n\n\n") + "\n", nil
}

// interfaceOf returns the files that hold the functions for a module's users, and a list of those.
func interfaceOf(p *lang.Program) (files []string, offers string) {
	switch {
	case p.IsOutliner():
		return []string{"outliner"}, "saliency(rgb), detect(rgb) or outline(rgb)"
	case p.Calibration == nil:
		return []string{"uncalibrated", "finder"}, "saliency(rgb) or first_look(rgb)"
	}
	return []string{"finder"}, "saliency(rgb) or detect(rgb)"
}

// reservedNames returns those that the script's own must not hide.
func reservedNames(l *library) namespace {
	taken := namespace{}
	taken.reserve(strings.Fields(keywords)...)
	taken.reserve("photo", lang.EFI, "NAME", "ValueError")
	taken.reserve(lists.Map(l.imports, importedName)...)
	for _, names := range []*library{l, newLibrary("program")} {
		for name := range names.defines {
			taken.reserve(name)
		}
	}
	return taken
}

// settings returns the constants that python/program.py stands for.
func settings(p *lang.Program, channels int) string {
	size := "None"
	if p.Size != lang.OwnSize {
		size = strconv.Itoa(p.Size)
	}
	stored := "None"
	if !p.Range.IsZero() {
		stored = call("", number(p.Range.Lo), number(p.Range.Hi)).text
	}
	lines := []string{
		"NAME = " + strconv.Quote(p.Name),
		"SIZE = " + size + "  # the longer side of the working photo; None for the photo's own",
		"RANGE = " + stored + "  # the stored values that 0 and 1 stand for; None for those of the file's type",
		"CHANNELS = " + strconv.Itoa(channels),
	}
	switch {
	case p.IsOutliner():
		classes := lists.Map(classFields(p), dictionary)
		lines = append(lines, "CLASSES = "+enclosed("[", classes, "]").text)
	case p.Calibration != nil:
		lines = append(lines, "CALIBRATION = "+dictionary(calibrationFields(p.Calibration)))
	default:
		lines = append(lines, "NO_CALIBRATION = "+strconv.Quote(detect.Check(p).Error()))
	}
	return strings.Join(lines, "\n")
}

func dictionary(fields []field) string {
	entries := lists.Map(fields, func(f field) string { return strconv.Quote(f.name) + ": " + f.python })
	return enclosed("{", entries, "}").text
}
