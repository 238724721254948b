package study

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/ops"
)

const manifestFile = "data.json.gz"

// Data are the photos of a study.
type Data struct {
	Train, Test *dataset.Set
	Bands       stream.Bands
}

// fingerprints tell data apart by what they hold, wherever they lie.
type fingerprints struct {
	Train string `json:"train"`
	Test  string `json:"test"`
	Bands string `json:"bands,omitempty"`
}

func (d Data) fingerprints(ctx context.Context) (f fingerprints, err error) {
	if f.Train, err = recipe.Fingerprint(ctx, d.Train); err != nil {
		return f, err
	}
	if f.Test, err = recipe.Fingerprint(ctx, d.Test); err != nil {
		return f, err
	}
	f.Bands, err = recipe.BandsFingerprint(ctx, d.Bands, d.items())
	return f, err
}

func (d Data) items() []dataset.Item { return slices.Concat(d.Train.Items, d.Test.Items) }

// A manifest holds the labels themselves, and says where the photos lie. So a worker needs
// to know nothing of label formats, options or splits, or of the script that chose the photos.
type manifest struct {
	Train savedSet          `json:"train"`
	Test  savedSet          `json:"test"`
	Bands map[string]string `json:"bands,omitempty"` // the folder of each
}

type savedSet struct {
	Name   string      `json:"name"`
	Layout string      `json:"layout"`
	Items  []savedItem `json:"items"`
}

type savedItem struct {
	Name    string        `json:"name"`
	Path    string        `json:"path,omitempty"` // absolute; none if it is generated
	Split   string        `json:"split,omitempty"`
	Width   int           `json:"width"`
	Height  int           `json:"height"`
	Runs    [][3]int32    `json:"runs"`
	Objects []savedObject `json:"objects"`
}

type savedObject struct {
	Class string     `json:"class,omitempty"`
	Box   [4]int     `json:"box"`
	Runs  [][3]int32 `json:"runs"`
}

func newManifest(d Data) (manifest, error) {
	here, err := os.Getwd()
	m := manifest{saveSet(d.Train, here), saveSet(d.Test, here), map[string]string{}}
	for band := range d.Bands {
		files := d.Bands.Files(band, score.Photos(d.items(), nil))
		if len(files) == 0 {
			return m, fmt.Errorf("the folder of the band %s holds no file that is named after one of these photos", band)
		}
		m.Bands[band] = commonFolder(lists.Map(files, func(file string) string { return from(here, file) }))
	}
	return m, err
}

func from(folder, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil && strings.HasPrefix(path, "..") {
		folder = real // .. leads out of where a link points, not back along it
	}
	return filepath.Join(folder, path)
}

func commonFolder(files []string) string {
	folder := filepath.Dir(files[0])
	for _, file := range files {
		for !strings.HasPrefix(file, folder+string(filepath.Separator)) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

func saveSet(set *dataset.Set, here string) savedSet {
	runs := func(m ops.Mask) [][3]int32 {
		return lists.Map(m.Runs, func(r ops.Run) [3]int32 { return [3]int32{r.Y, r.X0, r.X1} })
	}
	return savedSet{set.Name, set.Layout, lists.Map(set.Items, func(it dataset.Item) savedItem {
		return savedItem{it.Name, from(here, it.Path), it.Split, it.Mask.W, it.Mask.H, runs(it.Mask), lists.Map(it.Objects, func(o dataset.Object) savedObject {
			return savedObject{o.Class, [4]int{o.Box.Min.X, o.Box.Min.Y, o.Box.Max.X, o.Box.Max.Y}, runs(o.Mask)}
		})}
	})}
}

// labels returns the set, whose generated photos cannot be painted yet.
func (s savedSet) labels() *dataset.Set {
	return dataset.New(s.Name, s.Layout, lists.Map(s.Items, func(it savedItem) dataset.Item {
		mask := func(runs [][3]int32) ops.Mask {
			return ops.Mask{W: it.Width, H: it.Height, Runs: lists.Map(runs, func(r [3]int32) ops.Run { return ops.Run{Y: r[0], X0: r[1], X1: r[2]} })}
		}
		return dataset.Item{Name: it.Name, Path: it.Path, Split: it.Split, Mask: mask(it.Runs), Objects: lists.Map(it.Objects, func(o savedObject) dataset.Object {
			return dataset.Object{Class: o.Class, Box: image.Rect(o.Box[0], o.Box[1], o.Box[2], o.Box[3]), Mask: mask(o.Runs)}
		})}
	}))
}

// A Generator makes the generated photo of a name again.
type Generator func(name string) (dataset.Item, error)

func (s savedSet) open(generate Generator) (*dataset.Set, error) {
	set := s.labels()
	for i, item := range set.Items {
		if item.Path != "" {
			continue
		}
		again, err := generate(item.Name)
		if err != nil {
			return nil, err
		}
		again.Split = item.Split
		set.Items[i] = again
	}
	return set, nil
}

// OpenData finds the photos and the extra bands, and checks that they are still those of the plan.
func (s *Study) OpenData(ctx context.Context, generate Generator) (d Data, err error) {
	if d, err = s.data.open(generate); err == nil {
		var now fingerprints
		if now, err = d.fingerprints(ctx); err == nil && now != s.Data {
			err = errors.New("their content has changed")
		}
	}
	if err != nil {
		return Data{}, cmp.Or(context.Cause(ctx), fmt.Errorf("the photos of %s are not as they were: %w; if they have moved, give the experiment's command again with their new place", s.Folder, err))
	}
	return d, nil
}

func (m manifest) open(generate Generator) (d Data, err error) {
	d.Bands = stream.Bands{}
	for band, folder := range m.Bands {
		if err := d.Bands.Add(band, folder); err != nil {
			return d, err
		}
	}
	if d.Train, err = m.Train.open(generate); err == nil {
		d.Test, err = m.Test.open(generate)
	}
	return d, err
}

func (m manifest) write(path string) error {
	return write(path, func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return errors.Join(json.NewEncoder(packed).Encode(m), packed.Close())
	})
}

func readManifest(path string) (m manifest, err error) {
	if err = m.read(path); err != nil {
		err = fmt.Errorf("%w; the experiment's command writes it anew", fileio.Error(path, err))
	}
	return m, err
}

func (m *manifest) read(path string) error {
	f, err := fileio.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	packed, err := gzip.NewReader(f)
	if err != nil {
		return errDamaged
	}
	if raw, err := io.ReadAll(packed); err != nil || json.Unmarshal(raw, m) != nil {
		return errDamaged
	}
	return nil
}
