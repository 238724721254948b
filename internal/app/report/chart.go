package report

import (
	"bytes"
	"fmt"
	"image/color"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"dorsal/internal/base/text"
)

// Sizes in points. A narrow chart fits one column of a paper.
const (
	narrow, wide = 240, 340
	chartHeight  = 180
	fontSize     = 9
)

// A chart is a plot under a legend, which so never hides the data.
type chart struct {
	*plot.Plot
	Name, Caption string // the stem of its files, and what it shows
	width, height vg.Length
	legend        []legendEntry
}

type legendEntry struct {
	label string
	mark  plot.Thumbnailer
}

func newChart(name, caption, x, y string) *chart {
	p := plot.New()
	p.X.Label.Text = x
	p.Y.Label.Text = y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(fontSize)
		axis.Tick.Label.Font = sans(fontSize - 1)
		axis.Label.Padding = 3
		axis.Tick.Length = 3
		axis.Tick.Marker = roundTicks{}
	}
	return &chart{Plot: p, Name: name, Caption: caption, width: narrow, height: chartHeight}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// colour returns one of Okabe and Ito's, which readers with any colour vision tell apart.
func colour(i int) color.NRGBA {
	all := [...]color.NRGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255},
		{204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255},
	}
	return all[i%len(all)]
}

func faint(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// stroke returns the style of line number i. Its dashes tell it apart in print too.
func stroke(i int) draw.LineStyle {
	dashes := [...][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}}
	return draw.LineStyle{Color: colour(i), Width: 1.3, Dashes: dashes[i%len(dashes)]}
}

func (c *chart) line(label string, style draw.LineStyle, points plotter.XYs) {
	line := &plotter.Line{XYs: points, LineStyle: style}
	c.Add(line)
	if label != "" {
		c.legend = append(c.legend, legendEntry{label, line})
	}
}

func (c *chart) dots(label string, style draw.GlyphStyle, points plotter.XYs) {
	dots := &plotter.Scatter{XYs: points, GlyphStyle: style}
	c.Add(dots)
	if label != "" && len(points) > 0 {
		c.legend = append(c.legend, legendEntry{label, dots})
	}
}

func dot(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 2.2, Shape: draw.CircleGlyph{}}
}

// short makes a name from the user fit an axis or a legend.
func short(name string) string {
	if runes := []rune(text.Line(name)); len(runes) > 22 {
		return string(runes[:21]) + "…"
	}
	return text.Line(name)
}

func (c *chart) draw(canvas vg.CanvasSizer) {
	const (
		row       = 12
		markWidth = 14
		gap       = 8
		margin    = 3
	)
	area := draw.Crop(draw.New(canvas), margin, -2*margin, margin, -margin)
	style := c.X.Tick.Label
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	at := vg.Point{X: area.Min.X, Y: area.Max.Y - row}
	for _, e := range c.legend {
		width := markWidth + margin + style.Width(e.label)
		if at.X+width > area.Max.X {
			at = vg.Point{X: area.Min.X, Y: at.Y - row}
		}
		box := vg.Rectangle{Min: at.Add(vg.Point{Y: 3}), Max: at.Add(vg.Point{X: markWidth, Y: row - 3})}
		e.mark.Thumbnail(&draw.Canvas{Canvas: canvas, Rectangle: box})
		area.FillText(style, at.Add(vg.Point{X: markWidth + margin, Y: row / 2}), e.label)
		at.X += width + gap
	}
	area.Max.Y = at.Y - margin
	c.Plot.Draw(area)
}

func (c *chart) svg() ([]byte, error) {
	canvas := vgsvg.New(c.width, c.height)
	c.draw(canvas)
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// The others have the same widths, for a machine without the first.
	const family = "font-family:Liberation Sans"
	return bytes.ReplaceAll(out.Bytes(), []byte(family+";"), []byte(family+",Arial,Helvetica,sans-serif;")), err
}

func (c *chart) pdf() (file []byte, err error) {
	defer func() { // vgpdf panics if it cannot prepare its font in the temporary folder
		if fault := recover(); fault != nil {
			err = fmt.Errorf("cannot draw %s.pdf: %v", c.Name, fault)
		}
	}()
	canvas := vgpdf.New(c.width, c.height)
	c.draw(pdfCanvas{canvas})
	var out bytes.Buffer
	_, err = canvas.WriteTo(&out)
	return out.Bytes(), err
}

// A pdfCanvas works round two faults of vgpdf.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor hands over channels that are not multiplied by alpha, or a faint colour would be grey.
func (c pdfCanvas) SetColor(paint color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(paint).(color.NRGBA)))
}

// FillString hands over Windows-1252, which is how the bytes of a string are read.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	var encoded []byte
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}
