package stream

import (
	"fmt"
	"image"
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

// A bandFolder holds a map for each photo, under the photo's stem. That of [lang.MotionBand] holds frames.
type bandFolder struct {
	path     string
	files    map[string][]string       // by stem
	versions map[string]fileio.Version // by file
	frames   numberedFrames
}

// Names returns the bands' names, sorted.
func (b Bands) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Folder returns the one that a band was added from.
func (b Bands) Folder(name string) string { return b[name].path }

// Add offers the maps in a folder, and in those beneath it, as a band.
// Copies of b stay as they are, and so do the photos that it was attached to.
func (b *Bands) Add(name, folder string) error {
	if err := lang.CheckBandName(name); err != nil {
		return err
	}
	if _, err := fileio.Stat(folder); err != nil {
		return fileio.Error(folder, err)
	}
	f := bandFolder{path: folder, files: map[string][]string{}, versions: map[string]fileio.Version{}}
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (imagefile.IsImageName(entry.Name()) || imagefile.IsNPY(path)) {
			stem := fileio.Stem(path)
			f.files[stem] = append(f.files[stem], path)
			f.versions[path] = fileio.VersionOf(path)
			fileio.Protect(path)
		}
		return err
	})
	switch {
	case err != nil:
		return fileio.Error(folder, err)
	case len(f.files) == 0:
		return fmt.Errorf("%s: there is no image or .npy file in this folder", folder)
	}
	if name == lang.MotionBand {
		f.frames = newNumberedFrames(f.files)
	}
	more := Bands{}
	maps.Copy(more, *b)
	more[name] = f
	*b = more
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
		m, err := b.read(band, file)
		if err == nil && !hasShape(m, size) {
			const format = "%s is %d × %d, which is not the shape of its photo, %d × %d"
			err = fmt.Errorf(format, file, m.W, m.H, size.X, size.Y)
		}
		return m, err
	}
	return p
}

func (b Bands) read(band, file string) (ops.Map, error) {
	if band == lang.MotionBand {
		return b[band].readMotion(file)
	}
	return fileio.ReadUnchanged(file, b[band].versions[file], imagefile.ReadMap)
}

// hasShape allows 2%, and the rounding of a small copy's sides.
func hasShape(m ops.Map, size image.Point) bool {
	return math.Abs(float64(m.W*size.Y-m.H*size.X)) <= float64(m.W*size.Y/50+max(size.X, size.Y))
}

// Files returns a band's files in the order of their photos, passing over those that have none.
func (b Bands) Files(band string, photos []Photo) (files []string) {
	for _, photo := range photos {
		file, err := b.File(band, photo.Name)
		if err != nil {
			continue
		}
		files = append(files, file)
		if band != lang.MotionBand {
			continue
		}
		if previous, _ := b[band].frames.previous(file); previous != "" {
			files = append(files, previous)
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
	for _, file := range folder.files[fileio.Stem(photo)] {
		if band == lang.MotionBand && fileio.SameFile(file, photo) {
			return file, nil
		}
		shared := 0
		for _, name := range folders(file) {
			if slices.Contains(folders(photo), name) {
				shared++
			}
		}
		if shared > most {
			best = nil
			most = shared
		}
		if shared == most {
			best = append(best, file)
		}
	}
	switch len(best) {
	case 0:
		return "", fmt.Errorf("%s holds no file named %s", folder.path, fileio.Stem(photo))
	case 1:
		return best[0], nil
	}
	return "", fmt.Errorf("both %s and %s could be the map of this photo", best[0], best[1])
}
