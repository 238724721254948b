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
	"dorsal/ops/imagefile"
)

const manifestFile = "data.json.gz"

// Data are the photos of a study.
type Data struct {
	Train, Test *dataset.Set
	Bands       stream.Bands
}

// fingerprints tell data apart by what they hold, wherever they lie.
type fingerprints struct {
	Train     string `json:"train"`
	Test      string `json:"test"`
	Bands     string `json:"bands,omitempty"`
	Fixations string `json:"fixations,omitempty"`
}

func (d Data) fingerprints(ctx context.Context, recipes []recipe.Recipe) (f fingerprints, err error) {
	if f.Train, err = recipe.Fingerprint(ctx, d.Train); err != nil {
		return f, err
	}
	if f.Test, err = recipe.Fingerprint(ctx, d.Test); err != nil {
		return f, err
	}
	if f.Fixations, err = recipe.FixationsFingerprint(ctx, d.items(), recipes...); err != nil {
		return f, err
	}
	f.Bands, err = recipe.BandsFingerprint(ctx, d.Bands, d.items())
	return f, err
}

func (d Data) items() []dataset.Item { return slices.Concat(d.Train.Items, d.Test.Items) }

// A manifest holds the labels themselves, and says where the photos lie. So a worker needs
// to know nothing of label formats, options or splits, or of the script that chose the photos.
type manifest struct {
	Train storedSet         `json:"train"`
	Test  storedSet         `json:"test"`
	Bands map[string]string `json:"bands,omitempty"` // the folder of each
}

type storedSet struct {
	Name   string       `json:"name"`
	Layout string       `json:"layout"`
	Items  []storedItem `json:"items"`
}

type storedItem struct {
	Name    string         `json:"name"`
	Path    string         `json:"path,omitempty"` // absolute; none if it is generated
	Split   string         `json:"split,omitempty"`
	Width   int            `json:"width"`
	Height  int            `json:"height"`
	Runs    [][3]int32     `json:"runs"`
	Ignore  [][3]int32     `json:"ignore,omitempty"`
	Objects []storedObject `json:"objects"`
	Points  []image.Point  `json:"points,omitempty"`
	Density *storedDensity `json:"density,omitempty"`
}

type storedDensity struct {
	Path string                `json:"path"` // absolute
	Turn imagefile.Orientation `json:"orientation"`
}

type storedObject struct {
	Class  string     `json:"class,omitempty"`
	Number string     `json:"number,omitempty"`
	Box    [4]int     `json:"box"`
	Runs   [][3]int32 `json:"runs"`
}

func newManifest(d Data) (manifest, error) {
	here, err := os.Getwd()
	if err != nil {
		return manifest{}, err
	}
	m := manifest{Train: storeSet(d.Train, here), Test: storeSet(d.Test, here), Bands: map[string]string{}}
	for band := range d.Bands {
		files := d.Bands.Files(band, score.Photos(d.items(), nil))
		if len(files) == 0 {
			return m, fmt.Errorf("the folder of the band %s holds no file named after one of these photos", band)
		}
		folders := lists.Map(files, func(file string) string { return filepath.Dir(absolute(here, file)) })
		m.Bands[band] = fileio.CommonFolder(folders...)
	}
	return m, nil
}

// absolute resolves a path against a folder.
func absolute(folder, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil && strings.HasPrefix(path, "..") {
		folder = real // .. leads out of where a link points, not back along it
	}
	return filepath.Join(folder, path)
}

func storeSet(set *dataset.Set, here string) storedSet {
	items := lists.Map(set.Items, func(it dataset.Item) storedItem {
		return storedItem{
			Name:    it.Name,
			Path:    absolute(here, it.Path),
			Split:   it.Split,
			Width:   it.Mask.W,
			Height:  it.Mask.H,
			Runs:    storeMask(it.Mask),
			Ignore:  storeMask(it.Ignore),
			Objects: lists.Map(it.Objects, storeObject),
			Points:  it.Points,
			Density: storeDensity(it.DensityFile, here),
		}
	})
	return storedSet{Name: set.Name, Layout: set.Layout, Items: items}
}

func storeDensity(file *dataset.DensityFile, here string) *storedDensity {
	if file == nil {
		return nil
	}
	return &storedDensity{Path: absolute(here, file.Path), Turn: file.Turn}
}

func storeObject(o dataset.Object) storedObject {
	box := [4]int{o.Box.Min.X, o.Box.Min.Y, o.Box.Max.X, o.Box.Max.Y}
	return storedObject{Class: o.Class, Number: o.Number, Box: box, Runs: storeMask(o.Mask)}
}

func storeMask(m ops.Mask) [][3]int32 {
	return lists.Map(m.Runs, func(r ops.Run) [3]int32 { return [3]int32{r.Y, r.X0, r.X1} })
}

// labels returns the set, whose generated photos cannot be painted yet.
func (s storedSet) labels() *dataset.Set {
	return dataset.New(s.Name, s.Layout, lists.Map(s.Items, storedItem.restore))
}

func (it storedItem) restore() dataset.Item {
	item := dataset.OfFile(it.Name, it.Path)
	item.Split = it.Split
	item.Mask = it.mask(it.Runs)
	item.Points = it.Points
	if it.Density != nil {
		item.DensityFile = dataset.NewDensityFile(it.Density.Path, it.Density.Turn)
	}
	if len(it.Ignore) > 0 {
		item.Ignore = it.mask(it.Ignore)
	}
	for _, o := range it.Objects {
		box := image.Rect(o.Box[0], o.Box[1], o.Box[2], o.Box[3])
		object := dataset.Object{Class: o.Class, Number: o.Number, Box: box, Mask: it.mask(o.Runs)}
		item.Objects = append(item.Objects, object)
	}
	return item
}

func (it storedItem) mask(stored [][3]int32) ops.Mask {
	runs := lists.Map(stored, func(r [3]int32) ops.Run { return ops.Run{Y: r[0], X0: r[1], X1: r[2]} })
	return ops.Mask{W: it.Width, H: it.Height, Runs: runs}
}

// A Generator makes the generated photo of a name again.
type Generator func(name string) (dataset.Item, error)

func (s storedSet) open(generate Generator) (*dataset.Set, error) {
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
func (s *Study) OpenData(ctx context.Context, generate Generator) (Data, error) {
	d, err := s.data.open(generate)
	if err == nil {
		err = d.checkUnchanged(ctx, s.Plan)
	}
	if err != nil {
		const advice = "if they have moved, give the experiment's command again with their new place"
		err = fmt.Errorf("the photos of %s are not as they were: %w; %s", s.Folder, err, advice)
		return Data{}, cmp.Or(context.Cause(ctx), err)
	}
	return d, nil
}

func (d Data) checkUnchanged(ctx context.Context, p Plan) error {
	now, err := d.fingerprints(ctx, p.Recipes)
	if err == nil && now != p.Data {
		return errors.New("their content has changed")
	}
	return err
}

func (m manifest) open(generate Generator) (d Data, err error) {
	d.Bands = stream.Bands{}
	for band, folder := range m.Bands {
		if err := d.Bands.Add(band, folder); err != nil {
			return d, err
		}
	}
	if d.Train, err = m.Train.open(generate); err != nil {
		return d, err
	}
	d.Test, err = m.Test.open(generate)
	return d, err
}

func (m manifest) write(w io.Writer) error {
	packed := gzip.NewWriter(w)
	if err := json.NewEncoder(packed).Encode(m); err != nil {
		return err
	}
	return packed.Close()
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
