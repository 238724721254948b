package label

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
)

// DefaultClass names targets that the user has not named.
const DefaultClass = "target"

// IDs are the ids that a COCO file gives to photos and classes. Results must use them to be compared with it.
type IDs struct {
	From       string        // the file; "" if there is none
	Images     map[string]ID // by the photo's path
	Categories []Category
}

// Category returns the category of a class, by name or else by id. [DefaultClass] stands for the only one.
func (ids IDs) Category(class string) (Category, error) {
	i := slices.IndexFunc(ids.Categories, func(c Category) bool { return strings.EqualFold(c.Name, class) })
	if i < 0 {
		i = slices.IndexFunc(ids.Categories, func(c Category) bool { return wordOf(c.ID) == word(class) })
	}
	if i < 0 && class == DefaultClass && len(ids.Categories) == 1 {
		i = 0
	}
	if i < 0 {
		names := lists.Map(ids.Categories, func(c Category) string { return c.Name })
		return Category{}, fmt.Errorf("%s: has no category %q; give --class with %s", ids.From, class,
			text.List(names, "or"))
	}
	return ids.Categories[i], nil
}

// withCategory returns the category of a class, and all the categories so far, to which it adds one if it must.
func (ids IDs) withCategory(class string, all []Category) (Category, []Category) {
	if known, err := ids.Category(class); err == nil {
		return known, all
	}
	highest := 0
	for _, c := range all {
		n, _ := strconv.Atoi(string(wordOf(c.ID)))
		highest = max(highest, n)
	}
	added := Category{ID(strconv.Itoa(highest + 1)), class}
	return added, append(slices.Clip(all), added)
}

type cocoOutput struct {
	Info        cocoInfo     `json:"info"` // pycocotools fails without it
	Licenses    []struct{}   `json:"licenses"`
	Images      []cocoImage  `json:"images"`
	Annotations []cocoResult `json:"annotations"`
	Categories  []Category   `json:"categories"`
}

type cocoInfo struct {
	Description string `json:"description"`
}

type cocoImage struct {
	ID     ID     `json:"id"`
	File   string `json:"file_name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type cocoResult struct {
	ID           int     `json:"id"`
	Image        ID      `json:"image_id"`
	Category     ID      `json:"category_id"`
	Box          [4]int  `json:"bbox"`
	Segmentation [][]int `json:"segmentation"`
	Area         int     `json:"area"`
	Crowd        int     `json:"iscrowd"`
	Score        float64 `json:"score"`
}

// WriteCOCO writes a COCO annotation file, whose names of photos are relative to the folder that holds them all.
func (p *Predictions) WriteCOCO(w io.Writer) error { return text.WriteJSON(w, p.coco()) }

// WriteCOCOResults writes the annotations alone, which is the list that pycocotools' loadRes takes.
func (p *Predictions) WriteCOCOResults(w io.Writer) error {
	return text.WriteJSON(w, p.coco().Annotations)
}

func (p *Predictions) coco() cocoOutput {
	all := p.IDs.Categories
	categories := make([]Category, len(p.Classes))
	for i, class := range p.Classes {
		categories[i], all = p.IDs.withCategory(class, all)
	}
	out := cocoOutput{
		Info:        cocoInfo{"Found by dorsal"},
		Licenses:    []struct{}{},
		Images:      []cocoImage{},
		Annotations: []cocoResult{},
		Categories:  all,
	}
	folders := lists.Map(p.Photos, func(photo Predicted) string { return filepath.Dir(photo.Path) })
	folder := fileio.CommonFolder(folders...)
	for i, photo := range p.Photos {
		id, known := p.IDs.Images[photo.Path]
		if !known {
			id = ID(strconv.Itoa(i + 1))
		}
		name, err := filepath.Rel(folder, fileio.Absolute(photo.Path))
		if err != nil { // the photos are on several drives
			name = photo.Path
		}
		out.Images = append(out.Images, cocoImage{id, filepath.ToSlash(name), photo.Size.X, photo.Size.Y})
		for _, b := range photo.Boxes {
			out.Annotations = append(out.Annotations, cocoResult{
				ID:           len(out.Annotations) + 1,
				Image:        id,
				Category:     categories[p.classOf(b)].ID,
				Box:          [4]int{b.Min.X, b.Min.Y, b.Dx(), b.Dy()},
				Segmentation: [][]int{b.cocoPolygon()},
				Area:         cmp.Or(b.Area, b.Dx()*b.Dy()),
				Score:        b.Score,
			})
		}
	}
	return out
}

// cocoPolygon returns x, y, x, y and so on, of the polygon or else the box.
func (b ScoredBox) cocoPolygon() (numbers []int) {
	corners := b.Polygon
	if corners == nil {
		corners = []image.Point{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}}
	}
	for _, p := range corners {
		numbers = append(numbers, p.X, p.Y)
	}
	return numbers
}
