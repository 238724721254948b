package builtin

import (
	"context"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

func fileBuiltins(s *Session) []eval.Builtin {
	saveBuiltin := define("save", lang.NothingType, s.with(save),
		"Writes a value to a file, whole or not at all, and makes its folder if need be. "+
			"The extension picks the format.",
		`(save (> I_m 0.5) "magenta.png")`)
	saveBuiltin.Vet = vetSave
	return []eval.Builtin{
		saveBuiltin,
		define("load", lang.ProgramType, load,
			`The last program of a file, or the one that "FILE:NAME" names. `+
				"It runs nothing else of the file, and binds no name.",
			`(load "ADS_C14")`),
		define("programs", lang.ProgramType.List(), loadAll,
			"Every program of a file, in order.", `(programs "ADS_C14")`),
		define("latex", lang.StringType, export("latex"),
			"A program in the paper's notation, as LaTeX.", "(latex ADS_C14)"),
		define("dot", lang.StringType, export("dot"),
			"A program as a Graphviz graph.", "(dot ADS_C22)"),
	}
}

func load(p *eval.Params) eval.Run {
	var ref string
	p.Path(&ref, lang.Arg("file", lang.StringType))
	return func(context.Context) (eval.Value, error) {
		program, err := eval.LoadProgram(ref)
		return programValue(program), err
	}
}

func loadAll(p *eval.Params) eval.Run {
	var ref string
	p.Path(&ref, lang.Arg("file", lang.StringType))
	return func(context.Context) (eval.Value, error) {
		programs, err := eval.Programs(ref)
		return listOf(programs, programValue), err
	}
}

func export(format string) eval.Prepare {
	return func(p *eval.Params) eval.Run {
		program := eval.Var[eval.Program](p, programArg())
		return func(context.Context) (eval.Value, error) {
			source, err := action.Source(program.Program, format)
			return eval.String(source), err
		}
	}
}

func save(s *Session, p *eval.Params) eval.Run {
	var v eval.Value
	var file string
	var force bool
	p.Value(&v, lang.Arg("value", lang.MapType, lang.ImageType, lang.ProgramType, lang.PictureType,
		lang.PathType, lang.ObjectsType, lang.TableType, lang.StringType, lang.NumberType))
	p.Path(&file, lang.Arg("file", lang.StringType))
	p.Bool(&force, lang.Option("force", "whether it may replace a file that has been read, or that a loop is to read"))
	return func(context.Context) (eval.Value, error) {
		if force {
			fileio.Unprotect(file)
		} else if err := s.ClaimOutput(file); err != nil {
			return nil, err
		}
		return nil, s.Save(v, file)
	}
}

// vetSave refuses, before the script runs, a name of the wrong format or that of an input, such as the script itself.
func vetSave(args []lang.Argument, types []lang.Type) error {
	name := args[1].Value
	if name.Kind != lang.StringNode {
		return nil
	}
	err := action.CheckFormat(types[0], name.Text)
	if mayForce := len(args) > 2; err == nil && !mayForce {
		err = fileio.CheckNotInput(eval.LocalPath(name.Text))
	}
	return lang.At(name, err)
}

// Save does what the built-in save does.
func (s *Session) Save(v eval.Value, file string) error {
	if err := action.CheckFormat(v.Type(), file); err != nil {
		return err
	}
	if err := fileio.MakeFolder(filepath.Dir(file)); err != nil {
		return err
	}
	if err := write(v, file); err != nil {
		return err
	}
	if s.Interactive {
		s.Note("saved %s", file)
	}
	return nil
}

func write(v eval.Value, file string) error {
	switch v := v.(type) {
	case eval.Map:
		return action.SaveMap(file, v.Value().Map)
	case eval.Program:
		return action.SaveProgram(file, v.Program)
	case eval.String:
		return fileio.Write(file, fileio.String(strings.TrimSuffix(string(v), "\n")+"\n"))
	case Path:
		return action.SavePath(file, v.ScanPath)
	case Measurements:
		switch action.Extension(file) {
		case "csv":
			return fileio.Write(file, v.WriteCSV)
		case "json":
			return action.SaveJSON(file, v.Measurements)
		}
		return fileio.Write(file, fileio.String(console.Measurements(v.Measurements, len(v.Rows))+"\n"))
	case Table:
		switch action.Extension(file) {
		case "csv":
			return fileio.Write(file, v.WriteCSV)
		case "json":
			return action.SaveJSON(file, v.Table)
		}
	}
	drawer := drawerOf(v)
	if drawer == nil {
		return fileio.Write(file, fileio.String(Describe(v)+"\n"))
	}
	picture, err := drawer(action.FullSize())
	if err != nil {
		return err
	}
	return imagefile.Write(file, picture)
}
