package action

import (
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// FullSize is a box that shrinks no picture.
func FullSize() image.Point { return image.Pt(ops.MaxPixels, ops.MaxPixels) }

// Extension returns a file's, in lower case and without the dot.
func Extension(file string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(file), "."))
}

// maskType is that of an output whose numbers must be kept exactly.
const maskType lang.Type = "mask"

// CheckFormat reports whether a value of a type can be saved under a name.
func CheckFormat(t lang.Type, file string) error {
	if file == "" {
		return errors.New("cannot write a file with no name")
	}
	isPicture := imagefile.CheckName(file) == nil
	var fits bool
	var formats string
	switch t {
	case lang.MapType:
		fits = isPicture || imagefile.IsNPY(file)
		formats = ".npy, .png or .jpg"
	case lang.PathType:
		fits = isPicture || Extension(file) == "json"
		formats = ".png, .jpg or .json"
	case maskType:
		fits = Extension(file) == "png"
		formats = ".png"
	case lang.ImageType, lang.PictureType, lang.ObjectsType:
		fits = isPicture
		formats = ".png or .jpg"
	default:
		fits = !imagefile.IsImageName(file) && !imagefile.IsNPY(file)
		formats = "text"
	}
	if !fits {
		return fmt.Errorf("cannot write %s: %s is saved as %s", file, t.Phrase(), formats)
	}
	return nil
}

// CheckOutput reports now what would stop a value of a type from being saved later. An empty name passes.
func CheckOutput(t lang.Type, file string) error { return claim(new(fileio.Outputs), t, file, "") }

// claim is [CheckOutput] for one of several outputs.
func claim(outputs *fileio.Outputs, t lang.Type, file, purpose string) error {
	if file == "" {
		return nil
	}
	if err := CheckFormat(t, file); err != nil {
		return err
	}
	if format := FormatOf(file); t == lang.ProgramType && (format == Python || format == ONNX) {
		return fmt.Errorf("cannot write %s: keep the program as a script, and then run dorsal export on that", file)
	}
	return outputs.Claim(file, purpose)
}

// SaveMap writes a map exactly, as .npy, or else as a picture.
func SaveMap(file string, m ops.Map) error {
	if imagefile.IsNPY(file) {
		return imagefile.WriteNPY(file, m)
	}
	return imagefile.Write(file, mapPicture(m))
}

// mapPicture is grey, so that other tools can read it, unless the map has both signs.
func mapPicture(m ops.Map) image.Image {
	lo, hi := m.Range()
	if lo < 0 && hi > 0 {
		return draw.Map(m)
	}
	grey := draw.Grey(m)
	if lo == hi && lo > 0 { // a mask that is all target must not come out black
		for i := range grey.Pix {
			grey.Pix[i] = uint8(255*min(lo, 1) + 0.5)
		}
	}
	return grey
}

// SavePath writes a scan path as .json, or else drawn over its photo.
func SavePath(file string, path *ScanPath) error {
	if Extension(file) == "json" {
		return SaveJSON(file, path)
	}
	overlay, err := path.Overlay(FullSize())
	if err != nil {
		return err
	}
	return imagefile.Write(file, overlay)
}

// SaveJSON writes a result as one line.
func SaveJSON[T any](file string, result T) error {
	return fileio.Write(file, func(w io.Writer) error { return text.WriteJSON(w, result) })
}

// SaveProgram writes a program in the format that the file's extension names, or else as a script.
func SaveProgram(file string, p *lang.Program) error {
	source, err := Source(p, FormatOf(file))
	if err != nil {
		return err
	}
	return fileio.Write(file, fileio.String(source))
}
