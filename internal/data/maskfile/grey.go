package maskfile

import "strconv"

// byLevel reads a grey mask, whose level 1 has the value step.
func (pic *picture) byLevel(step int, soft, lossy bool) Mask {
	peak := pic.peak(shade.level)
	above := func(floor int) Mask {
		return Mask{Layers: pic.layers(func(s shade) (string, bool) { return "", s.level() > floor })}
	}
	numbered := func(s shade) (string, bool) { return strconv.Itoa(s.level() / step), s.level() > 0 }
	switch {
	case lossy && peak <= half && peak >= 8*step: // compression leaves faint ripples around the target
		return above(peak / 2)
	case soft && peak <= half:
		return above(0)
	case soft && pic.isMostlyBlur():
		mask := above(half)
		mask.Warning = "is mostly shades of grey, of which those above 127 are target; if it is a map of fixations, give --layout fixations"
		return mask
	case soft:
		return above(half)
	case peak > half && !pic.has(func(p patch) bool { return p.solid() && 0 < p.level() && p.level() < peak }):
		mask := above(half)
		mask.Layers[0].Value, mask.Layers[0].Plain = strconv.Itoa(peak/step), peak == white
		return mask
	case pic.hasBorders():
		return Mask{Layers: pic.layers(func(s shade) (string, bool) {
			value, target := numbered(s)
			return value, target && !s.isWhite()
		})}
	case peak <= half, 2*len(pic.patches) > peak/step: // so many flat levels can only be a count of objects
		return Mask{Layers: pic.layers(numbered)}
	}
	mask := Mask{Layers: pic.layers(numbered)}
	for i, layer := range mask.Layers {
		level, _ := strconv.Atoi(layer.Value)
		mask.Layers[i].Dim = level*step <= half
	}
	return mask
}

// hasBorders reports whether white only fences dark areas off from the background,
// as in a Pascal VOC mask that has lost its palette.
func (pic *picture) hasBorders() bool {
	fenced, open := 0, 0
	for i := 1; i < len(pic.runs); i++ {
		a, b := pic.patches[pic.patchOf[i-1]].level(), pic.patches[pic.patchOf[i]].level()
		switch darker, lighter := min(a, b), max(a, b); {
		case pic.runs[i].X0 == 0:
		case darker > 0 && lighter == white:
			fenced++
		case darker == 0 && lighter < white:
			open++
		}
	}
	return fenced > 4*open && pic.has(func(p patch) bool { return p.level() == 0 }) &&
		!pic.has(func(p patch) bool { return white/4 < p.level() && p.level() < white })
}

// isMostlyBlur reports whether far more is between dark and light than any soft edge explains.
func (pic *picture) isMostlyBlur() bool {
	between, light := 0, 0
	for _, p := range pic.patches {
		if p.level() >= white-white/8 {
			light += p.area
		} else if p.level() > white/8 {
			between += p.area
		}
	}
	return between > 4*light && 50*between > pic.size.X*pic.size.Y
}
