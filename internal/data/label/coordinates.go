package label

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"dorsal/internal/data/region"
)

// maxCoordinate keeps the arithmetic on outlines far from overflow.
const maxCoordinate = 1e9

// parseNumber reads a coordinate, written with a decimal point or comma.
func parseNumber(s string) (float64, error) {
	s = strings.TrimSpace(s)
	v, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	switch {
	case s == "":
		return 0, errors.New("a number is missing")
	case err != nil || math.IsNaN(v):
		return 0, fmt.Errorf("%.40q is not a number", s)
	case math.Abs(v) > maxCoordinate:
		return 0, fmt.Errorf("%.40s is too large for a place in a picture", s)
	}
	return v, nil
}

func parseNumbers(words ...string) (values []float64, err error) {
	values = make([]float64, len(words))
	for i, word := range words {
		if values[i], err = parseNumber(word); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// pairUp reads x, y, x, y and so on.
func pairUp[T ~float64](values []T) []region.Point {
	points := make([]region.Point, len(values)/2)
	for i := range points {
		points[i] = region.Point{X: float64(values[2*i]), Y: float64(values[2*i+1])}
	}
	return points
}

// pointPairs reads a list of [x, y].
func pointPairs(pairs [][]number) (points []region.Point, err error) {
	for _, xy := range pairs {
		if len(xy) != 2 {
			return nil, errors.New("a point is not a pair of numbers")
		}
		points = append(points, pairUp(xy)...)
	}
	return points, nil
}

// sizeOf returns a recorded size, or zero for whatever tools write when they do not know it.
func sizeOf(width, height word) image.Point {
	v, err := parseNumbers(string(width), string(height))
	if err != nil || v[0] < 1 || v[1] < 1 {
		return image.Point{}
	}
	return image.Pt(int(v[0]+0.5), int(v[1]+0.5))
}

// fits reports whether a mask of its own size is small enough to be meant for the picture.
func fits(mask, picture image.Point) bool {
	return mask.In(image.Rect(1, 1, 2*picture.X+1, 2*picture.Y+1))
}

func errShape(name string) error {
	return fmt.Errorf("the shape %q cannot be read; draw it as a polygon", name)
}

// parseRotation reads an angle in degrees, which may be left out.
func parseRotation(s string) (float64, error) {
	degrees, err := parseNumber(cmp.Or(strings.TrimSpace(s), "0"))
	if err != nil {
		return 0, fmt.Errorf("in its rotation, %w", err)
	}
	return degrees, nil
}

// rotatedBox returns a box turned clockwise about its centre, as CVAT means it.
func rotatedBox(x0, y0, x1, y1, degrees float64) region.Outline {
	centre := region.Point{X: float64((x0 + x1) / 2), Y: float64((y0 + y1) / 2)}
	return region.Box(x0, y0, x1, y1).Rotate(centre, region.Radians(degrees))
}

// centredBox returns the box with that centre and size.
func centredBox(x, y, w, h float64) region.Outline {
	dx, dy := float64(w/2), float64(h/2)
	return region.Box(x-dx, y-dy, x+dx, y+dy)
}
