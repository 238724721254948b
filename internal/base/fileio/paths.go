package fileio

import "path/filepath"

// Absolute is [filepath.Abs], or the path itself if the current folder is gone.
func Absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// CommonFolder returns the deepest folder that is or holds all the given ones, as an absolute path.
// It returns "" if there is none, as on different drives.
func CommonFolder(folders ...string) string {
	if len(folders) == 0 {
		return ""
	}
	common := Absolute(folders[0])
	for _, folder := range folders[1:] {
		for !holds(common, Absolute(folder)) {
			if common == filepath.Dir(common) {
				return ""
			}
			common = filepath.Dir(common)
		}
	}
	return common
}

func holds(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
