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
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
		string(orientation) + "\x00\x00\x00\x00\x00\x00"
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
		if it.Ignore.Runs != nil {
			line += fmt.Sprint(" ignore=", it.Ignore.Area())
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
<object><name>%s</name><bndbox><xmin>4</xmin><ymin>6</ymin><xmax>12</xmax><ymax>18</ymax></bndbox>
</object></annotation>`, photo, w, h, class)
}

func labelMeBox(class string, x0, y0, x1, y1 int) string {
	const form = `{"label": %q, "shape_type": "rectangle", "points": [[%d, %d], [%d, %d]]}`
	return fmt.Sprintf(form, class, x0, y0, x1, y1)
}

func labelMeFile(photo string, classes ...string) string {
	var shapes []string
	for i, class := range classes { // each lies within the one before
		shapes = append(shapes, labelMeBox(class, 4+i, 6, 12, 18))
	}
	return fmt.Sprintf(`{"shapes": [%s], "imagePath": %q, "imageWidth": 40, "imageHeight": 30}`,
		strings.Join(shapes, ","), photo)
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

// An openCase is a folder, and what must be read from it.
type openCase struct {
	name    string
	files   files
	data    string // what is opened, within the folder
	opts    Options
	want    string // lines of describe, parted by |, with B for the box
	warning string
	refusal string
}

func checkOpens(t *testing.T, cases []openCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			set, err := Open(t.Context(), filepath.Join(c.files.write(t), c.data), c.opts)
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, want %q", err, c.refusal)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			want := strings.NewReplacer("|", "\n", "B", box).Replace(c.want)
			if got := describe(set); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if got := strings.Join(set.Warnings, "\n"); !strings.Contains(got, c.warning) || c.warning == "" &&
				got != "" {
				t.Errorf("warnings are %q, want %q", got, c.warning)
			}
		})
	}
}
