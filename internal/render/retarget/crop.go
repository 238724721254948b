// Package retarget fits a picture to a frame, or to fewer bytes, by giving up what is not attended.
package retarget

import (
	"image"
	"math"

	"dorsal/ops"
)

// Frame returns the size of the largest window whose width over height
// is aspect that fits a picture, with its sides multiplied by scale.
func Frame(picture image.Point, aspect, scale float64) image.Point {
	width := min(float64(picture.X), float64(picture.Y)*aspect) * scale
	side := func(length float64, most int) int { return min(max(int(math.Round(length)), 1), most) }
	return image.Pt(side(width, picture.X), side(width/aspect, picture.Y))
}

// Window returns the window of a size that holds the most of a map in 0..1. Of
// those that hold as much, it is the one nearest to the map's centre of mass.
func Window(attention ops.Map, size image.Point) image.Rectangle {
	aim := centreOfMass(attention).Sub(size.Div(2))
	distance := func(p image.Point) int { return (p.X-aim.X)*(p.X-aim.X) + (p.Y-aim.Y)*(p.Y-aim.Y) }
	var best image.Point
	most := int64(-1)
	columns := make([]int64, attention.W) // the sums over the window's rows
	for y := range attention.H {
		addRow(columns, attention.Row(y), 1)
		top := y + 1 - size.Y
		if top < 0 {
			continue
		}
		var held int64
		for x, column := range columns {
			held += column
			if at := image.Pt(x+1-size.X, top); at.X >= 0 {
				if held > most || held == most && distance(at) < distance(best) {
					best, most = at, held
				}
				held -= columns[at.X]
			}
		}
		addRow(columns, attention.Row(top), -1)
	}
	return image.Rectangle{best, best.Add(size)}
}

// mass is a whole number, so that sliding sums are exact and equal windows tie.
func mass(v float32) int64 { return int64(v * 0xffff) }

func addRow(columns []int64, row []float32, sign int64) {
	for x, v := range row {
		columns[x] += sign * mass(v)
	}
}

// centreOfMass returns the middle of a map of zeros.
func centreOfMass(m ops.Map) image.Point {
	var total, sumX, sumY int64
	for y := range m.H {
		for x, v := range m.Row(y) {
			weight := mass(v)
			total = total + weight
			sumX = sumX + weight*int64(x)
			sumY = sumY + weight*int64(y)
		}
	}
	if total == 0 {
		return image.Pt(m.W/2, m.H/2)
	}
	return image.Pt(int(sumX/total), int(sumY/total))
}
