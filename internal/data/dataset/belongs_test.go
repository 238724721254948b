package dataset

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"dorsal/internal/base/fileio"
)

func noiseFile() string {
	noise := image.NewGray(image.Rect(0, 0, 40, 30))
	rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var out bytes.Buffer
	png.Encode(&out, noise)
	return out.String()
}

func TestFindLabel(t *testing.T) {
	const (
		drawn  = csvHead + "a.jpg,4,6,12,18\n"
		result = "filename,xmin,ymin,xmax,ymax,score\na.jpg,4,6,12,18,0.9\n"
	)
	mask := maskFile(40, 30, image.Rect(4, 6, 12, 18))
	for _, c := range []struct {
		photo, name, contents string
		want                  bool
	}{
		{"t/a.jpg", "t/found.csv", result, true},
		{"t/a.jpg", "t/labels.csv", csvHead + "a.jpg,4,6\n", true},
		{"t/a.jpg", "t/a.png", mask, true},
		{"t/a.jpg", "t/a_mask.png", mask, true},
		{"t/a.jpg", "t/a.json", "{", true},
		{"t/a.jpg", "masks/a.png", mask, true},
		{"t/a.jpg", "masks/a.png", maskFile(3, 2), true},
		{"t/a.jpg", "labels.csv", result, true},
		{"t/a.jpg", "boxes.csv", drawn, true},
		{"t/a.jpg", "boxes.csv", result + "a.jpg,1,1,3,3,\n", true},
		{"set/images/a.jpg", "set/found.csv", result, true},
		{"set/images/a.jpg", "set/maps/a.png", mask, true},
		{"set/images/val/a.jpg", "set/labels/val/a.txt", "", true},
		{"set/val2017/a.jpg", "set/annotations/instances.json", cocoFile("a.jpg"), true},
		{"test/crack/a.jpg", "ground_truth/crack/a_mask.png", mask, true},

		{"t/a.jpg", "results.csv", result, false},
		{"photos/a.jpg", "results.csv", result, false},
		{"photos/a.jpg", "maps/a.png", mask, false},
		{"set/images/a.jpg", "results.csv", result, false},
		{"images/a.jpg", "out/results.csv", result, false},
		{"images/a.jpg", "out/a.png", mask, false},
		{"images/a.jpg", "out/masks/a.png", mask, false},
		{"t/a.jpg", "t/a.png", noiseFile(), false},
		{"t/a.jpg", "t/a.png", maskFile(3, 2), false},
		{"t/b.jpg", "t/labels.csv", drawn, false},
		{"x/y/z/a.jpg", "labels.csv", drawn, false},
	} {
		t.Chdir(files{c.photo: photoFile(1), c.name: c.contents}.write(t))
		got, err := FindLabel(t.Context(), []string{"missing.csv", c.name}, []string{c.photo})
		if err != nil || (got == c.name) != c.want {
			t.Errorf("%s for %s: got %q (%v), want %v", c.name, c.photo, got, err, c.want)
		}
	}
}

func TestFindLabelThroughALink(t *testing.T) {
	t.Chdir(files{"deep/down/t/a.jpg": photoFile(1), "deep/down/t/a.png": maskFile(40, 30)}.write(t))
	if os.Symlink("deep/down/t", "link") != nil {
		t.Skip("no symbolic links here")
	}
	got, err := FindLabel(t.Context(), []string{"link/a.png"}, []string{"deep/down/t/a.jpg"})
	if got == "" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOnlyOpenMakesInputs(t *testing.T) {
	fileio.Guard(true)
	defer fileio.Guard(false)
	root := files{"images/a.jpg": photoFile(1), "images/b.jpg": photoFile(1), "masks/a.png": maskFile(40, 30)}.write(t)
	photo := filepath.Join(root, "images/a.jpg")
	mask := filepath.Join(root, "masks/a.png")
	if got, err := FindLabel(t.Context(), []string{mask}, []string{photo}); got != mask || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	if err := fileio.CheckNotInput(mask); err != nil {
		t.Errorf("after FindLabel: %v", err)
	}
	if _, err := Open(t.Context(), root, Options{}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{photo, mask, filepath.Join(root, "images/b.jpg")} {
		if fileio.CheckNotInput(name) == nil {
			t.Errorf("%s may be replaced", name)
		}
	}
}
