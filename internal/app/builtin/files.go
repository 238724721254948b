package builtin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/fileio"
	"dorsal/internal/render/draw"
	"dorsal/internal/render/notation"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func (s *Session) files() []eval.Builtin {
	program := lang.Arg("program", lang.ProgramType)
	save := define("save", lang.NothingType, s.save, "Writes a value to a file, whole or not at all, and makes its folder if need be. The extension picks the format.", `(save (> I_m 0.5) "magenta.png")`,
		lang.Arg("value", lang.MapType, lang.ImageType, lang.ProgramType, lang.PictureType, lang.PathType, lang.TableType, lang.StringType, lang.NumberType),
		lang.Arg("file", lang.StringType))
	save.Vet = vetSave
	return []eval.Builtin{
		save,
		define("load", lang.ProgramType, load, `The last program of a file, or the one that "FILE:NAME" names. It runs nothing else of the file, and binds no name.`, `(load "ADS_C14")`,
			lang.Arg("file", lang.StringType)),
		define("programs", lang.ProgramType.List(), loadAll, "Every program of a file, in order.", `(programs "ADS_C14")`, lang.Arg("file", lang.StringType)),
		define("latex", lang.StringType, export("latex"), "A program in the paper's notation, as LaTeX.", "(latex ADS_C14)", program),
		define("dot", lang.StringType, export("dot"), "A program as a Graphviz graph.", "(dot ADS_C22)", program),
	}
}

func load(_ context.Context, args eval.Args) (eval.Value, error) {
	p, err := eval.LoadProgram(path(args, "file"))
	return eval.Program{Program: p}, err
}

func loadAll(_ context.Context, args eval.Args) (eval.Value, error) {
	programs, err := eval.Programs(path(args, "file"))
	return listOf(programs, func(p *lang.Program) eval.Value { return eval.Program{Program: p} }), err
}

// Export writes a program as "latex" or "dot", or else as a script.
func Export(p *lang.Program, format string) (string, error) {
	switch format {
	case "latex", "tex":
		return notation.LaTeX(p), nil
	case "dot", "gv":
		return notation.Dot(p)
	}
	return p.Script(), nil
}

func export(format string) action {
	return func(_ context.Context, args eval.Args) (eval.Value, error) {
		source, err := Export(args.Value("program").(eval.Program).Program, format)
		return eval.String(source), err
	}
}

// vetSave refuses, before the script runs, a name of the wrong format or the script's own.
func vetSave(args []lang.Argument, types []lang.Type) error {
	name := args[1].Value
	if name.Kind != lang.StringNode {
		return nil
	}
	err := CheckFormat(types[0], name.Text)
	if script := name.Span.Source; err == nil && script != nil {
		err = Spares(eval.LocalPath(name.Text), script.Path)
	}
	return lang.At(name, err)
}

func (s *Session) save(_ context.Context, args eval.Args) (eval.Value, error) {
	v, file := args.Value("value"), path(args, "file")
	if err := CheckFormat(v.Type(), file); err != nil {
		return nil, err
	}
	if err := s.ledger.mayWrite(file); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %w", fileio.Error(file, err))
	}
	err := Save(v, file)
	if err == nil && s.Interactive {
		s.Note("saved %s", file)
	}
	return nil, err
}

func extension(file string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(file), "."))
}

// CheckFormat reports whether a value of a type can be saved under a name.
func CheckFormat(t lang.Type, file string) error {
	if file == "" {
		return errors.New("cannot write a file with no name")
	}
	isPicture, formats := imagefile.CheckName(file) == nil, ""
	switch t {
	case lang.MapType:
		if !isPicture && !imagefile.IsNPY(file) {
			formats = ".npy, .png or .jpg"
		}
	case lang.PathType:
		if !isPicture && extension(file) != "json" {
			formats = ".png, .jpg or .json"
		}
	case lang.ImageType, lang.PictureType:
		if !isPicture {
			formats = ".png or .jpg"
		}
	default:
		if imagefile.IsImageName(file) || imagefile.IsNPY(file) {
			formats = "text"
		}
	}
	if formats != "" {
		return fmt.Errorf("cannot write %s: %s is saved as %s", file, t.Phrase(), formats)
	}
	return nil
}

// CheckOutput reports now what would stop a value of a type from being saved later. No name passes.
func CheckOutput(t lang.Type, file string, inputs ...string) error {
	if file == "" {
		return nil
	}
	if err := CheckFormat(t, file); err != nil {
		return err
	}
	if err := Spares(file, inputs...); err != nil {
		return err
	}
	return fileio.Check(file)
}

// Save writes a value to a file whose name has passed [CheckFormat].
func Save(v eval.Value, file string) error {
	switch v := v.(type) {
	case eval.Map:
		if imagefile.IsNPY(file) {
			return imagefile.WriteNPY(file, v.Value().Map)
		}
		return imagefile.Write(file, mapPicture(v.Value().Map))
	case eval.Program:
		source, err := Export(v.Program, extension(file))
		if err != nil {
			return err
		}
		return fileio.Write(file, fileio.String(source))
	case eval.String:
		return fileio.Write(file, fileio.String(strings.TrimSuffix(string(v), "\n")+"\n"))
	case *Table, *Path:
		if table, ok := v.(*Table); ok && extension(file) == "csv" {
			return fileio.Write(file, table.WriteCSV)
		}
		if extension(file) == "json" {
			return fileio.Write(file, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
		}
	}
	p, err := pictureOf(v)
	switch {
	case err != nil:
		return err
	case p.Draw == nil:
		return fileio.Write(file, fileio.String(Describe(v)+"\n"))
	}
	return imagefile.Write(file, p.Draw(fullSize()))
}

// mapPicture is grey, so that other tools can read it, unless the map has both signs.
func mapPicture(m ops.Map) image.Image {
	lo, hi := m.Range()
	if lo < 0 && hi > 0 {
		return draw.Map(m)
	}
	grey := draw.Grey(m)
	for i := 0; lo == hi && lo > 0 && i < len(grey.Pix); i++ {
		grey.Pix[i] = uint8(255*min(lo, 1) + 0.5) // a mask that is all target must not come out black
	}
	return grey
}
