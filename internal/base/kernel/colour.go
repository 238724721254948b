package kernel

// fromLevelsGo sets dst to levels/65535. Two products round as the division would, and sooner.
//
//vectorize:unroll 4
func fromLevelsGo(dst []float32, levels []uint16) {
	for i := range dst {
		level := float32(levels[i])
		dst[i] = float32(level*(1.0/65536)) + float32(level*(1.0/65535-1.0/65536))
	}
}

// prefetchGo starts to bring so many levels, which lie a stride apart, into the cache. It does not wait for them.
//
//vectorize:unroll 1
func prefetchGo(levels []uint16, count, stride int) {
	for k := range count {
		wantSoon(levels[k*stride])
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

// blendToLevelsGo is [RoundLevels] of a weighted mean of two rows of levels.
//
//vectorize:unroll 4
func blendToLevelsGo(dst []uint16, a, b []float32, shareA, shareB float32) {
	for i := range dst {
		dst[i] = uint16(float32(a[i]*shareA) + float32(b[i]*shareB) + 0.5)
	}
}

// packLevelsGo rounds three channels to 8 bits, and sets dst to the sum of each times its place, and of alpha.
//
//vectorize:unroll 2
func packLevelsGo(dst []uint32, red, green, blue []uint16, places []uint32, alpha uint32) {
	for i := range dst {
		dst[i] = eightBits(red[i])*places[0] + eightBits(green[i])*places[1] + eightBits(blue[i])*places[2] + alpha
	}
}

// eightBits is level/257, rounded.
func eightBits(level uint16) uint32 {
	raised := uint32(level) + 128
	return (raised - raised>>8) >> 8
}

// saturateGo moves three channels from their mean by a gain in 256ths, and gives each in 4096ths of white.
//
//vectorize:unroll 1
func saturateGo(toRed, toGreen, toBlue, red, green, blue []uint16, gain int32) {
	for i := range toRed {
		r, g, b := int32(red[i]), int32(green[i]), int32(blue[i])
		mean := int32(float32(r+g+b) / 3)
		toRed[i] = uint16(saturated(r, mean, gain))
		toGreen[i] = uint16(saturated(g, mean, gain))
		toBlue[i] = uint16(saturated(b, mean, gain))
	}
}

func saturated(level, mean, gain int32) float32 {
	return clamp(float32((mean+(level-mean)*gain>>8+8)>>4), 0, 4096)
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
//vectorize:unroll 2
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

// blendChromaGo mixes two rows of Cb and Cr, with weight eighths of the near one.
// Cb goes in the low half of each word of dst, and Cr in the high.
//
//vectorize:unroll 2
func blendChromaGo(dst []uint32, nearCb, nearCr, farCb, farCr []uint8, weight uint32) {
	rest := 8 - weight
	for i := range dst {
		dst[i] = weight*(uint32(nearCb[i])+uint32(nearCr[i])<<16) + rest*(uint32(farCb[i])+uint32(farCr[i])<<16)
	}
}

// fromYCbCrGo sets the three channels to whole 8-bit levels, times 257. Chroma is in pairs, in 64ths.
// The matrix is black, and the factors of luma, of Cr in red, of Cb and Cr in green, and of Cb in blue.
//
//vectorize:unroll 1
func fromYCbCrGo(red, green, blue []uint16, luma []uint8, chroma []uint32, matrix []float32) {
	for i := range red {
		y := float32((float32(luma[i])-matrix[0])*matrix[1]) + 0.5
		pair := chroma[i]
		cb, cr := float32(float32(pair&0xffff)*(1.0/64))-128, float32(float32(pair>>16)*(1.0/64))-128
		red[i] = wholeLevel(y + float32(cr*matrix[2]))
		green[i] = wholeLevel(y - float32(cb*matrix[3]) - float32(cr*matrix[4]))
		blue[i] = wholeLevel(y + float32(cb*matrix[5]))
	}
}

func wholeLevel(a float32) uint16 {
	level := int32(clamp(a, 0, 255))
	return uint16(level + level<<8)
}
