package dataset

import (
	"path/filepath"
	"strings"

	"dorsal/internal/base/fileio"
)

// resolved returns the absolute path to which any links lead.
func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(fileio.Absolute(name)); err == nil {
		return target
	}
	return fileio.Absolute(name)
}

// stepsDown returns the names that lead from a folder to something within it.
func stepsDown(from, to string) []string {
	rel, err := filepath.Rel(from, to)
	if err != nil || rel == "." {
		return nil
	}
	return strings.Split(filepath.ToSlash(rel), "/")
}
