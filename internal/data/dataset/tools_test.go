package dataset

import (
	"fmt"
	"image"
	"maps"
	"strings"
	"testing"
)

func with(a, b files) files {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

func TestRegionsToIgnore(t *testing.T) {
	photo := photoFile(1)
	coco := func(first, second int) files {
		return files{"a.jpg": photo, "all.json": fmt.Sprintf(`{"images": [{"id": 1, "file_name": "a.jpg"}],
			"categories": [{"id": 1, "name": "can"}, {"id": 2, "name": "cup"}], "annotations": [
			{"image_id": 1, "category_id": 1, "bbox": [4, 6, 8, 12], "iscrowd": %d},
			{"image_id": 1, "category_id": 2, "bbox": [10, 6, 10, 10], "iscrowd": %d}]}`, first, second)}
	}
	labelMe := func(shapes ...string) files {
		return files{"a.jpg": photo, "a.json": `{"shapes": [` + strings.Join(shapes, ",") + `]}`}
	}
	grouped := func(shape string) string { return strings.Replace(shape, "{", `{"group_id": 0, `, 1) }
	difficult := strings.Replace(vocFile("", 0, 0, "can"), "<bndbox>", "<difficult>1</difficult><bndbox>", 1)
	checkOpens(t, []openCase{
		{name: "a crowd", files: coco(0, 1), want: "coco|a.jpg canB ignore=80"},
		{name: "a crowd of another class", files: coco(0, 1), opts: Options{Classes: []string{"can"}},
			want: "coco|a.jpg canB"},
		{name: "nothing but crowds", files: coco(1, 1), want: "coco|a.jpg canB cup(10,6)-(20,16)"},
		{name: "a class", files: coco(0, 0), opts: Options{Ignore: []string{"Cup"}}, want: "coco|a.jpg canB ignore=80"},
		{name: "no such class", files: coco(0, 0), opts: Options{Ignore: []string{"mug"}},
			refusal: "--ignore mug: no object"},
		{name: "difficult", files: files{"a.jpg": photo, "a.xml": difficult, "b.jpg": photo,
			"b.xml": vocFile("", 0, 0, "can")},
			want: "voc|a.jpg ignore=96|b.jpg canB"},
		{name: "LabelMe paints in order", files: labelMe(
			labelMeBox("_background_", 0, 0, 40, 30), labelMeBox("can", 4, 6, 20, 20),
			labelMeBox("_background_", 12, 0, 40, 30), labelMeBox("__ignore__", 4, 18, 12, 20),
		), want: "labelme|a.jpg canB ignore=16"},
		{name: "a group", files: labelMe(grouped(labelMeBox("can", 4, 6, 6, 8)),
			grouped(labelMeBox("can", 10, 16, 12, 18))),
			want: "labelme|a.jpg canB"},
		{name: "repeated rows", files: files{"a.jpg": photo, "a.txt": "0" + yoloLine + "1" + yoloLine + "0" + yoloLine},
			want: "yolo|a.jpg 0B 1B", warning: "counted once"},
	})
}

func TestNamings(t *testing.T) {
	photo := photoFile(1)
	mask := maskFile(40, 30, image.Rect(4, 6, 12, 18))
	other := maskFile(40, 30, image.Rect(20, 20, 25, 25))
	halves := maskFile(40, 30, image.Rect(0, 0, 2, 2), image.Rect(6, 6, 8, 8))
	dots := maskFile(40, 30, image.Rect(1, 1, 2, 2), image.Rect(5, 1, 6, 2), image.Rect(9, 1, 10, 2),
		image.Rect(1, 5, 3, 6))
	const otherBox = "(20,20)-(25,25)"
	retina := files{"images/1_eye.jpg": photo, "mask/1_eye_mask.png": other, "drawn/1_drawn1.png": mask}
	anomalies := files{
		"train/good/0.jpg": photo, "test/good/0.jpg": photo, "test/cut/0.jpg": photo,
		"ground_truth/cut/0_mask.png": mask,
	}
	checkOpens(t, []openCase{
		{name: "Cellpose", files: files{"a.jpg": photo, "a_cp_masks.png": mask, "a_seg.npy": "pickled"},
			want: "masks|a.jpg B", warning: "a_seg.npy: was not read"},
		{name: "Cellpose's guess beside the truth",
			files:   files{"a.jpg": photo, "a_cp_masks.png": other, "a_masks.png": mask},
			refusal: `"*_cp_masks*.png"`},
		{name: "the truth chosen", files: files{"a.jpg": photo, "a_cp_masks.png": other, "a_masks.png": mask},
			opts: Options{Labels: "*_masks*.png"}, want: "masks|a.jpg B|a_cp_masks.png: " + noPhoto},
		{name: "a folder of objects", files: files{
			"1/images/1.jpg": photo, "1/masks/0.png": mask, "1/masks/1.png": other, "1/masks/f3.png": halves,
			"1/masks/g.png": mask,
		}, want: "masks|1/images/1.jpg B " + otherBox + " (0,0)-(8,8) B"},
		{name: "a folder for each photo",
			files: files{"images/a.jpg": photo, "masks/a/x.png": mask, "masks/a/y.png": other},
			want:  "masks|images/a.jpg B " + otherBox},
		{name: "numbered objects", files: files{"images/a.jpg": photo, "masks/a_1.png": mask, "masks/a_2.png": other},
			want: "masks|images/a.jpg B " + otherBox},
		{name: "dots", files: files{"01cell.jpg": photo, "01dots.png": dots},
			want: "masks|01cell.jpg (1,1)-(2,2) (5,1)-(6,2) (9,1)-(10,2) (1,5)-(2,6) (2,5)-(3,6)"},
		{name: "good photos", files: anomalies,
			want: "masks|test/cut/0.jpg B|test/good/0.jpg|train/good/0.jpg", warning: "own split is not used"},
		{name: "good photos of one split", files: anomalies, opts: Options{Split: Test},
			want: "masks|test/cut/0.jpg test B|test/good/0.jpg test"},

		{name: "a field of view", files: retina, refusal: `--labels "drawn/*_drawn*"`},
		{name: "the labels chosen", files: retina, opts: Options{Labels: "drawn"}, want: "masks|images/1_eye.jpg B"},
		{name: "another set beside the photos",
			files:   files{"a.jpg": photo, "a_mask.png": other, "a_vessels.png": mask},
			refusal: "2 sets of labels"},
		{name: "overlays are no labels",
			files: files{"images/a.jpg": photo, "masks/a.png": mask, "out/a.png": noiseFile()},
			want:  "masks|images/a.jpg B|out/a.png: " + noLabel},
		{name: "a README's pictures", files: files{
			"README.md": "![](docs/a.png)", "docs/a.png": mask, "demo.jpg": photo, "demo_mask.png": mask,
			"images/a.jpg": photo, "masks/a.png": mask,
		}, want: "masks|images/a.jpg B|demo.jpg: " + illustration + "|demo_mask.png: " + illustration +
			"|docs/a.png: " + illustration},
		{name: "a README that shows a sample",
			files: files{"README.md": "![](a.jpg) ![](a.png)", "a.jpg": photo, "a.png": mask},
			want:  "masks|a.jpg B"},

		{name: "patterns", files: files{"xay.jpg": photo, "paq.png": mask, "xcy.jpg": photo, "pcq.png": other},
			opts: Options{Images: "x*y.jpg", Labels: "p*q.png"}, want: "masks|xay.jpg B|xcy.jpg " + otherBox},
		{name: "patterns of folders",
			files: files{"1/in.jpg": photo, "1/hand.png": mask, "2/in.jpg": photo, "2/hand.png": other},
			opts:  Options{Images: "*/in.jpg", Labels: "*/hand.png"}, want: "masks|1/in.jpg B|2/in.jpg " + otherBox},
		{name: "patterns that overlap", files: files{"a_raw.png": other, "a.png": mask},
			opts: Options{Images: "*_raw.png", Labels: "*.png"}, want: "masks|a_raw.png B"},
		{name: "patterns of texts", files: files{"left7.jpg": photo, "boxes7.txt": "0" + yoloLine},
			opts: Options{Images: "left*", Labels: "boxes*"}, want: "yolo|left7.jpg 0B"},

		{name: "a hash in the labels",
			files: files{"my a.jpg": photo, "result.json": cocoFile("images/0a1b2c3d-my_a.jpg")},
			want:  "coco|my a.jpg canB"},
		{name: "a hash before a label's name",
			files: files{"images/a.jpg": photo, "labels/01234567-a.txt": "0" + yoloLine},
			want:  "yolo|images/a.jpg 0B"},
		{name: "a hash before a photo's name", files: files{"0a1b2c3d-a.jpg": photo, "result.json": cocoFile("a.jpg")},
			want: "coco|0a1b2c3d-a.jpg canB"},
		{name: "a date is no hash", files: files{"a.jpg": photo, "20240131-a.txt": "0" + yoloLine},
			refusal: "no pairs"},
		{name: "CVAT's subsets",
			files: files{"images/Train/a.jpg": photo, "images/Test/a.jpg": photo, "annotations.xml": `
			<annotations><image name="a.jpg" subset="Train"><box label="can" xtl="4" ytl="6" xbr="12" ybr="18"/></image>
			<image name="a.jpg" subset="Test"/></annotations>`}, data: "annotations.xml",
			want: "cvat|images/Test/a.jpg test|images/Train/a.jpg train canB"},
		{name: "one table in another encoding", files: files{
			"a.jpg": photo, "train.csv": csvHead + "a.jpg,4,6,12,18\n", "val.csv": csvHead + "\xe4.jpg,4,6,12,18\n",
		}, refusal: "val.csv: line 2: is not UTF-8"},
	})
}

func TestPatternsWithoutAFolder(t *testing.T) {
	t.Chdir(files{"raw/1/x.jpg": photoFile(1), "raw/2/x.jpg": photoFile(1), "hand/n2.png": maskFile(40, 30)}.write(t))
	set, err := Open(t.Context(), "", Options{Images: "raw/*/x.jpg", Labels: "./hand/n*.png"})
	if err != nil || describe(set) != "masks\nraw/2/x.jpg\nraw/1/x.jpg: "+noLabel {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestProjects(t *testing.T) {
	photo := photoFile(1)
	two := files{}
	for _, set := range []string{"cans", "dogs"} {
		for _, split := range []string{"train", "val"} {
			two[set+"/images/"+split+"/"+split[:1]+".jpg"] = photo
			two[set+"/labels/"+split+"/"+split[:1]+".txt"] = "0" + yoloLine
		}
	}
	const (
		yaml = "train: images/train\nvalidation: images/val\nnames: [can]\n"
		cans = "yolo|images/train/t.jpg train canB|images/val/v.jpg val canB"
		pose = "0 .5 .5 .2 .2 .45 .45 .55 .45 .5 .55\n"
	)
	voc := files{}
	for _, stem := range []string{"a", "b", "c"} {
		voc[stem+".jpg"] = photo
		voc[stem+".xml"] = vocFile("", 0, 0, "x")
	}
	checkOpens(t, []openCase{
		{name: "a path beside", files: with(two, files{"d.yaml": "path: cans\n" + yaml}), data: "d.yaml", want: cans},
		{name: "a path outside", files: with(two, files{"cfg/d.yaml": "path: ../cans\n" + yaml}), data: "cfg/d.yaml",
			want: cans},
		{name: "a stale path", files: with(two, files{"cans/d.yaml": "path: /gone\n" + yaml}), data: "cans/d.yaml",
			want: cans},
		{name: "a path to nothing", files: with(two, files{"d.yaml": "path: cups\n" + yaml}), data: "d.yaml",
			refusal: "cups/images/train, are not there"},
		{name: "lists", files: with(two, files{
			"cans/d.yaml": "train: a.txt\nval: b.txt\nnames: [can]\n",
			"cans/a.txt":  "./images/train/t.jpg\n",
			"cans/b.txt":  "images/val/v.jpg\n",
		}), data: "cans/d.yaml", want: cans},
		{name: "a neighbour", files: with(two, files{"d.yaml": "path: cans\n" + yaml}),
			want: strings.ReplaceAll(cans, "images", "cans/images") +
				"|dogs/images/train/t.jpg: not of the set that d.yaml describes" +
				"|dogs/images/val/v.jpg: not of the set that d.yaml describes"},
		{name: "a neighbour, and a path to nothing", files: with(two, files{"d.yaml": "path: cups\n" + yaml}),
			refusal: "its paths lead to no photos"},
		{name: "a file that was only found leads nowhere",
			files: with(two, files{"x/d.yaml": "path: ../cans\n" + yaml}),
			data:  "x", refusal: "no photos found"},
		{name: "keypoints", files: files{"a.jpg": photo, "a.txt": pose}, refusal: "a.txt: holds keypoints"},
		{name: "trainval", files: with(voc, files{"trainval.txt": "a\nb\n", "test.txt": "c\n"}),
			want: "voc|a.jpg train xB|b.jpg train xB|c.jpg test xB"},
		{name: "trainval and val", files: with(voc, files{"trainval.txt": "a\nb\nc\n", "val.txt": "b\n"}),
			want: "voc|a.jpg train xB|b.jpg val xB|c.jpg train xB"},
	})
}

func TestIDs(t *testing.T) {
	t.Chdir(files{
		"set/images/a.jpg": "", "set/images/b.jpg": "", "set/annotations/all.json": cocoFile("b.jpg", "a.jpg"),
		"set/found.json": strings.Replace(cocoFile("a.jpg", "b.jpg"), `"bbox"`, `"score": 1, "bbox"`, 1),
		"few.json":       cocoFile("a.jpg"),
	}.write(t))
	photos := []string{"set/images/a.jpg", "set/images/b.jpg"}
	ids, err := FindIDs(t.Context(), photos)
	if err != nil || string(ids.Images[photos[0]]) != "1" || string(ids.Images[photos[1]]) != "0" {
		t.Errorf("got %s, %v", ids.Images, err)
	}
	if _, err := ReadIDs(t.Context(), "few.json", photos); err == nil ||
		!strings.Contains(err.Error(), "no id for set/images/b") {
		t.Errorf("got %v", err)
	}
}
