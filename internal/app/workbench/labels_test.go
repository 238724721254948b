package workbench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/render/draw"
	"dorsal/ops/imagefile"
)

// onDisk describes a photo's labels as a command reads them: each object, and then the background.
func onDisk(t *testing.T, name string) string {
	set, err := dataset.Open(t.Context(), ".", dataset.Options{})
	if err != nil {
		return "none"
	}
	for _, it := range set.Items {
		if it.Name != name {
			continue
		}
		var words []string
		for _, o := range it.Objects {
			words = append(words, fmt.Sprint(o.ClassName(), " ", o.Mask.Area()))
		}
		return strings.Join(append(words, fmt.Sprint(dataset.PaintingOf(it).Background.Area())), ", ")
	}
	return "none"
}

func TestEachToolIsOnDiskAtOnce(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	c.do("search", map[string]bool{"paused": true})
	c.do("classes", classChange{To: "<b>speck"})
	line := func(tool, class string, x0, y0, x1, y1 float64) edit {
		return edit{Tool: tool, Class: class, Radius: 1, Points: [][2]float64{{x0, y0}, {x1, y1}}}
	}
	for _, step := range []struct {
		edit
		want string
	}{
		{edit{Tool: "undo"}, "none"},
		{box("object", 0, 0, 10, 10), "object 100, 0"},
		{edit{Tool: "undo"}, "none"},
		{edit{Tool: "redo"}, "object 100, 0"},
		{box("object", 10, 0, 20, 10), "object 100, object 100, 0"},    // boxes stay apart
		{line("brush", "object", 5, 5, 15, 5), "object 200, 0"},        // a stroke joins them
		{box(background, 4, 0, 6, 20), "object 40, object 140, 40"},    // and background parts them
		{line("eraser", "", 5, -5, 5, 30), "object 40, object 140, 0"}, // leaving pixels that are neither
		{box("<b>speck", 0, 0, 4, 5), "object 20, object 140, <b>speck 20, 0"},
		{edit{Tool: "complete"}, "object 20, object 140, <b>speck 20, 307020"},
		{edit{Tool: "clear"}, "none"},
		{edit{Tool: "click", Class: "object", Points: [][2]float64{{50, 50}}}, "object 80, 0"},
		{edit{Tool: "redo"}, "object 80, 0"},
	} {
		c.do(labelsPath(0), step.edit)
		if got := onDisk(t, "0.png"); got != step.want {
			t.Fatalf("after %+v: %s, want %s", step.edit, got, step.want)
		}
	}
	if area := covered(c.picture(labelsPath(0) + whole(smearSize))).Area(); area != 80 {
		t.Errorf("%d pixels are drawn", area)
	}
}

func TestClassesOutlastTheSession(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	c.do(labelsPath(0), box("object", 0, 0, 10, 10))
	c.do(labelsPath(0), box("object", 0, 20, 10, 25))
	for _, change := range []classChange{{"", "a"}, {"", "unused"}, {"a", ""}, {"object", "zelle é"}} {
		c.do("classes", change)
	}
	for name, reason := range map[string]string{
		"Unused.": "already", "Background": "of its own", "__ignore__": "of its own", "a\nb": "plain", " ": "plain",
	} {
		c.refuses("classes", classChange{To: name}, reason)
	}
	c.refuses("classes", classChange{From: "zelle é"}, "0.png has labels")
	c.do(labelsPath(0), edit{Tool: "undo"})
	c.close()

	state := ask[stateView](serve(t), "state?seen=0", nil)
	want := []classView{{"zelle é", draw.ClassHex(0)}, {"unused", draw.ClassHex(1)}}
	if !slices.Equal(state.Classes, want) || !state.Sheets[0].IsPainted || onDisk(t, "0.png") != "zelle é 100, 0" {
		t.Error(state.Classes, onDisk(t, "0.png"))
	}
}

func TestNoWriterLosesAnothersStroke(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	var tabs sync.WaitGroup
	for i := range 4 {
		tabs.Go(func() { c.try(labelsPath(0), box(background, 0, float64(10*i), 10, float64(10*i+1))) })
	}
	tabs.Wait()
	if got := onDisk(t, "0.png"); got != "40" {
		t.Errorf("four tabs left %s", got)
	}
	path := dataset.PaintingPath("0.png")
	writeFile(path, `{"shapes": [{"label": "theirs", "shape_type": "rectangle", "points": [[0, 0], [5, 5]]}]}`)
	c.do(labelsPath(0), box("object", 20, 0, 30, 10))
	if got := onDisk(t, "0.png"); got != "theirs 25, object 100, 307075" {
		t.Errorf("after another program: %s", got)
	}
	writeFile(path, `{"shapes": [`)
	c.refuses(labelsPath(0), box("object", 20, 0, 30, 10), "0.png.json")
	if readFile(path) != `{"shapes": [` {
		t.Error("a damaged file was replaced")
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	smears(t, 1)
	writeFile(dataset.PaintedFolder, "a file in the folder's place")
	c := serve(t)
	c.refuses(labelsPath(0), box("object", 0, 0, 10, 10), "cannot make the folder")
	if !c.labels.painting(0).IsBlank() {
		t.Error("the page would show a label that is not saved")
	}
	check(os.Remove(dataset.PaintedFolder))
	c.do(labelsPath(0), box("object", 0, 0, 10, 10))
}

func TestALinkCannotTurnALabelOnAPhoto(t *testing.T) {
	smears(t, 1)
	photo := readFile("0.png")
	check(os.Mkdir(dataset.PaintedFolder, 0o777))
	if err := os.Symlink("../0.png", classesFile); err != nil {
		t.Skip("this system makes no links: ", err)
	}
	serve(t).refuses("classes", classChange{To: "a"}, "by a link")
	if readFile("0.png") != photo {
		t.Error("the photo has changed")
	}
}

func TestOtherLabelsAreShownAndNeverChanged(t *testing.T) {
	smears(t, 2)
	cells := sample.Smear(0).Mask
	check(imagefile.Write("0_mask.png", draw.Grey(cells.Map())))
	before := readFile("0_mask.png")
	c := serve(t)
	c.do("search", map[string]bool{"paused": true})
	photos := ask[folderView](c, "folder", nil).Photos
	if len(photos) != 2 || !photos[0].Labelled || photos[1].Labelled {
		t.Fatal(photos)
	}
	if shown := covered(c.picture(labelsPath(0) + whole(smearSize))); dice(shown, cells) != 1 {
		t.Error("the mask is not what is shown")
	}
	theirs := onDisk(t, "0.png")
	c.refuses("classes", classChange{"target", "cell"}, "another tool")
	c.do(labelsPath(0), box(background, 0, 0, 640, 480))
	if got := onDisk(t, "0.png"); got != "307200" || readFile("0_mask.png") != before {
		t.Errorf("painted over: %s", got)
	}
	c.do(labelsPath(0), edit{Tool: "undo"})
	if onDisk(t, "0.png") != theirs || fileio.Exists(dataset.PaintingPath("0.png")) {
		t.Error("undo did not bring back the mask")
	}
}

func TestBadPhotosAreMarkedAndTheRestWork(t *testing.T) {
	smears(t, 1)
	photo := readFile("0.png")
	writeFile("1.png", "no picture")
	writeFile("2.png", photo[:len(photo)/2]) // its header is sound
	check(imagefile.Write("2_mask.png", draw.Grey(sample.Smear(0).Mask.Map())))
	check(imagefile.Write("0_mask.png", draw.Grey(sample.Smear(0).Mask.Map())))
	c := serve(t)
	state := c.await(func(s stateView) bool { return s.Learning.Formula != nil })
	if len(state.Broken) != 2 || !strings.Contains(state.Broken[2], "2.png") || state.Learning.Photos != 1 {
		t.Errorf("%v, learning from %d", state.Broken, state.Learning.Photos)
	}
	c.refuses("photos/1/thumbnail", nil, "1.png")
	c.refuses(labelsPath(1), edit{Tool: "complete"}, "1.png")
	c.do("photos/0/thumbnail", nil)
}
