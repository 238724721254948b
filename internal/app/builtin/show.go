package builtin

import (
	"fmt"
	"image"
	"strings"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
)

// Show writes a value: its picture where the terminal can show one, and then its text.
func (s *Session) Show(v eval.Value) error {
	if err := s.ShowPicture(v); err != nil {
		return err
	}
	return s.Println(Describe(v))
}

// ShowPicture draws a value in the terminal, if it has a picture and the terminal can show one.
func (s *Session) ShowPicture(v eval.Value) error {
	drawer := drawerOf(v)
	if drawer == nil {
		return nil
	}
	if s.ShowFigure != nil {
		s.ShowFigure(v, drawer)
		return nil
	}
	picture, _ := v.(Picture)
	return s.Draw(drawer, picture.Large)
}

// ShowsPictures reports whether [Session.ShowPicture] shows any.
func (s *Session) ShowsPictures() bool { return s.ShowFigure != nil || s.Display.Pictures() }

// drawerOf returns nil for a value that has no picture.
func drawerOf(v eval.Value) console.Drawer {
	switch v := v.(type) {
	case Picture:
		return func(box image.Point) (image.Image, error) { return v.draw(v.photo, box) }
	case Path:
		return v.Overlay
	case Objects:
		return v.Overlay
	case eval.Map:
		return func(box image.Point) (image.Image, error) { return draw.MapIn(v.Value().Map, box), nil }
	case eval.Image:
		return func(box image.Point) (image.Image, error) {
			im, err := v.Load()
			if err != nil {
				return nil, err
			}
			return draw.PhotoIn(im, box), nil
		}
	}
	return nil
}

// shownRows is how many of a table of measurements are printed.
const shownRows = 200

// Describe returns a value as text that is safe to print, with no line break at its end.
func Describe(v eval.Value) string {
	switch v := v.(type) {
	case eval.Number:
		return text.Number(float64(v))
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
	case eval.Tree:
		return text.Lines(lang.Pretty(v.Node))
	case eval.Sets:
		return text.Lines(v.Describe())
	case eval.List:
		var b strings.Builder
		writeList(&b, v)
		return b.String()
	case Dataset:
		return v.Summary()
	case Picture:
		return v.Caption
	case Path:
		return console.ScanPath(v.ScanPath)
	case Table:
		return console.Table(v.Table)
	case Objects:
		return console.Objects(v.Objects, action.Length{})
	case Measurements:
		return console.Measurements(v.Measurements, shownRows)
	case Recipe:
		return text.Line(fmt.Sprintf("(recipe %s :from %s)", v.Name, v.Recipe))
	case KnownGood:
		return text.Count(len(v.Names), "known-good image")
	}
	return string(lang.NothingType)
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
			b.WriteString(" " + text.Line(item.Labelled().Name))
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
