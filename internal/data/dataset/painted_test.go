package dataset

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dorsal/internal/data/region"
	"dorsal/ops"
)

var photoSize = image.Pt(40, 30)

// paintingFile returns the usual box, of a class, and a strip of background.
func paintingFile(t *testing.T, class string) string {
	p := Painting{
		Objects:    []Object{{Class: class, Mask: region.Box(4, 6, 12, 18).Fill(photoSize)}},
		Background: region.Box(0, 0, 40, 2).Fill(photoSize),
	}
	var b strings.Builder
	if err := p.Write(&b, "a.jpg"); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestAPaintingReadsBackToThePixel(t *testing.T) {
	photo := OfFile("a.jpg", filepath.Join(files{"a.jpg": photoFile(1), PaintedFolder + "/x": ""}.write(t), "a.jpg"))
	rapid.Check(t, func(t *rapid.T) {
		pixels := photoSize.X * photoSize.Y
		least := uint8(rapid.IntRange(0, 1).Draw(t, "1 if all is painted"))
		kinds := rapid.SliceOfN(rapid.Uint8Range(least, 3), pixels, pixels).Draw(t, "kinds")
		only := func(kind uint8) ops.Mask {
			return ops.Above(photoSize, kinds, kind-1).Subtract(ops.Above(photoSize, kinds, kind))
		}
		p := Painting{Background: only(1)}
		for i, class := range []string{"cell", `<b>"é"</b>`} {
			if mask := only(uint8(2 + i)); len(mask.Runs) > 0 {
				p.Objects = append(p.Objects, Object{Class: class, Mask: mask})
			}
		}
		var b strings.Builder
		if err := p.Write(&b, photo.Path); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(PaintingPath(photo.Path), []byte(b.String()), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := ReadPainting(photo)
		alike := func(a, b Object) bool { return a.Class == b.Class && slices.Equal(a.Mask.Runs, b.Mask.Runs) }
		sameBackground := slices.Equal(got.Background.Runs, p.Background.Runs)
		if err != nil || !sameBackground || !slices.EqualFunc(got.Objects, p.Objects, alike) {
			t.Errorf("read %v, %v; wrote %v", got, err, p)
		}
	})
}

func TestUnpaintedPixelsAreIgnored(t *testing.T) {
	set := files{
		"a.jpg": photoFile(1), "b.jpg": photoFile(1), "bad.jpg": "x",
		PaintedFolder + "/a.jpg.json":       paintingFile(t, "cell"),
		ResultsFolder + "/measurements.csv": csvHead + "b.jpg,1,1,5,5\n",
	}.open(t, Options{})
	if len(set.Items) != 1 || len(set.Strays) != 2 || set.Layout != Workbench || !set.Painted {
		t.Fatal(describe(set))
	}
	if it := set.Items[0]; it.Mask.Area() != 8*12 || it.Ignore.Area() != 40*28-8*12 || it.Objects[0].Class != "cell" {
		t.Errorf("%d pixels of %s, and %d ignored", it.Mask.Area(), it.Objects[0].Class, it.Ignore.Area())
	}
}

func TestPaintingsJoinOtherLabels(t *testing.T) {
	other := maskFile(40, 30, image.Rect(20, 20, 25, 25))
	fs := files{
		"images/a.jpg": photoFile(1), "images/b.jpg": photoFile(1), "images/c.jpg": photoFile(1),
		"masks/b.png": other, "masks/c.png": other,
		"images/" + PaintedFolder + "/a.jpg.json": paintingFile(t, "target"),
		"images/" + PaintedFolder + "/b.jpg.json": paintingFile(t, "target"),
	}
	set := fs.open(t, Options{})
	var areas []int
	for _, it := range set.Items {
		areas = append(areas, it.Mask.Area())
	}
	if !slices.Equal(areas, []int{96, 96, 25}) || len(set.Classes())+len(set.Strays) > 0 || len(set.Warnings) != 1 {
		t.Error(describe(set), set.Warnings)
	}

	fs["images/c.jpg"] = "damaged"
	survey, err := SurveyFolder(t.Context(), fs.write(t), Options{})
	if err != nil || survey.Unread != nil || len(survey.Photos) != 3 {
		t.Fatal(survey, err)
	}
	a, b, c := survey.Photos[0], survey.Photos[1], survey.Photos[2]
	if a.Labelled || a.Mask.Size() != photoSize || !b.Labelled || b.Mask.Area() != 25 || c.Err == nil {
		t.Errorf("surveyed %+v", survey.Photos)
	}
}
