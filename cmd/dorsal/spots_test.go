package main

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// writeSpots writes photos as a microscope might: a spot as bright as PEAK, on noise around a quarter of that.
func writeSpots(l scriptLine) {
	const width, height, side = 160, 128, 16
	bits := l.number(2, 0)
	channels := l.number(3, 0)
	peak := float64(l.number(4, 0))
	l.Check(os.MkdirAll(l.MkAbs(filepath.Join(l.args[0], "images")), 0o777))
	for i := range l.number(1, 0) {
		rng := rand.New(rand.NewPCG(1, uint64(i)))
		spot := image.Rect(0, 0, side, side).Add(image.Pt(side+rng.IntN(width-3*side), side+rng.IntN(height-3*side)))
		mask := image.NewGray(image.Rect(0, 0, width, height))
		var samples []float64
		for p := range width * height {
			for range channels {
				samples = append(samples, peak*(0.2+0.1*rng.Float64()))
			}
			if at := image.Pt(p%width, p/width); at.In(spot) {
				samples[len(samples)-1] = peak
				mask.SetGray(at.X, at.Y, color.Gray{255})
			}
		}
		name := fmt.Sprint("spot-", i+1)
		file := plainTIFF(width, height, channels, bits, samples)
		l.Check(os.WriteFile(l.MkAbs(filepath.Join(l.args[0], "images", name+".tif")), file, 0o666))
		l.write(mask, l.args[0], "masks", name+".png")
	}
}

// plainTIFF returns a file of one strip, whose samples are whole numbers of 16 bits or floats of 32.
func plainTIFF(width, height, channels, bits int, samples []float64) []byte {
	const long, pixelsAt = 4, 128
	format := 1
	if bits == 32 {
		format = 3
	}
	fields := [][2]int{
		{256, width}, {257, height}, {258, bits}, {262, 1}, {273, pixelsAt},
		{277, channels}, {279, len(samples) * bits / 8}, {339, format},
	}
	order := binary.LittleEndian
	file := order.AppendUint16([]byte("II*\x00\x08\x00\x00\x00"), uint16(len(fields)))
	for _, field := range fields {
		file = order.AppendUint16(order.AppendUint16(file, uint16(field[0])), long)
		file = order.AppendUint32(order.AppendUint32(file, 1), uint32(field[1]))
	}
	file = append(file, make([]byte, pixelsAt-len(file))...)
	for _, v := range samples {
		if bits == 32 {
			file = order.AppendUint32(file, math.Float32bits(float32(v)))
		} else {
			file = order.AppendUint16(file, uint16(v))
		}
	}
	return file
}
