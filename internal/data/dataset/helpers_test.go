package dataset

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// files are the contents of a folder, by path.
type files map[string]string

func (fs files) write(t testing.TB) string {
	root := t.TempDir()
	for name, contents := range fs {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func (fs files) open(t testing.TB, opts Options) *Set {
	t.Helper()
	set, err := Open(t.Context(), fs.write(t), opts)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// photoFile returns a JPEG of 40 × 30 as stored, with an orientation tag.
func photoFile(orientation byte) string {
	var out bytes.Buffer
	jpeg.Encode(&out, image.NewGray(image.Rect(0, 0, 40, 30)), nil)
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
	return out.String()[:2] + exif + out.String()[2:]
}

// maskFile returns a PNG that is white in the boxes.
func maskFile(w, h int, boxes ...image.Rectangle) string {
	mask := image.NewGray(image.Rect(0, 0, w, h))
	for _, box := range boxes {
		draw.Draw(mask, box, image.NewUniform(color.White), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	png.Encode(&out, mask)
	return out.String()
}

// describe gives a set as lines: the layout, the items with their objects, and the strays.
func describe(set *Set) string {
	lines := []string{set.Layout}
	for _, it := range set.Items {
		line := strings.TrimSpace(it.Name + " " + it.Split)
		for _, o := range it.Objects {
			line += fmt.Sprint(" ", o.Class, o.Box)
		}
		for _, p := range it.Points {
			line += " @" + p.String()
		}
		lines = append(lines, line)
	}
	for _, stray := range set.Strays {
		lines = append(lines, stray.Name+": "+stray.Reason)
	}
	return strings.Join(lines, "\n")
}

func vocFile(photo string, w, h int, class string) string {
	return fmt.Sprintf(`<annotation><filename>%s</filename><size><width>%d</width><height>%d</height></size>
<object><name>%s</name><bndbox><xmin>4</xmin><ymin>6</ymin><xmax>12</xmax><ymax>18</ymax></bndbox></object></annotation>`, photo, w, h, class)
}

func labelMeFile(photo string, classes ...string) string {
	var shapes []string
	for _, class := range classes {
		shapes = append(shapes, fmt.Sprintf(`{"label": %q, "shape_type": "rectangle", "points": [[4, 6], [12, 18]]}`, class))
	}
	return fmt.Sprintf(`{"shapes": [%s], "imagePath": %q, "imageWidth": 40, "imageHeight": 30}`, strings.Join(shapes, ","), photo)
}

// cocoFile labels the first of the photos.
func cocoFile(photos ...string) string {
	var images []string
	for i, photo := range photos {
		images = append(images, fmt.Sprintf(`{"id": %d, "file_name": %q, "width": 40, "height": 30}`, i, photo))
	}
	return `{"images": [` + strings.Join(images, ",") + `], "categories": [{"id": 7, "name": "can"}],
"annotations": [{"id": 1, "image_id": 0, "category_id": 7, "bbox": [4, 6, 8, 12], "segmentation": []}]}`
}
