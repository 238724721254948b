package imagefile

import (
	"path/filepath"
	"strings"

	"dorsal/internal/base/fileio"
)

// IsImageName reports whether a file's name is that of a picture, and not
// hidden. Kinds that [Read] refuses count too, so that they are named, not skipped.
func IsImageName(name string) bool {
	if strings.HasPrefix(filepath.Base(name), ".") {
		return false
	}
	switch extension(name) {
	case ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".btf", ".tf8", ".bmp", ".webp", ".gif",
		".ppm", ".pgm", ".pbm", ".pnm", ".pam", ".pfm":
		return true
	case ".heic", ".heif", ".avif", ".jxl", ".jp2", ".exr":
		return true
	}
	return false
}

// List returns the paths of the pictures directly in folder, in name order.
func List(folder string) ([]string, error) {
	entries, err := fileio.ReadDir(folder)
	if err != nil {
		return nil, fileio.Error(folder, err)
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && IsImageName(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
