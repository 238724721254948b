package dataset

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"
)

// square returns where a mask of these tests has its nth value.
func square(n int) image.Rectangle { return image.Rect(0, 0, 4, 4).Add(image.Pt(n%8*5, n/8*5)) }

// valuesFile returns a PNG of 40 × 30 that is ground, with a square of each value.
func valuesFile(mask draw.Image, ground int, values ...int) string {
	shade := func(v int) image.Image {
		switch mask := mask.(type) {
		case *image.Gray16:
			return image.NewUniform(color.Gray16{uint16(v)})
		case *image.Paletted:
			return image.NewUniform(mask.Palette[v])
		}
		return image.NewUniform(color.Gray{uint8(v)})
	}
	draw.Draw(mask, mask.Bounds(), shade(ground), image.Point{}, draw.Src)
	for n, v := range values {
		draw.Draw(mask, square(n), shade(v), image.Point{}, draw.Src)
	}
	return pngFile(mask)
}

func pngFile(picture image.Image) string {
	var out bytes.Buffer
	png.Encode(&out, picture)
	return out.String()
}

func TestMaskValues(t *testing.T) {
	frame := image.Rect(0, 0, 40, 30)
	palette := make(color.Palette, 256)
	for i := range palette {
		palette[i] = color.RGBA{uint8(i), 0, 0, 255}
	}
	grey := func(ground int, values ...int) string { return valuesFile(image.NewGray(frame), ground, values...) }
	deep := func(values ...int) string { return valuesFile(image.NewGray16(frame), 0, values...) }
	indexed := func(values ...int) string { return valuesFile(image.NewPaletted(frame, palette), 0, values...) }
	set := func(masks ...string) files {
		all := files{}
		for i, mask := range masks {
			all[string(rune('a'+i))+".jpg"] = photoFile(1)
			all[string(rune('a'+i))+".png"] = mask
		}
		return all
	}
	thin := image.NewGray(frame)
	draw.Draw(thin, frame, image.White, image.Point{}, draw.Src)
	draw.Draw(thin, image.Rect(0, 0, 9, 1), image.Black, image.Point{}, draw.Src)
	draw.Draw(thin, image.Rect(0, 5, 9, 6), image.NewUniform(color.Gray{1}), image.Point{}, draw.Src)
	const (
		s0 = "(0,0)-(4,4)"
		s1 = "(5,0)-(9,4)"
		s2 = "(10,0)-(14,4)"
	)
	checkOpens(t, []openCase{
		{name: "flat greys are classes", files: set(grey(0, 60, 255), grey(0, 255)),
			want: "masks|a.jpg 60" + s0 + " 255" + s1 + "|b.jpg 255" + s0},
		{name: "a class in two parts", files: set(deep(1, 1, 2)), want: "masks|a.jpg 1" + s0 + " 1" + s1 + " 2" + s2},
		{name: "an object in two parts", files: set(grey(0, 1, 1, 2)), opts: Options{Values: ObjectValues},
			want: "masks|a.jpg (0,0)-(9,4) " + s2},
		{name: "8 bits that could be either", files: set(grey(0, 1, 2)),
			want: "masks|a.jpg 1" + s0 + " 2" + s1, warning: "taken as classes"},
		{name: "16 bits that could be either", files: set(deep(1, 2)),
			want: "masks|a.jpg " + s0 + " " + s1, warning: "taken as objects"},
		{name: "16-bit classes", files: set(deep(1, 2)), opts: Options{Values: ClassValues},
			want: "masks|a.jpg 1" + s0 + " 2" + s1},
		{name: "counted objects", files: set(grey(0, 1, 2, 3, 4, 5), grey(0, 1)),
			want: "masks|a.jpg " + s0 + " " + s1 + " " + s2 + " (15,0)-(19,4) (20,0)-(24,4)|b.jpg " + s0},
		{name: "no 0", files: set(grey(2, 1), grey(2)), want: "masks|a.jpg 1" + s0 + "|b.jpg",
			warning: "commonest value, 2"},
		{name: "no 0, and a class", files: set(grey(1, 2)), opts: Options{Classes: []string{"2"}},
			want: "masks|a.jpg 2" + s0},
		{name: "one mask with no 0", files: set(grey(0, 3), grey(3)),
			want: "masks|a.jpg 3" + s0 + "|b.jpg 3(0,0)-(40,30)", warning: "--target dark"},
		{name: "a palette's only target", files: set(indexed(255)), want: "masks|a.jpg 255" + s0},
		{name: "a palette's border", files: set(indexed(15, 255), indexed(255)),
			want: "masks|a.jpg 15" + s0 + " ignore=16|b.jpg ignore=16"},
		{name: "255 among small numbers", files: set(grey(0, 7, 255)),
			want: "masks|a.jpg 7" + s0 + " ignore=16", warning: "taken as unlabelled"},
		{name: "255 asked for", files: set(grey(0, 7, 255)), opts: Options{Classes: []string{"255"}},
			want: "masks|a.jpg 255" + s1},
		{name: "one odd mask among plain ones", files: set(grey(0, 255), grey(0, 255), grey(0, 255, 1)),
			want: "masks|a.jpg 255" + s0 + "|b.jpg 255" + s0 + "|c.jpg 255" + s0 + " 1" + s1},
		{name: "strokes on 0", files: set(grey(0, 1, 1, 2)),
			opts: Options{Ignore: []string{"0"}, Classes: []string{"2"}},
			want: "masks|a.jpg 2" + s2 + " ignore=1152"},
		{name: "thin strokes on 255", files: set(pngFile(thin)), opts: Options{Ignore: []string{"255"}},
			want: "masks|a.jpg 1(0,5)-(9,6) ignore=1182"},
		{name: "nothing to ignore", files: set(grey(0, 1)), opts: Options{Ignore: []string{"255"}},
			want: "masks|a.jpg 1" + s0},
		{name: "dark targets", files: set(grey(255, 0), grey(255)), opts: Options{Target: Dark},
			want: "masks|a.jpg " + s0 + "|b.jpg"},
		{name: "both", files: set(grey(0, 1)), opts: Options{Ignore: []string{"1"}, Classes: []string{"1"}},
			refusal: "both --class and --ignore"},
	})
}
