package maskfile

import "strconv"

// byLevel reads a grey mask.
func (pic *picture) byLevel(soft, exact bool) Mask {
	peak := pic.peak(shade.level)
	hasFlatGrey := pic.has(func(p patch) bool { return p.solid() && 0 < p.level() && p.level() < peak })
	switch {
	case pic.lossy && peak <= half && peak >= 8*pic.step: // compression leaves faint ripples around the target
		return pic.above(shade.level, peak/2)
	case soft && peak <= half:
		return pic.above(shade.level, 0)
	case soft:
		mask := pic.above(shade.level, half)
		mask.Blurred = pic.isMostlyBlur()
		if mask.Blurred {
			mask.Warning = "is mostly shades of grey, of which those above 127 are target; " +
				"if it is a map of fixations, give --layout fixations"
		}
		return mask
	case peak > half && !hasFlatGrey && !pic.isPastWhite() && !exact: // any other shades soften its edges
		return Mask{Layers: pic.layers(func(s shade) Layer {
			if s.level() > half {
				return numbered(int64(peak / pic.step))
			}
			return numbered(0)
		})}
	}
	return Mask{Fenced: pic.isFenced(), Layers: pic.layers(func(s shade) Layer { return numbered(pic.numberOf(s)) })}
}

// numberOf returns a grey shade's value in the file.
func (pic *picture) numberOf(s shade) int64 {
	if s.number != 0 && !pic.paletted {
		return s.number
	}
	return int64(s.level() / pic.step)
}

func numbered(number int64) Layer {
	return Layer{Value: strconv.FormatInt(number, 10), Ground: number <= 0, Plain: number == 255 || number == white}
}

// byDarkness takes as target what is darker than half of white, or in a dark file than half of its peak.
func (pic *picture) byDarkness(soft bool) Mask {
	ceiling := half
	if peak := pic.peak(shade.level); peak <= half {
		ceiling = peak / 2
	}
	return Mask{Layers: pic.layers(func(s shade) Layer {
		layer := Layer{Ground: s.level() > ceiling || s.opacity() <= half, Plain: true}
		if !soft {
			layer.Value = strconv.FormatInt(pic.numberOf(s), 10)
		}
		return layer
	})}
}

// isFenced reports whether white parts the other values from the black nearly everywhere.
func (pic *picture) isFenced() bool {
	var fenced, open int
	for i := 1; i < len(pic.runs); i++ {
		a := pic.patches[pic.patchOf[i-1]].level()
		b := pic.patches[pic.patchOf[i]].level()
		switch {
		case pic.runs[i].X0 == 0:
		case min(a, b) > 0 && max(a, b) == white:
			fenced++
		case min(a, b) == 0 && max(a, b) < white:
			open++
		}
	}
	light := pic.has(func(p patch) bool { return white/4 < p.level() && p.level() < white })
	return fenced > 4*open && pic.has(patch.isBlack) && !light
}

// isMostlyBlur reports whether far more is between dark and light than any soft edge explains.
func (pic *picture) isMostlyBlur() bool {
	var between, light int
	for _, p := range pic.patches {
		if p.level() >= white-white/8 {
			light += p.area
		} else if p.level() > white/8 {
			between += p.area
		}
	}
	return between > 4*light && 50*between > pic.size.X*pic.size.Y
}
