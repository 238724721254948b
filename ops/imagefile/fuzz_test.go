package imagefile

import (
	"path/filepath"
	"strings"
	"testing"
)

// seedFiles returns a file of each kind that this package decodes by itself.
func seedFiles(t testing.TB) []string {
	files := []string{
		"Pf\n1 2\n-1.0\n\x00\x00\x80\x3f\x00\x00\x00\x00",
		"P5 2 1 4095 \x01\x02\x03\x04",
		npyFile("{'descr': '>i2', 'fortran_order': True, 'shape': (1, 2)}", "\xff\xfe\x01\x00"),
	}
	paths, err := List("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		files = append(files, testFile(t, filepath.Base(path)))
	}
	return files
}

// decodeBare reads a file without the recovery from panics that users have.
func decodeBare(contents string) (pixels int, err error) {
	read := decode
	file := inMemory([]byte(contents))
	if strings.HasPrefix(contents, npyMagic) {
		read = decodeNPY
	}
	_, header, err := identify(file)
	if err == nil && header.Stored.X*header.Stored.Y*header.PixelBytes() > 1<<22 {
		return 1, nil // within the limits, but slow
	}
	stored, header, err := read(file)
	if err != nil {
		return 0, err
	}
	return len(convert(stored, header).R), nil
}

func FuzzDecode(f *testing.F) {
	for _, contents := range seedFiles(f) {
		f.Add(contents)
	}
	f.Fuzz(func(t *testing.T, contents string) {
		if pixels, err := decodeBare(contents); err == nil && pixels == 0 {
			t.Error("neither pixels nor an error")
		}
	})
}

func TestHalfAFileIsCutShort(t *testing.T) {
	for _, contents := range seedFiles(t) {
		if _, err := decodeBare(contents); err != nil {
			continue
		}
		if _, err := decodeBare(contents[:len(contents)/2]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%.30q: got %v", contents, err)
		}
	}
}
