package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"dorsal/internal/base/fileio"
)

var errDamaged = errors.New("the file is damaged")

// WriteFile writes a file of a study, and makes the folders above it. It never changes an input of the command.
func WriteFile[T string | []byte](path string, content T) error {
	if err := fileio.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	err := fileio.Write(path, fileio.String(string(content)))
	if errors.Is(err, fileio.ErrInput) {
		// A session may load a study's script, and then write the report again.
		if old, readErr := fileio.ReadFile(path); readErr == nil && string(old) == string(content) {
			return nil
		}
	}
	return err
}

// replace is [WriteFile] for the files that a study itself reads back.
func replace(path string, content fileio.Content) error {
	if err := fileio.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return fileio.Replace(path, content)
}

func asJSON[T any](v T) fileio.Content {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(v)
	}
}

func readJSON[T any](path string, into *T) error {
	raw, err := fileio.ReadFile(path)
	if err != nil {
		return fileio.Error(path, err)
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fileio.Error(path, fmt.Errorf("%w: %v", errDamaged, err))
	}
	return nil
}
