package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

// An output is a flag that names a file for one image, or a folder for several.
type output struct {
	path      string
	holds     lang.Type
	extension string   // of the files in a folder
	files     []string // by image
}

func (o *output) save(image int, value func() eval.Value) error {
	if o.path == "" {
		return nil
	}
	return builtin.Save(value(), o.files[image])
}

// planOutputs names each image's files, and refuses before any work
// if one could not be written, would be written twice, or would replace an image.
func planOutputs(images []string, several bool, outputs ...*output) error {
	claimed, stems := map[string]string{}, distinctStems(images)
	for _, image := range images {
		claimed[fileio.Identity(image)] = "it is an input, and would be lost"
	}
	for _, o := range outputs {
		if o.path == "" {
			continue
		}
		if err := o.name(stems, several); err != nil {
			return err
		}
		for i, file := range o.files {
			if why, taken := claimed[fileio.Identity(file)]; taken {
				return fmt.Errorf("cannot write %s for %s: %s", file, images[i], why)
			}
			claimed[fileio.Identity(file)] = "another output, for " + images[i] + ", has that name"
		}
	}
	return nil
}

func (o *output) name(stems []string, several bool) error {
	if info, err := os.Stat(o.path); !several && (err != nil || !info.IsDir()) && !os.IsPathSeparator(o.path[len(o.path)-1]) {
		o.files = []string{o.path}
		return builtin.CheckOutput(o.holds, o.path)
	}
	if err := os.MkdirAll(o.path, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %w", fileio.Error(o.path, err))
	}
	for _, stem := range stems {
		o.files = append(o.files, filepath.Join(o.path, stem+o.extension))
	}
	return fileio.Check(o.files[0])
}

// distinctStems names each image by its stem; where stems clash, by its whole name, and then by its path.
func distinctStems(images []string) []string {
	flatten := func(path string) string {
		return strings.TrimLeft(strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(filepath.Clean(path)), "._")
	}
	stems := make([]string, len(images))
	for _, namer := range [...]func(string) string{builtin.Stem, filepath.Base, flatten} {
		count := map[string]int{}
		for _, stem := range stems {
			count[strings.ToLower(stem)]++
		}
		for i, stem := range stems {
			if stem == "" || count[strings.ToLower(stem)] > 1 {
				stems[i] = namer(images[i])
			}
		}
	}
	return stems
}
