package label

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A geometry is what the numbers of a table's row stand for.
type geometry int

const (
	corners    geometry = iota + 1 // left, top, right, bottom
	cornerSize                     // left, top, width, height
	centreSize                     // x, y, width, height
	plainSize                      // x, y, width, height, with nothing to say which point x and y are
	point                          // x, y
	viaCells                       // VIA's shape and attributes, as JSON
)

// columns says where a table keeps what. A column that it lacks is -1.
type columns struct {
	geometry                                             geometry
	values                                               []int
	photo, class, number, score, rotation, width, height int
}

// A header holds a table's column names, reduced to small letters and digits.
type header []string

func newHeader(cells []string) header {
	h := make(header, len(cells))
	for i, cell := range cells {
		cell, _, _ = strings.Cut(strings.ToLower(cell), "(") // a unit
		words := strings.FieldsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		h[i] = strings.Join(words, "")
	}
	return h
}

// first returns the column with the first of the names that is there, or -1.
func (h header) first(names string) int {
	for name := range strings.FieldsSeq(names) {
		if i := slices.Index(h, name); i >= 0 {
			return i
		}
	}
	return -1
}

// all returns a column for each list of names, or nil.
func (h header) all(names ...string) []int {
	found := make([]int, len(names))
	for i := range names {
		found[i] = h.first(names[i])
		if found[i] < 0 {
			return nil
		}
	}
	return found
}

func (h header) geometry() (geometry, []int) {
	const (
		left    = "xmin minx left bboxx bboxleft bbleft boxx xtl x0 x1"
		top     = "ymin miny top bboxy bboxtop bbtop boxy ytl y0 y1"
		width   = "bboxwidth bboxw bbwidth boxwidth boxw w width"
		height  = "bboxheight bboxh bbheight boxheight boxh h height"
		centreX = "cx xc xcenter xcentre centerx centrex"
		centreY = "cy yc ycenter ycentre centery centrey"
	)
	for _, form := range []struct {
		geometry geometry
		values   []int
	}{
		{viaCells, h.all("regionshapeattributes", "regionattributes")},
		{corners, h.all("x0", "y0", "x1", "y1")},
		{corners, h.all(left, top, "xmax maxx right xbr x2", "ymax maxy bottom ybr y2")},
		{cornerSize, h.all(left, top, width, height)},
		{centreSize, h.all(centreX, centreY, width, height)},
		{plainSize, h.all("x", "y", width, height)},
		{point, h.all("x fixx fixationx gazex", "y fixy fixationy gazey")},
	} {
		if form.values != nil {
			return form.geometry, form.values
		}
	}
	return 0, nil
}

func (h header) columns() (columns, error) {
	c := columns{
		photo: h.first("filename file imagename imagefile imagefilename imagepath filepath " +
			"image img imgname imgpath photo picture stimulus path imageid frame"),
		class:    h.first("class classname label labelname category categoryname species object type"),
		score:    h.first("score confidence"),
		number:   h.first("classid categoryid labelid"),
		width:    h.first("imagewidth imgwidth imagew imgw"),
		rotation: h.first("rotation angle theta"),
		height:   h.first("imageheight imgheight imageh imgh"),
	}
	c.geometry, c.values = h.geometry()
	if c.photo < 0 {
		c.photo = h.first("name")
	} else if c.class < 0 {
		c.class = h.first("name")
	}
	if c.geometry == corners && c.width < 0 {
		c.width = h.first("width")
		c.height = h.first("height")
	}
	for _, i := range append([]int{c.photo, c.class}, c.values...) {
		if i >= 0 && slices.Contains(h[i+1:], h[i]) {
			return c, fmt.Errorf("two columns are named %q; remove or rename one", h[i])
		}
	}
	if c.geometry == corners && h.all("x3", "y3") != nil {
		return c, errors.New("its columns are the points of a polygon; give a box as xmin, ymin, xmax and ymax")
	}
	if c.geometry == point && h.first("w h width height x2 y2 xmax ymax") >= 0 {
		return c, errors.New("beside x and y it has only part of a box; name the columns xmin, ymin, xmax and ymax")
	}
	return c, nil
}
