package action

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// OpenPhoto returns the photo in a file, with its extra bands. If it fails, so does reading the photo.
func OpenPhoto(env Env, path string) (stream.Photo, error) {
	photo, err := stream.Open(path)
	return env.Bands.Attach(photo), err
}

// A photoList is the photos that some arguments name.
type photoList struct {
	paths    []string
	several  bool   // each output is then a folder
	sequence string // a video or [StandardInput], in place of paths
}

func listPhotos(inputs []string) (list photoList, err error) {
	list.sequence, err = sequenceOf(inputs)
	if list.sequence != "" || err != nil {
		return list, err
	}
	for _, input := range inputs {
		if !isFolder(input) {
			list.paths = append(list.paths, input)
			continue
		}
		inside, err := imagefile.List(input)
		if err != nil {
			return list, err
		}
		if len(inside) == 0 {
			return list, fmt.Errorf("%s: there is no image directly in this folder", input)
		}
		list.paths = append(list.paths, inside...)
		list.several = true
	}
	list.several = list.several || len(list.paths) > 1
	fileio.Protect(list.paths...)
	return list, nil
}

func isFolder(path string) bool {
	info, err := fileio.Stat(path)
	return err == nil && info.IsDir()
}

// namesFile reports whether an output's path could be that of a file.
func namesFile(path string) bool { return !isFolder(path) && !os.IsPathSeparator(path[len(path)-1]) }

func (l photoList) open(env Env) iter.Seq[stream.Photo] {
	return func(yield func(stream.Photo) bool) {
		for _, path := range l.paths {
			photo, _ := OpenPhoto(env, path) // the job that reads it meets the error
			if !yield(photo) {
				return
			}
		}
	}
}

// photoOutputs plans the files that are written for a list of photos, so
// that one which cannot or must not be written is refused before any work.
type photoOutputs struct {
	photos  photoList
	outputs fileio.Outputs
	lone    string // an output that has room for one frame of a sequence; "" if there is none
}

// photoFiles gives the file of each photo, by its place.
type photoFiles func(i int) string

// add returns each photo's file for an output that holds a type, or none if path is empty.
// In a folder the files have the photos' stems and the extension.
func (p *photoOutputs) add(ctx context.Context, path string, t lang.Type, extension, noun string) (photoFiles, error) {
	if path == "" {
		return nil, nil
	}
	if p.photos.sequence != "" {
		return p.addFrames(path, t, extension, noun)
	}
	purpose := func(i int) string { return fmt.Sprintf("the %s of %s", noun, p.photos.paths[i]) }
	if !p.photos.several && namesFile(path) {
		if err := CheckFormat(t, path); err != nil {
			return nil, err
		}
		return func(int) string { return path }, p.claim(ctx, []string{path}, purpose)
	}
	if err := fileio.MakeFolder(path); err != nil {
		return nil, err
	}
	var files []string
	for _, stem := range distinctStems(p.photos.paths) {
		files = append(files, filepath.Join(path, stem+extension))
	}
	return func(i int) string { return files[i] }, p.claim(ctx, files, purpose)
}

// addTable plans one file of text for all the photos, unless path is empty.
func (p *photoOutputs) addTable(ctx context.Context, path, purpose string) error {
	if path == "" {
		return nil
	}
	if err := CheckFormat(lang.TableType, path); err != nil {
		return err
	}
	return p.claim(ctx, []string{path}, func(int) string { return purpose })
}

func (p *photoOutputs) claim(ctx context.Context, files []string, purpose func(i int) string) error {
	for i, file := range files {
		if err := p.outputs.Claim(file, purpose(i)); err != nil {
			return err
		}
	}
	// People mend such labels by hand, so they count as inputs though nothing here reads them.
	label, err := dataset.FindLabel(ctx, files, p.photos.paths)
	if label == "" || err != nil {
		return err
	}
	fileio.Protect(label)
	if fileio.CheckNotInput(label) != nil {
		return fmt.Errorf("cannot write %s: it holds labels of these photos; if that is meant, give --force", label)
	}
	return nil
}

// distinctStems names each photo by its stem; where stems clash, by its whole name, and then by its path.
func distinctStems(paths []string) []string {
	flatten := func(path string) string {
		flat := strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(filepath.Clean(path))
		return strings.TrimLeft(flat, "._")
	}
	stems := make([]string, len(paths))
	for _, namer := range [...]func(string) string{fileio.Stem, filepath.Base, flatten} {
		count := map[string]int{}
		for _, stem := range stems {
			count[strings.ToLower(stem)]++
		}
		for i, stem := range stems {
			if stem == "" || count[strings.ToLower(stem)] > 1 {
				stems[i] = namer(paths[i])
			}
		}
	}
	return stems
}
