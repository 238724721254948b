package eval_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/ops"
	"dorsal/parser"
)

var update = flag.Bool("update", false, "rewrite the output in the transcripts")

// TestTranscripts runs each testdata/*.txtar as one session, in a folder that holds the archive's
// files. Its image is 64 × 48, with red rising to the right, no green, and full blue.
// Lines that begin with a tab are what the input above them prints. The rest are input.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	for _, path := range paths {
		t.Run(fileio.Stem(path), func(t *testing.T) {
			path, _ := filepath.Abs(path)
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			unpack(t, archive)
			want := string(archive.Comment)
			got := replay(t, string(archive.Comment))
			if *update {
				archive.Comment = []byte(got)
				err = os.WriteFile(path, txtar.Format(archive), 0o666)
			} else {
				err = firstDifference(got, want)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func unpack(t *testing.T, archive *txtar.Archive) {
	folder := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	guardInputs(t)
}

func ramp() eval.Image {
	im := ops.NewImage(64, 48)
	for i := range im.R {
		im.R[i] = uint16(i % 64 * 1024)
		im.B[i] = 65535
	}
	return eval.Image{Photo: stream.PhotoOf("ramp", im)}
}

// replay returns a transcript with its output made anew. Each line of input is a script.
func replay(t *testing.T, transcript string) string {
	var replayed, printed strings.Builder
	s := builtin.NewSession(&printed, &printed)
	if err := s.Use(ramp()); err != nil {
		t.Fatal(err)
	}
	for input := range strings.Lines(transcript) {
		if strings.HasPrefix(input, "\t") {
			continue
		}
		file, err := parser.Parse("in", input)
		printed.Reset()
		if err == nil {
			err = s.RunScript(t.Context(), file)
		}
		if err != nil {
			fmt.Fprintln(&printed, err)
		}
		replayed.WriteString(input)
		for line := range strings.Lines(printed.String()) {
			replayed.WriteString("\t" + line)
		}
	}
	return replayed.String()
}

func firstDifference(got, want string) error {
	gotLines, wantLines := strings.Split(got+"the end", "\n"), strings.Split(want+"the end", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Errorf("line %d:\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
	return nil
}
