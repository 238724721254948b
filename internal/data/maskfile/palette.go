package maskfile

import (
	"path/filepath"
	"strconv"
	"strings"
)

// isIndexed is false for a grey BMP or GIF, which has a palette only because its format must.
func (pic *picture) isIndexed(path string) bool {
	coloured := pic.has(func(p patch) bool { return !p.isGrey() || p.level() != 257*int(p.number) })
	return pic.paletted && (coloured || strings.EqualFold(filepath.Ext(path), ".png"))
}

func (pic *picture) byIndex() Mask {
	var ground int64
	firstIsBlack := pic.has(func(p patch) bool { return p.number == 0 && p.isBlack() })
	if common := pic.commonest(); common.isBlack() && !firstIsBlack {
		ground = common.number // an optimiser has reordered the palette
	}
	binary := len(pic.patches) == 2 && pic.has(patch.isWhite) && pic.has(patch.isBlack)
	return Mask{Indexed: true, Layers: pic.layers(func(s shade) Layer {
		return Layer{Value: strconv.FormatInt(s.number, 10), Ground: s.number == ground, Plain: binary}
	})}
}
