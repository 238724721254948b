package label

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
)

func cvat(shapes string) string {
	return `<annotations><version>1.1</version><image name="a" width="40" height="30">` + shapes +
		`</image></annotations>`
}

func studio(results ...string) string {
	for i, result := range results {
		results[i] = `{"original_width": 40, "original_height": 30, ` + result + `}`
	}
	return `[{"data": {"photo": "/data/local-files/?d=x/a%20b.png"}, "annotations": [{"result": [` +
		strings.Join(results, ",") + `]}, {"was_cancelled": true}]}, {"data": {"photo": "c.png"}, "annotations": []}]`
}

// brush packs 40 × 30 pixels, of which 3 from the 42nd on are painted, the last sample by sample.
func brush() string {
	bits := fmt.Sprintf("%032b%05b%04b%04b%04b%04b", 4800, 7, 2, 3, 7, 15)
	bits += fmt.Sprintf("1%02b%08b%08b", 2, 41*4-1, 0)
	bits += fmt.Sprintf("1%02b%03b%08b", 0, 2*4-1, 255)
	bits += fmt.Sprintf("0%02b%04b%032b", 1, 4-1, 200)
	bits += fmt.Sprintf("1%02b%016b%08b", 3, 4800-44*4-1, 0)
	packed := make([]int, (len(bits)+7)/8)
	for i, bit := range bits {
		packed[i/8] |= int(bit-'0') << (7 - i%8)
	}
	list, _ := json.Marshal(packed)
	return string(list)
}

type sample struct{ name, contents, want string }

func toolSamples() []sample {
	const (
		box     = "(4,6)-(12,18)=96"
		turned  = "(2,8)-(14,16)=96"
		inCVAT  = "cvat a (40,30) "
		inTask  = "label-studio x/a b.png (40,30) "
		percent = `"x": 10, "y": 20, "width": 20, "height": 40`
	)
	return []sample{
		{"turned.json", coco(`"bbox": [4, 6, 8, 12], "attributes": {"rotation": 90}`), "coco a " + turned},
		{"attributes.json", coco(`"bbox": [4, 6, 8, 12], "attributes": [1, 2]`), "coco a " + box},
		{"turned.xml", `<annotation><object><bndbox><xmin>4</xmin><ymin>6</ymin><xmax>12</xmax><ymax>18</ymax></bndbox>
			<attributes><attribute><name>rotation</name><value>270.0</value></attribute></attributes>
			</object></annotation>`, "voc " + turned},

		{"box.xml", cvat(`<tag label="t"/><box label="x" xtl="4" ytl="6" xbr="12" ybr="18"/>`), inCVAT + "x" + box},
		{"box 90.xml", cvat(`<box xtl="4" ytl="6" xbr="12" ybr="18" rotation="90"/>`), inCVAT + turned},
		{"polygon.xml", cvat(`<polygon points="4,6;12,6;12.0,18;4,18"><attribute/></polygon>`), inCVAT + box},
		{"ellipse.xml", cvat(`<ellipse cx="10" cy="10" rx="5" ry="1" rotation="90"/>`), inCVAT + "(9,6)-(11,14)=16"},
		{"points.xml", cvat(`<points points="10,10;30,10"/>`), inCVAT + "(5,5)-(15,15)=80 (25,5)-(35,15)=80"},
		{"mask.xml", cvat(`<mask rle="1, 3, 2" left="7" top="9" width="3" height="2"/>`), inCVAT + "(7,9)-(10,11)=3"},

		{"box.json", studio(`"type": "rectanglelabels", "value": {"rectanglelabels": ["x"], ` + percent + `}`),
			inTask + "x" + box},
		{"box 90.json", studio(`"type": "rectangle", "value": {"x": 50, "y": 20, "width": 20, "height": 40, ` +
			`"rotation": 90}`),
			inTask + "(8,6)-(20,14)=96"},
		{"named apart.json", studio(
			`"id": "r", "type": "rectangle", "value": {`+percent+`}`,
			`"id": "r", "type": "labels", "value": {"labels": ["x"], `+percent+`}`,
			`"id": "c", "type": "choices", "value": {"choices": ["y"]}`), inTask + "x" + box},
		{"polygon.json", studio(`"type": "polygonlabels", "value": {"points": [[10,20],[30,20],[30,60],[10,60]]}`),
			inTask + box},
		{"ellipse.json", studio(`"type": "ellipse", "value": {"x": 25, "y": 50, "radiusX": 12.5, "radiusY": 16.667}`),
			inTask + "(5,10)-(15,20)=80"},
		{"point.json", studio(`"type": "keypointlabels", "value": {"x": 25, "y": 50, "width": 1}`),
			inTask + "(5,10)-(15,20)=80"},
		{"brush.json", studio(`"type": "brushlabels", "value": {"rle": ` + brush() + `}`), inTask + "(1,1)-(4,2)=3"},
	}
}

func TestReadTools(t *testing.T) {
	for _, c := range toolSamples() {
		if got, err := draw(save(t, c.name, c.contents)); got != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestRotationIsClockwise(t *testing.T) {
	bar := rotatedBox(5, 14, 35, 16, 45).Fill(image.Pt(40, 30))
	if !bar.Contains(image.Pt(27, 22)) || bar.Contains(image.Pt(27, 7)) {
		t.Error("the bar's right end has not gone down")
	}
}

func TestDamagedToolFiles(t *testing.T) {
	for _, c := range []sample{
		{"a.xml", cvat(`<box xtl="4" ytl="6" xbr="12"/>`), "shape 1 of a: in its ybr, a number is missing"},
		{"a.xml", cvat(`<polygon points="1,2;3"/>`), `the point "3"`},
		{"a.xml", cvat(`<cuboid/>`), `the shape "cuboid"`},
		{"a.xml", cvat(`<mask rle="1, 9" left="0" top="0" width="3" height="2"/>`), "do not add up"},
		{"a.xml", cvat(`<mask rle="1" left="0" top="0" width="1e9" height="1e9"/>`), "does not fit"},
		{"a.xml", `<annotations><track/></annotations>`, "tracks of a video"},
		{"a.xml", `<annotations><image name="a">`, "not valid XML"},
		{"a.json", studio(`"type": "brushlabels", "value": {"rle": [0, 0, 18, 192, 57]}`), "do not add up"},
		{"a.json", studio(`"type": "rectangle", "value": {"x": 1, "y": 2}`),
			`result 1 of x/a b.png: a "rectangle" lacks`},
		{"a.json", studio(`"type": "vectorlabels", "value": {}`), `a "vectorlabels" with no x`},
		{"a.json", `[{"data": {"text": "x"}, "annotations": [{"result": []}]}]`, "task 1: its data names no image"},
		{"a.json", `[{"annotation_id": 1, "label": [{"original_width": 4}]}]`, "JSON-MIN"},
	} {
		if _, err := draw(save(t, c.name, c.contents)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.contents, err, c.want)
		}
	}
}

// FuzzRead checks that any text gives an error, or marks that can be drawn and stay in the picture.
func FuzzRead(f *testing.F) {
	for _, c := range toolSamples() {
		f.Add(c.contents)
	}
	f.Add(coco(`"segmentation": {"size": [30, 40], "counts": "o13k0OfQ1"}`))
	f.Add(labelMe(`{"label": "_background_", "shape_type": "circle", "points": [[10, 10], [13, 14]]}`))
	f.Add("0 .5 .5 .2 .2 .45 .45 .55 .45\n")
	f.Add("class;file;x1;y1;x2;y2\n# 1;a;4;6;12;18\n")
	f.Add("path: p\ntrain: [a]\nnames: {0: can}\n")
	size := image.Pt(40, 30)
	f.Fuzz(func(t *testing.T, contents string) {
		new(Project{Names: map[string]string{}}).decodeYAML(contents)
		for _, name := range []string{"a.json", "a.xml", "a.txt", "a.csv"} {
			file, err := parserFor(name)(contents)
			if err != nil {
				continue
			}
			if !file.Many && len(file.Records) != 1 {
				t.Fatalf("%s: a file for one photo has %d records", name, len(file.Records))
			}
			for _, record := range file.Records {
				for _, mark := range record.Marks {
					mask := mark.Outline.Fill(size)
					if mark.Pixels != nil {
						mask, _ = mark.Pixels(size)
					}
					for _, r := range mask.Runs {
						if r.Y < 0 || r.Y >= 30 || r.X0 < 0 || r.X0 >= r.X1 || r.X1 > 40 {
							t.Fatalf("%s: %s has the run %v", name, mark.Place, r)
						}
					}
				}
			}
		}
	})
}

func TestAreKeypoints(t *testing.T) {
	circle := func(x, y, r, start float64) string {
		line := "0"
		for i := range 12 {
			sin, cos := math.Sincos(start + float64(i)*math.Pi/6)
			line += fmt.Sprintf(" %f %f", x+r*cos, y+r*sin)
		}
		return line + "\n"
	}
	for lines, want := range map[string]bool{
		"0 .5 .5 .2 .2 .45 .45 .55 .45 .5 .55\n":               true,
		"0 .5 .5 .6 .6 .3 .3 .7 .3 .5 .7 0 0\n":                true,
		"0 .5 .5 .2 .2\n":                                      false,
		"0 .5 .5 .6 .5 .6 .6 .5 .6\n":                          false,
		"0 .1 .1 .9 .1 .9 .9 .1 .9\n":                          false,
		"0 .5 .5 .2 .2 .45 .45\n0 .5 .5 .2 .2 .45 .45 .5 .5\n": false,
		circle(.5, .5, .1, .8) + circle(.7, .6, .05, 4):        false,
		"": false,
	} {
		file, err := parseText(lines)
		if err != nil || AreKeypoints(file.Records[0].Marks) != want {
			t.Errorf("%s: want %v (%v)", lines, want, err)
		}
	}
}

func TestWriteCOCO(t *testing.T) {
	boxes := []ScoredBox{{Rectangle: image.Rect(4, 6, 12, 18), Score: 0.5}}
	p := Predictions{Classes: []string{DefaultClass}, Photos: []Predicted{
		{Path: "set/x/a.png", Size: image.Pt(40, 30), Boxes: boxes},
		{Path: "set/y/b.png", Size: image.Pt(40, 30)},
	}}
	var out bytes.Buffer
	if err := p.WriteCOCO(&out); err != nil || !hasKey(out.String(), "info") {
		t.Fatalf("got %s (%v)", &out, err)
	}
	const want = "coco x/a.png (40,30) target1(4,6)-(12,18)=96 y/b.png (40,30)"
	if got, err := draw(save(t, "a.json", out.String())); got != want || err != nil {
		t.Errorf("it reads back as %q (%v)", got, err)
	}

	p.IDs = IDs{Images: map[string]ID{"set/x/a.png": ID(`"k"`)}, Categories: []Category{{ID("7"), "can"}}}
	for class, id := range map[string]int{DefaultClass: 7, "Can": 7, "cup": 8} {
		p.Classes = []string{class}
		out.Reset()
		want := fmt.Sprintf(`[{"id":1,"image_id":"k","category_id":%d,"bbox":[4,6,8,12],`+
			`"segmentation":[[4,6,12,6,12,18,4,18]],"area":96,"iscrowd":0,"score":0.5}]`, id)
		if err := p.WriteCOCOResults(&out); err != nil || strings.TrimSpace(out.String()) != want {
			t.Errorf("%s: got %s (%v)", class, &out, err)
		}
	}
}
