package action

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

var frontName = regexp.MustCompile(`^terms-\d\d\.dorsal$`)

func frontFile(folder string, terms int) string {
	return filepath.Join(folder, fmt.Sprintf("terms-%02d.dorsal", terms))
}

// earlierFront returns the files that another run has left in a folder.
func earlierFront(folder string) (files []string) {
	entries, _ := fileio.ReadDir(folder) // a folder that cannot be read fails the next write
	for _, entry := range entries {
		if frontName.MatchString(entry.Name()) {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// planFront claims each file that [saveFront] may write or remove.
func planFront(outputs *fileio.Outputs, folder string, maxTerms int) error {
	if err := fileio.MakeFolder(folder); err != nil {
		return err
	}
	files := earlierFront(folder)
	for terms := 1; terms <= maxTerms; terms++ {
		files = append(files, frontFile(folder, terms))
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if err := outputs.Claim(file, "a script of the front"); err != nil {
			return err
		}
	}
	return nil
}

// saveFront replaces the folder's front as a whole, so that it never mixes two runs.
func saveFront(folder string, front []*lang.Program) error {
	for _, file := range earlierFront(folder) {
		if err := fileio.Remove(file); err != nil {
			return err
		}
	}
	for i, p := range front {
		if err := SaveProgram(frontFile(folder, i+1), p); err != nil {
			return err
		}
	}
	return nil
}
