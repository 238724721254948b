package eval_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"dorsal/eval"
	"dorsal/ops/focus"
)

// redSquare returns a grey picture with one red square, 40 pixels a side.
func redSquare(centre image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 480))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{128}), image.Point{}, draw.Src)
	red := image.NewUniform(color.RGBA{255, 0, 0, 255})
	draw.Draw(picture, image.Rect(-20, -20, 20, 20).Add(centre), red, image.Point{}, draw.Src)
	return picture
}

func ExampleOpen() {
	detector, err := eval.Open("ADS_C22") // or "signs.dorsal", or "signs.dorsal:best"
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(detector.Script())
	// Output:
	// ; The smallest of them all: ADS_C11 without the exp.
	// ; Evolved to find the red can: Table 6 of Dozal, Olague, Clemente and
	// ; Hernández (2014), who give its fitness, out of 20, as 20 in training and
	// ; 16.95 in test.
	// (ads ADS_C22
	//   (EVO_C I_m)
	//   (EFI (D_x CM_C)))
}

func ExampleDetector_Attend() {
	detector, err := eval.Open("ADS_T3")
	if err != nil {
		log.Fatal(err)
	}
	attention, err := detector.Attend(context.Background(), redSquare(image.Pt(408, 200)))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range attention.Fixations(1, focus.Proto) {
		fmt.Println(f.X, f.Y)
	}
	// Output: 407.5 199.5
}
