package builtin

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
)

// A Picture is something drawn for people to look at.
type Picture struct {
	Caption string
	// Draw returns the picture, shrunk to the box if it is not drawn better at its own size.
	Draw  func(box image.Point) image.Image
	Large bool // it holds text, and so needs the whole window

	bytes int64        // about how many Draw holds, besides a photo
	photo stream.Photo // the one that it holds, if any
}

func (Picture) Type() lang.Type { return lang.PictureType }

// Without implements [eval.Bulky]. A picture cannot let go of its photo, so that counts.
func (p Picture) Without(file string) (eval.Value, int64) {
	if p.photo.Name != file {
		return p, p.bytes // every result may share the photo
	}
	return p, p.bytes + ops.ImageBytes(p.photo.Size)
}

// fullSize is a box that shrinks nothing.
func fullSize() image.Point { return image.Pt(ops.MaxPixels, ops.MaxPixels) }

// Show writes a value: its picture where the terminal can show one, and then its text.
func (s *Session) Show(v eval.Value) error {
	if err := s.ShowPicture(v); err != nil {
		return err
	}
	_, err := fmt.Fprintln(s.Out, Describe(v))
	return err
}

// ShowPicture draws a value in the terminal, if it has a picture and the terminal can show one.
func (s *Session) ShowPicture(v eval.Value) error {
	if !s.Display.Pictures() {
		return nil
	}
	p, err := pictureOf(v)
	if p.Draw == nil || err != nil {
		return err
	}
	display := s.Display
	if p.Large {
		display = display.Large()
	}
	return display.Show(s.Out, p.Draw(display.Box()))
}

// pictureOf returns the zero Picture for a value that has none.
func pictureOf(v eval.Value) (Picture, error) {
	switch v := v.(type) {
	case Picture:
		return v, nil
	case *Path:
		im, err := v.Photo.Load()
		return Picture{Draw: func(box image.Point) image.Image { return v.overlay(im, box) }}, err
	case eval.Map:
		return Picture{Draw: func(box image.Point) image.Image { return draw.MapIn(v.Value().Map, box) }}, nil
	case eval.Image:
		im, err := v.Load()
		return Picture{Draw: func(box image.Point) image.Image { return draw.PhotoIn(im, box) }}, err
	}
	return Picture{}, nil
}

// Describe returns a value as text, with no line break at its end.
func Describe(v eval.Value) string {
	switch v := v.(type) {
	case eval.Number:
		return formatNumber(float64(v))
	case eval.String:
		return text.Lines(strings.TrimSuffix(string(v), "\n"))
	case eval.Map:
		m := v.Value()
		lo, hi := m.Range()
		return fmt.Sprintf("map %s, %.4g to %.4g", m.Grid, lo, hi)
	case eval.Image:
		return fmt.Sprintf("image %s, %d × %d", text.Line(v.Name), v.Size.X, v.Size.Y)
	case eval.Program:
		return text.Lines(strings.TrimSuffix(v.Script(), "\n"))
	case eval.Sets:
		return v.Describe()
	case eval.Dataset:
		return v.Summary()
	case eval.List:
		var b strings.Builder
		writeList(&b, v)
		return b.String()
	case Picture:
		return v.Caption
	case fmt.Stringer:
		return v.String()
	}
	return string(lang.NothingType)
}

// formatNumber gives a whole number in full, and any other to the precision of a map.
func formatNumber(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) <= lang.MaxSeed {
		return strconv.FormatFloat(v+0, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 7, 64)
}

// writeList stops at [maxText], since lists that share their items can stand for any length of text.
func writeList(b *strings.Builder, list eval.List) {
	b.WriteString("(list")
	defer b.WriteString(")")
	for _, item := range list {
		if b.Len() > maxText {
			b.WriteString(" …")
			return
		}
		switch item := item.(type) {
		case eval.String:
			b.WriteString(" " + text.Line(lang.Str(string(item)).String()))
		case eval.Program:
			b.WriteString(" " + text.Line(item.Name))
		case eval.Number:
			b.WriteString(" " + Describe(item))
		case eval.List:
			b.WriteString(" ")
			writeList(b, item)
		default:
			b.WriteString(strings.ReplaceAll("\n"+Describe(item), "\n", "\n  "))
		}
	}
}
