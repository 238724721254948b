package label

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func save(t *testing.T, name, contents string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// draw reads a file and describes its marks on a picture of 40 × 30.
func draw(path string) (string, error) {
	file, err := Read(path)
	if err != nil {
		return "", err
	}
	words := []string{file.Format}
	size := image.Pt(40, 30)
	for _, r := range file.Records {
		words = append(words, r.Photo)
		if r.Size != (image.Point{}) {
			words = append(words, r.Size.String())
		}
		for _, m := range r.Marks {
			if m.Relative {
				m.Outline = m.Outline.Scale(size)
			}
			mask := m.Outline.Fill(size)
			if m.Pixels != nil {
				if mask, err = m.Pixels(size); err != nil {
					return "", err
				}
			}
			words = append(words, fmt.Sprint(m.Class, m.Number, mask.Bounds(), "=", mask.Area()))
		}
		for _, p := range r.Points {
			words = append(words, fmt.Sprint(p))
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " "), err
}

func coco(annotation string) string {
	return `{"images": [{"id": "1", "file_name": "a"}], "annotations": [{"id": 3, "image_id": 1, ` + annotation + `}]}`
}

func labelMe(shapes string) string { return `{"shapes": [` + shapes + `]}` }

func TestRead(t *testing.T) {
	var patch bytes.Buffer
	png.Encode(&patch, &image.Gray{Pix: []byte{0, 1, 255, 1}, Stride: 2, Rect: image.Rect(0, 0, 2, 2)})
	const box = "(4,6)-(12,18)=96"
	for _, c := range []struct{ name, contents, want string }{
		{"polygon.json", coco(`"bbox": [0, 0, 1, 1], "segmentation": [[4,6, 12,6, 12,18, 4,18]]`), "coco a " + box},
		{"flat.json", coco(`"segmentation": [4,6, 12,6, 12,18, 4,18]`), "coco a " + box},
		{"quoted.json", coco(`"category_id": 2, "bbox": ["4", 6.0, 8, 12], "segmentation": null`), "coco a 2" + box},
		{"runs.json", coco(`"segmentation": {"size": [30.0, "40"], "counts": [58.0, 4, 1138]}`),
			"coco a (1,0)-(3,30)=4"},
		{"packed.json", coco(`"segmentation": {"size": [30, 40], "counts": "o13k0OfQ1"}`), "coco a (2,3)-(4,6)=5"},
		{"circle.json", labelMe(`{"label": "x", "shape_type": "circle", "points": [[10, 10], [13, 14]]}`),
			"labelme x(5,5)-(15,15)=80"},
		{"group.json", labelMe(`{"group_id": 0, "points": [[0,0],[2,0],[2,2],[0,2]]}, {"group_id": 0, ` +
			`"shape_type": "rectangle", "points": [[8,8],[6,6]]}`), "labelme (0,0)-(2,2)=4 (6,6)-(8,8)=4"},
		{"mask.json", labelMe(`{"shape_type": "mask", "points": [[5,5],[6,6]], "mask": "` +
			base64.StdEncoding.EncodeToString(patch.Bytes()) + `"}`), "labelme (5,5)-(7,7)=3"},
		{"via1.json", `{"k": {"filename": "a", "regions": {"0": {"shape_attributes": {"name": "polygon", ` +
			`"all_points_x": [4,12,12,4], "all_points_y": [6,6,18,18]}}}}}`, "via a " + box},
		{"project.json", `{"_via_settings": {}, "_via_img_metadata": {"k": {"filename": "a", "regions": [
			{"shape_attributes": {"name": "circle", "cx": 10, "cy": 10, "r": 5},
			"region_attributes": {"note": "n", "Type": {"can": true, "cup": false}}}]}}}`,
			"via a can(5,5)-(15,15)=80"},
		{"via.csv", "filename,region_shape_attributes,region_attributes\n" +
			`a,"{""name"":""rect"",""x"":4,""y"":6,""width"":8,""height"":12}",{}` + "\nb,{},{}\n",
			"via a " + box + " b"},
		{"declared.xml", "<?xml version=\"1.0\" " +
			"encoding=\"UTF-16\"?><annotation><object><name>bébé</name><part><name>hand</name></part>" +
			"<bndbox><xmin> 4.2 </xmin><ymin>6</ymin><xmax>12</xmax><ymax>18</ymax></bndbox></object></annotation>",
			"voc bébé" + box},
		{"confidence.txt", "# found\r3.0  0.2\t0.4 0.2 0.4 0.97\r", "yolo 3" + box},
		{"commas.txt", "0 0,2 0,4 0,2 0,4\n", "yolo 0" + box},
		{"polygon.txt", "1 .1 .2 .3 .2 .3 .6 .1 .6", "yolo 1" + box},
		{"utf16.txt", "\xff\xfe3\x00,\x004\x00", "fixations {3 4}"},
		{"sized.csv", "filename,width,height,class,xmin,ymin,xmax,ymax\na,40,30,can,4,6,12,18\n", "csv a (40,30) can" +
			box},
		{"box size.csv", "filename,width,height,xmin,ymin,xmax,ymax\na,8,12,4,6,12,18\n", "csv a " + box},
		{"excel.csv", "\ufeffsep=;\r\nImage;X Min;Y_MIN;xMax (px);YMax\r\n;;;;\r\n\"a;1\";4,2;6;12,125;18\r\n",
			"csv a;1 " + box},
		{"centre.tsv", "file\tlabel\tcx\tcy\tw\th\na\t\t0.2\t0.4\t0.2\t0.4\n", "csv a " + box},
		{"zero.csv", "image, x, y, x0, y0, x1, y1\na, 8, 9, 4, 6, 12, 18\n", "csv a " + box},
		{"hash.csv", "class,file,x1,y1,x2,y2\n# a note\n# 1,a,4,6,12,18\n", "csv a # 1" + box},
		{"one photo.csv", "x,y\n1,2\n3,4\n", "fixations {1 2} {3 4}"},
	} {
		if got, err := draw(save(t, c.name, c.contents)); got != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ name, contents, want string }{
		{"a.json", "{\"shapes\":\n[", "a.json: line 2: not valid JSON"},
		{"a.json", `{"name": "x"}`, "not COCO, LabelMe, Label Studio or VIA"},
		{"a.json", `{"shapes": 3}`, `a JSON number, which does not belong at "Shapes"`},
		{"a.json", coco(`"bbox": [1, 2, 3]`), "annotation 3: has neither"},
		{"a.json", coco(`"bbox": [1, 2, 3, 1e300]`), "too large"},
		{"a.json", coco(`"segmentation": [[1, 2, 3, 4, 5, 6, 7]]`), "do not make pairs"},
		{"a.json", coco(`"segmentation": {"size": [30, 40], "counts": [5, 999999999]}`), "do not add up"},
		{"a.json", coco(`"segmentation": {"size": [40, 30], "counts": [1200]}`), "are for 30 × 40"},
		{"a.json", labelMe(`{"shape_type": "cuboid", "points": [[1, 2]]}`), `shape 1: a "cuboid"`},
		{"a.xml", "<annotation>\n<object>", "line 2: not valid XML"},
		{"a.xml", "<annotation><object/></annotation>", "object 1: in its bndbox"},
		{"a.txt", "0 .5 .5 .1 .1\n0 .5 .5\n", "line 2: has 3 numbers"},
		{"a.txt", "0 .5 .5 .1 NaN\n", `"NaN" is not a number`},
		{"a.txt", ".5 .5 .1 .1 0\n", "class number"},
		{"a.txt", "0 .5 .5 .1 .1 .5 .5 2 .4 .4 2\n", "keypoints"},
		{"a.csv", "a.jpg,1,2,3,4\n", "no header"},
		{"a.csv", "file,x1,y1,x2,y2\na,1,5,2,3,4\n", "line 2: has 6 cells"},
		{"a.csv", "file,x1,y1,x2,y2\na,1,2,3\n", "line 2: a number is missing"},
		{"a.csv", "file;x1;y1;x2;y2\na;1;2;1,234;4\n", "line 2: 1,234 could be"},
		{"a.csv", "file,x1,y1,x2,y2,x1\n", `two columns are named "x1"`},
		{"a.csv", "file,x,y,w,h\na,.5,.5,.1,.1\n", "are fractions"},
		{"a.csv", "file,x1,y1,x2,y2,angle\na,1,2,3,4,0\na,1,2,3,4,30\n", "line 3: has an angle"},
		{"a.csv", "file,x1,y1,x2,y2\nPr\xfcfung,1,2,3,4\n", "a.csv: line 2: is not UTF-8"},
		{"a.txt", "0\x00 \x00", "line 1: is not UTF-8"},
		{"a.txt", "0 .5 .5 .2 .2 .5 .5 1 .45 .45 0 .5 .55 1\n", "keypoints"},
		{"a.csv", "file,x,y,w\n", "part of a box"},
	} {
		if _, err := draw(save(t, c.name, c.contents)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.contents, err, c.want)
		}
	}
}

func TestReadProject(t *testing.T) {
	for _, c := range []struct{ name, contents, want string }{
		{"data.yaml", "train: a\nvalid: [b, c]\ntest:\nnames: [can, no]\n", "{map[0:can 1:no]  [a] [b c] []}"},
		{"data.yaml", "path: p\ntrain: a\nvalidation: b\n", "{map[] p [a] [b] []}"},
		{"data.yml", "names:\n  0: can\n  7: 12\n", "{map[0:can 7:12]  [] [] []}"},
		{"classes.txt", "\ufeff#1 can\r\ncup\r\n\r\n", "{map[0:#1 can 1:cup]  [] [] []}"},
		{"other.yaml", "- 1\n", "{map[]  [] [] []}"},
	} {
		if got, err := ReadProject(save(t, c.name, c.contents)); fmt.Sprint(got) != c.want || err != nil {
			t.Errorf("%s: got %v (%v), want %s", c.name, got, err, c.want)
		}
	}
}
