package workbench

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/internal/app/action"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/ops/imagefile"
)

// This file writes the command lines that do what the page does, when they are run in the folder.

// command joins the arguments, and each flag that has a value.
func (w *Workbench) command(arguments []string, flags ...[2]string) string {
	for _, name := range w.env.Bands.Names() {
		flags = append(flags, [2]string{"--band", name + "=" + w.env.Bands.Folder(name)})
	}
	words := append([]string{"dorsal"}, arguments...)
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, flag[0], filepath.ToSlash(flag[1]))
		}
	}
	return strings.Join(lists.Map(words, text.ShellWord), " ")
}

func (w *Workbench) dataCommand(arguments ...string) string {
	return w.command(arguments, [2]string{"--labels", w.config.Labels}, [2]string{"--layout", w.config.Layout})
}

func (w *Workbench) outlineCommand(script string, r action.OutlineRequest, options runOptions) string {
	return w.command(append([]string{"outline", script}, shortestInputs(r.Inputs)...),
		[2]string{"--format", r.Labels.Format}, [2]string{"-o", r.Labels.Path}, [2]string{"--totals", r.Totals},
		[2]string{"--classes", r.ClassMasks}, [2]string{"--objects", r.ObjectMasks},
		[2]string{"--pixel-size", options.PixelSize})
}

// shortestInputs names each folder that holds no pictures but the photos, and elsewhere the photos themselves.
func shortestInputs(photos []string) (inputs []string) {
	byFolder := map[string][]string{}
	for _, photo := range photos {
		byFolder[filepath.Dir(photo)] = append(byFolder[filepath.Dir(photo)], photo)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		pictures, _ := imagefile.List(folder) // if that fails, the photos are named
		if len(pictures) == len(byFolder[folder]) {
			inputs = append(inputs, folder)
		} else {
			inputs = append(inputs, byFolder[folder]...)
		}
	}
	return lists.Map(inputs, func(path string) string {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		return filepath.ToSlash(path)
	})
}
