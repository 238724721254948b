package stream

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// Bands are the extra bands on offer, by name.
type Bands map[string]bandFolder

// A bandFolder holds a map for each photo, under the photo's stem.
type bandFolder struct {
	path  string
	files map[string][]string // by stem
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Names returns the bands' names, sorted.
func (b Bands) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Add offers the maps in a folder, and in those beneath it, as a band.
func (b Bands) Add(name, folder string) error {
	if err := lang.CheckBandName(name); err != nil {
		return err
	}
	f := bandFolder{folder, map[string][]string{}}
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (imagefile.IsImageName(entry.Name()) || imagefile.IsNPY(path)) {
			f.files[stem(path)] = append(f.files[stem(path)], path)
		}
		return err
	})
	switch {
	case err != nil:
		return fileio.Error(folder, err)
	case len(f.files) == 0:
		return fmt.Errorf("%s: there is no image or .npy file in this folder", folder)
	}
	b[name] = f
	return nil
}

// Attach returns the photo with the bands whose files are named after it.
func (b Bands) Attach(p Photo) Photo {
	if len(b) == 0 {
		return p
	}
	name, size := p.Name, p.Size
	p.Band = func(band string) (ops.Map, error) {
		file, err := b.File(band, name)
		if err != nil {
			return ops.Map{}, err
		}
		m, err := imagefile.ReadMap(file)
		if err == nil && math.Abs(float64(m.W*size.Y-m.H*size.X)) > float64(m.W*size.Y/50+max(size.X, size.Y)) {
			err = fmt.Errorf("%s is %d × %d, which is not the shape of its photo, %d × %d", file, m.W, m.H, size.X, size.Y)
		}
		return m, err
	}
	return p
}

// Files returns a band's files in the order of their photos. That a photo has none is for a run that needs it to say.
func (b Bands) Files(band string, photos []Photo) (files []string) {
	for _, photo := range photos {
		if file, err := b.File(band, photo.Name); err == nil {
			files = append(files, file)
		}
	}
	return files
}

// File returns the file of a photo's band. Of several with the photo's
// stem, it takes the one whose folders are named most like the photo's.
func (b Bands) File(band, photo string) (string, error) {
	folder, ok := b[band]
	if !ok {
		return "", MissingBand(band)
	}
	folders := func(path string) []string { return strings.Split(filepath.ToSlash(filepath.Dir(path)), "/") }
	var best []string
	most := 0
	for _, file := range folder.files[stem(photo)] {
		shared := len(slices.DeleteFunc(folders(file), func(name string) bool { return !slices.Contains(folders(photo), name) }))
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, file)
		}
	}
	switch len(best) {
	case 0:
		return "", fmt.Errorf("%s holds no file named %s", folder.path, stem(photo))
	case 1:
		return best[0], nil
	}
	return "", fmt.Errorf("both %s and %s could be the map of this photo", best[0], best[1])
}
