package dataset

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The labels of these tests all mark one box, unless they say otherwise.
const (
	box      = "(4,6)-(12,18)"
	yoloLine = " 0.2 0.4 0.2 0.4\n"
	csvHead  = "filename,xmin,ymin,xmax,ymax\n"
)

func TestOpen(t *testing.T) {
	photo, turned := photoFile(1), photoFile(6)
	mask := maskFile(40, 30, image.Rect(4, 6, 12, 18))
	blank := maskFile(40, 30)
	other := maskFile(40, 30, image.Rect(20, 20, 25, 25))
	checkOpens(t, []openCase{
		{name: "masks by name, among hidden files", files: files{
			"images/é 1.JPG": photo, "masks/e\u0301 1.png": mask, "images/b.jpg": photo, "masks/b.png": blank,
			"images/._b.jpg": "x", "masks/.DS_Store": "x", "__MACOSX/images/c.jpg": "x", "README.txt": "Hello",
		}, want: "masks|images/b.jpg|images/é 1.JPG B"},
		{name: "affixes", files: files{
			"a.jpg": photo, "mask/mask.a.png": mask, "b.jpg": photo, "b_mask.png": mask, "c.jpg": photo, "c.png": mask,
			"d.jpg": photo, "d.jpg.png": mask, "img_5.jpg": photo, "mask/mask_5.png": mask, "e_mask.png": mask,
		}, want: "masks|a.jpg B|b.jpg B|c.jpg B|d.jpg B|img_5.jpg B|e_mask.png: " + noPhoto},
		{name: "an unknown affix", files: files{"images/a.jpg": photo, "gt/a_L.png": mask},
			want: "masks|images/a.jpg B"},
		{name: "several masks to a photo", files: files{"a.jpg": photo, "a_mask.png": mask, "a_mask_1.png": other},
			want: "masks|a.jpg B (20,20)-(25,25)"},
		{name: "strays, in natural order",
			files: files{"images/9.jpg": photo, "images/10.jpg": photo, "masks/10.png": mask, "masks/11.png": mask},
			want:  "masks|images/10.jpg B|images/9.jpg: " + noLabel + "|masks/11.png: " + noPhoto},
		{name: "namesakes in other folders", files: files{
			"x/images/1.jpg": photo, "x/masks/1.png": mask, "x/masks/2.png": mask, "y/images/1.jpg": photo,
			"y/masks/1.png": blank, "y/images/2.jpg": photo,
		}, want: "masks|x/images/1.jpg B|y/images/1.jpg|x/masks/2.png: " + noPhoto + "|y/images/2.jpg: " + noLabel},
		{name: "masks apart from their split", files: files{
			"test/crack/0.png": blank, "test/cut/0.png": blank, "ground_truth/crack/0_mask.png": mask,
			"ground_truth/cut/0_mask.png": blank,
		}, want: "masks|test/crack/0.png test B|test/cut/0.png test"},
		{name: "a class named target", files: files{"images/target/a.jpg": photo, "masks/target/a.png": mask},
			want: "masks|images/target/a.jpg B"},
		{name: "distractors", files: files{"stimuli/a.png": blank, "targets/a.png": mask, "distractors/a.png": other},
			want: "masks|stimuli/a.png B", warning: "distractors: was not read"},
		{name: "flags for odd names", files: files{"A/a.jpg": photo, "B/a.png": mask, "C/a.png": other},
			opts: Options{Images: "A", Labels: "B"}, want: "masks|A/a.jpg B"},
		{name: "a pattern for labels", files: files{"a.jpg": photo, "a_gt.png": mask, "a_mask.png": other},
			opts: Options{Labels: "*_gt*.png"}, want: "masks|a.jpg B"},
		{name: "one split", files: files{"train/images/a.jpg": photo, "train/masks/a.png": blank,
			"valid/images/a.jpg": photo, "valid/masks/a.png": mask},
			opts: Options{Split: Val}, want: "masks|valid/images/a.jpg val B"},
		{name: "masks before and after rotation", files: files{
			"images/a.jpg": turned, "masks/a.png": mask, "images/b.jpg": turned,
			"masks/b.png": maskFile(30, 40, image.Rect(4, 6, 12, 18)),
		}, want: "masks|images/a.jpg (12,4)-(24,12)|images/b.jpg B"},
		{name: "an inverted mask", files: files{"a.jpg": photo, "a.png": maskFile(40, 30, image.Rect(0, 0, 40, 29))},
			want: "masks|a.jpg (0,0)-(40,29)", warning: "marks most of the picture"},

		{name: "COCO", files: files{"annotations/instances_val.json": cocoFile(`C:\set\a.jpg`, "b.png", "gone.jpg"),
			"pics/a.jpg": photo, "pics/b.jpg": photo},
			data: "annotations/instances_val.json",
			want: "coco|pics/a.jpg val canB|pics/b.jpg val|gone.jpg in annotations/instances_val.json: " + noPhoto},
		{name: "COCO's splits", files: files{"train.json": cocoFile("a.jpg", "c.jpg"),
			"test.json": cocoFile("b.jpg", "c.jpg"), "a.jpg": photo, "b.jpg": photo, "c.jpg": photo},
			want: "coco|a.jpg train canB|b.jpg test canB|c.jpg train", warning: "c.jpg: is in both train and test"},
		{name: "COCO's folders",
			files: files{"all.json": cocoFile("y/1.jpg", "x/1.jpg", "z/1.jpg"), "x/1.jpg": photo, "y/1.jpg": photo},
			want:  "coco|x/1.jpg|y/1.jpg canB|z/1.jpg in all.json: " + noPhoto},
		{name: "a path that leads outside",
			files: files{"set/all.json": cocoFile("a.jpg", "../b.jpg"), "set/a.jpg": photo, "b.jpg": photo},
			data:  "set", want: "coco|a.jpg canB|../b.jpg in all.json: " + noPhoto},
		{name: "two readings that agree",
			files: files{"all.json": cocoFile("a.jpg"), "images/a.jpg": photo, "labels/a.txt": "0" + yoloLine},
			want:  "coco|images/a.jpg canB"},

		{name: "YOLO", files: files{
			"data.yaml":      "path: /elsewhere\ntrain: ../x/images\nval: [y/images]\nnames: {0: can, 5: cup}\n",
			"x/images/a.jpg": photo, "x/labels/a.txt": "\ufeff5\t0.2 0.4 0.2 0.4\r\n\r\n", "x/images/b.jpg": photo,
			"x/labels/c.txt": "0" + yoloLine,
			"y/images/a.jpg": photo, "y/labels/a.txt": "9" + yoloLine, "y/images/b.jpg": photo, "y/labels/b.txt": "",
			"test/images/d.jpg": photo,
		}, want: "yolo|x/images/a.jpg train cupB|x/images/b.jpg train|y/images/a.jpg val 9B|y/images/b.jpg val|" +
			"test/images/d.jpg: " + noLabel + "|x/labels/c.txt: " + noPhoto},
		{name: "Darknet", files: files{
			"obj.names": "can\ncup\n", "train.txt": "data/obj/a.jpg\n", "val.txt": "data/obj/b.jpg\n",
			"obj/a.jpg": photo, "obj/a.txt": "1" + yoloLine + "0" + yoloLine, "obj/b.jpg": photo, "obj/b.txt": "0" +
				yoloLine,
		}, opts: Options{Classes: []string{"1"}}, want: "yolo|obj/a.jpg train cupB|obj/b.jpg val"},
		{name: "a photo named test", files: files{"test.jpg": photo, "test.txt": "0" + yoloLine},
			want: "yolo|test.jpg 0B"},
		{name: "YOLO on a turned photo", files: files{"a.jpg": turned, "a.txt": "0" + yoloLine},
			want: "yolo|a.jpg 0(3,8)-(9,24)", warning: "orientation tag"},

		{name: "VOC", files: files{
			"JPEGImages/a.jpg": photo, "Annotations/a.xml": vocFile("old.jpg", 0, 0, "Can"), "JPEGImages/b.jpg": turned,
			"Annotations/b.xml":        vocFile("b.jpg", 40, 30, "can"),
			"ImageSets/Main/train.txt": "b\n", "ImageSets/Main/val.txt": "a\n", "ImageSets/Layout/train.txt": "a 1\n",
		}, opts: Options{Classes: []string{"CAN"}},
			want:    "voc|JPEGImages/a.jpg val CanB|JPEGImages/b.jpg train Can(12,4)-(24,12)",
			warning: "class can: is taken as a spelling of Can"},
		{name: "photos of masks",
			files: files{"with_mask/a.jpg": photo, "with_mask/a.xml": vocFile("", 40, 30, "x"), "no_mask/a.jpg": photo},
			want:  "voc|with_mask/a.jpg xB|no_mask/a.jpg: " + noLabel},
		{name: "LabelMe's stale paths", files: files{
			"a.jpg": photo, "a.json": labelMeFile(`..\图\b.jpg`, "can_1", "cup"), "b.jpg": photo,
			"b.json": labelMeFile("a.jpg", "can"),
			"c.json": labelMeFile("a.jpg", "can"), "d.jpg": photo, "e.json": labelMeFile(`D:\d.jpg`, "can2"),
		}, opts: Options{Classes: []string{"can"}}, want: "labelme|a.jpg canB|b.jpg canB|d.jpg canB|c.json: " + noPhoto,
			warning: "e.json: is not named after a photo"},
		{name: "VIA", files: files{"a.jpg": photo,
			"via.json": `{"a.jpg1": {"filename": "a.jpg", "regions": [{"shape_attributes": {"name": "rect", "x": ` +
				`4, "y": 6, "width": 8, "height": 12}}]}}`},
			want: "via|a.jpg B"},
		{name: "boxes reversed, fractional and overhanging", files: files{"a.jpg": photo, "b.jpg": photo,
			"boxes.csv": csvHead + "a.jpg,12.4,17.5,3.6,6\na.jpg,-2,25,5,32\nb,,,,\n"},
			want: "csv|a.jpg B (0,25)-(5,30)|b.jpg"},
		{name: "a box far outside", files: files{"a.jpg": photo, "boxes.csv": csvHead + "a.jpg,30,0,70,5\n"},
			want: "csv|a.jpg (30,0)-(40,5)", warning: "line 2: reaches far outside"},

		{name: "fixation points", files: files{"a.jpg": photo, "gaze.csv": "image,x,y\na.jpg,3.2,4.7\na.jpg,99,4\n"},
			want: "fixations|a.jpg @(3,5)", warning: "outside the picture"},
		{name: "fixation maps", files: files{"stimuli/a.jpg": photo, "maps/a_fixMap.png": mask,
			"maps/a_fixPts.png": maskFile(40, 30, image.Rect(7, 8, 8, 9))},
			want: "fixations|stimuli/a.jpg B @(7,8)"},
	})
}

func TestOpenRefuses(t *testing.T) {
	photo := photoFile(1)
	mask, other := maskFile(40, 30, image.Rect(4, 6, 12, 18)), maskFile(40, 30, image.Rect(20, 20, 25, 25))
	for _, c := range []struct {
		files files
		opts  Options
		want  string
	}{
		{files{}, Options{}, "no photos found"},
		{files{"masks/a.png": mask}, Options{}, "no photos found"},
		{files{"a.jpg": photo}, Options{}, "no labels found for its 1 photo"},
		{files{"A/a.jpg": photo, "B/a.png": mask}, Options{}, "--images and --labels"},
		{files{"images/a.jpg": photo, "masks/b.png": mask}, Options{},
			"no pairs: no label has a photo of its name (a label is masks/b.png, a photo is images/a.jpg)"},
		{files{"a.jpg": photo, "a.mat": ""}, Options{}, ".mat files"},
		{files{"a.jpg": photo, "boxes.csv": "a.jpg,1,2,3,4\n"}, Options{}, "boxes.csv: no header"},
		{files{"a.jpg": photo, "a.png": maskFile(20, 15)}, Options{},
			"a.png: is for a picture of 20 × 15, but a.jpg is 40 × 30"},
		{files{"a.jpg": photo, "a.xml": vocFile("a.jpg", 30, 40, "x")}, Options{},
			"a.xml: is for a picture of 30 × 40"},
		{files{"a.heic": "\x00\x00\x00\x18ftypheic", "a.txt": "0" + yoloLine}, Options{}, "a.heic: HEIC"},
		{files{"a.jpg": photo, "a.txt": "\n0 8 12 8 12\n"}, Options{}, "a.txt: line 2: 8 looks like pixels"},
		{files{"a.jpg": photo, "a.txt": "0" + yoloLine, "b.jpg": photo, "b.txt": "can" + yoloLine}, Options{},
			`b.txt: line 1: "can" is not a number`},
		{files{"a.jpg": photo, "a.json": labelMeFile("", "x"), "b.jpg": photo, "b.json": "{"}, Options{},
			"b.json: line 1: not valid JSON"},
		{files{"a.jpg": photo, "b.csv": csvHead + "a.jpg,100,100,120,120\n"}, Options{},
			"b.csv: line 2: lies wholly outside"},
		{files{"a.jpg": photo, "b.json": strings.Replace(cocoFile("a.jpg"), "4, 6, 8, 12", "0.1, 0.1, 0.2, 0.2", 1)},
			Options{}, "annotation 1: is in fractions"},
		{files{"x/a.jpg": photo, "y/a.jpg": photo, "masks/a.png": mask}, Options{},
			"could be the label of x/a.jpg or of y/a.jpg"},
		{files{"a.jpg": photo, "all.json": cocoFile("x/a.jpg", "y/a.jpg")}, Options{}, "could be its labels"},
		{files{"images/a.jpg": photo, "masks/a.png": other, "labels/a.txt": "0" + yoloLine}, Options{},
			"--labels labels (yolo, 1 photo) or --labels masks (masks, 1 photo)"},
		{files{"a.jpg": photo, "a_gt.png": mask, "a_mask.png": other}, Options{}, `--labels "*_gt*.png"`},
		{files{"a.jpg": photo, "all.json": cocoFile("a.jpg")}, Options{Classes: []string{"cup"}},
			"--class cup: no object is of that class; present: can (7)"},
		{files{"a.jpg": photo, "a.png": mask}, Options{Classes: []string{"cup"}}, "have no classes"},
		{files{"a.jpg": photo, "a.txt": "0" + yoloLine, "classes.txt": "can", "data.yaml": "names: [cup]"}, Options{},
			"describe it differently"},
		{files{"a.jpg": photo, "a.png": mask}, Options{Split: Test}, "--split test"},
		{files{"a.jpg": photo, "a.png": mask}, Options{Layout: "coco"}, "has no coco labels"},
		{files{"a.jpg": photo, "a.png": mask}, Options{Layout: "kitti"}, "--layout kitti: must be"},
		{files{"a.jpg": photo, "a.png": mask}, Options{Labels: "nowhere"}, "--labels nowhere: no such file"},
	} {
		if _, err := Open(t.Context(), c.files.write(t), c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPhotosAndLabelsApart(t *testing.T) {
	photos := files{"a.jpg": photoFile(1)}.write(t)
	labels := files{"a.png": maskFile(40, 30, image.Rect(4, 6, 12, 18))}.write(t)
	set, err := Open(t.Context(), "", Options{Images: photos, Labels: labels})
	if err != nil || len(set.Items) != 1 || set.Items[0].Mask.Area() != 96 {
		t.Fatalf("got %v, %v", set, err)
	}
	if im, err := set.Items[0].Image(); err != nil || im.W != 40 {
		t.Errorf("the photo is %v, %v", im.Bounds(), err)
	}
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	root := files{"masks/a.png": maskFile(40, 30)}.write(t)
	if errors.Join(os.Symlink(files{"a.jpg": photoFile(1)}.write(t), filepath.Join(root, "images")),
		os.Symlink(root, filepath.Join(root, "again"))) != nil {
		t.Skip("no symbolic links here")
	}
	if set, err := Open(t.Context(), root, Options{}); err != nil || describe(set) != "masks\nimages/a.jpg" {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestDensityIsTurnedWithItsPhoto(t *testing.T) {
	it := files{"images/a.jpg": photoFile(6), "fixations/a.png": maskFile(40, 30, image.Rect(4, 6, 12, 18))}.open(t,
		Options{}).Items[0]
	density, err := it.Density()
	if err != nil || !it.HasDensity() || fmt.Sprint(density) != fmt.Sprint(it.Mask.Map()) || density.At(23, 4) != 1 {
		t.Errorf("the density is not the turned box (%v)", err)
	}
}

func TestFilesThatChangeAfterOpeningAreRefused(t *testing.T) {
	before := maskFile(40, 30, image.Rect(4, 6, 12, 18))
	after := maskFile(40, 30, image.Rect(1, 1, 9, 9), image.Rect(20, 6, 33, 28))
	root := files{"images/a.png": before, "fixations/a.png": before}.write(t)
	set, err := Open(t.Context(), root, Options{})
	if err != nil {
		t.Fatal(err)
	}
	it := set.Items[0]
	readers := map[string]func() error{
		"images":    func() error { _, err := it.Image(); return err },
		"fixations": func() error { _, err := it.Density(); return err },
	}
	for folder, read := range readers {
		if err := read(); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(root, folder, "a.png")
		if err := os.WriteFile(path, []byte(after), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := read(); err == nil || !strings.Contains(err.Error(), path+": the file has changed") {
			t.Errorf("%s: got %v", folder, err)
		}
	}
}

func TestOpenStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, files{"a.jpg": photoFile(1), "a.txt": ""}.write(t), Options{}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkOpenMasks(b *testing.B) {
	set := files{}
	mask := maskFile(800, 600, image.Rect(100, 100, 160, 150))
	for i := range 100 {
		set[fmt.Sprint("images/", i, ".png")], set[fmt.Sprint("masks/", i, ".png")] = mask, mask
	}
	root := set.write(b)
	for b.Loop() {
		if _, err := Open(b.Context(), root, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
