package kernel

// fromLevelsGo sets dst to levels/65535.
//
//vectorize:unroll 4
func fromLevelsGo(dst []float32, levels []uint16) {
	for i := range dst {
		dst[i] = float32(levels[i]) / 65535
	}
}

// roundLevelsGo sets dst to the whole numbers nearest to a, within 0..65535.
//
//vectorize:unroll 4
func roundLevelsGo(dst []uint16, a []float32) {
	for i := range dst {
		dst[i] = uint16(clamp(a[i]+0.5, 0, 65535))
	}
}

// inkGo sets dst to (v − c)/v: the share of the brightest channel v that channel c lacks.
//
//vectorize:unroll 4
func inkGo(dst, v, c []float32) {
	for i := range dst {
		value := v[i]
		dst[i] = (value - c[i]) / greater(value, Tiny)
	}
}

// intensityGo sets dst to (r + g + b)/3.
//
//vectorize:unroll 4
func intensityGo(dst, r, g, b []float32) {
	for i := range dst {
		dst[i] = (r[i] + g[i] + b[i]) / 3
	}
}

// hueGo sets dst to the hexcone hue in 0..1, which is 0 for grey.
//
//vectorize:unroll 1
func hueGo(dst, red, green, blue []float32) {
	for i := range dst {
		r, g, b := red[i], green[i], blue[i]
		v := greater(greater(r, g), b)
		chroma := greater(v-lesser(lesser(r, g), b), Tiny)
		isRed, isGreen := v == r, v == g
		h := pick(isRed, g-b, pick(isGreen, b-r, r-g)) / chroma
		h += pick(isRed, 0, pick(isGreen, 2, 4))
		dst[i] = pick(h < 0, h+6, h) / 6
	}
}
