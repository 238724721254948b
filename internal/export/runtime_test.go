package export_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/export"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// python returns the interpreter that DORSAL_PYTHON names, which must have the runtimes, or else one that happens to.
func python(tb testing.TB) string {
	named := os.Getenv("DORSAL_PYTHON")
	interpreter := cmp.Or(named, "python3")
	if named == "" && exec.Command(interpreter, "-c", "import numpy, cv2, onnxruntime").Run() != nil {
		tb.Skip("exports are not run: set DORSAL_PYTHON to a Python that has NumPy, OpenCV and onnxruntime")
	}
	return interpreter
}

func load(tb testing.TB, ref string) *lang.Program {
	tb.Helper()
	p, err := eval.LoadProgram(ref)
	must(tb, err)
	return p
}

func writePNG(tb testing.TB, im *ops.Image) string {
	file := filepath.Join(tb.TempDir(), "photo.png")
	must(tb, imagefile.Write(file, im))
	return file
}

// A job is both exports of a program, and a photo to run them on.
type job struct {
	Module, Model, Photo string // files; there is no model if ONNX refuses the program
	InOpenCV             bool   // the model is run there too

	program *lang.Program
	photo   stream.Photo
}

func newJob(tb testing.TB, p *lang.Program, photo stream.Photo) job {
	tb.Helper()
	folder := tb.TempDir()
	j := job{Module: filepath.Join(folder, "module.py"), Photo: photo.Name, program: p, photo: photo}
	source, err := export.Python(p)
	must(tb, err)
	must(tb, os.WriteFile(j.Module, []byte(source), 0o666))
	if p.Mentions()["proto-object"] {
		return j
	}
	model, err := export.ONNX(p, photo.Size)
	must(tb, err)
	j.Model = filepath.Join(folder, "model.onnx")
	must(tb, os.WriteFile(j.Model, model, 0o666))
	return j
}

func open(tb testing.TB, file string) stream.Photo {
	photo, err := stream.Open(file)
	must(tb, err)
	return photo
}

// written returns a map that run.py wrote.
func (j job) written(t *testing.T, name string) ops.Map {
	t.Helper()
	m, err := imagefile.ReadMap(fmt.Sprintf("%s.%s.npy", j.Module, name))
	must(t, err)
	return m
}

// A result is what run.py says of a job.
type result struct {
	Error    string
	Unused   []string // functions
	Metadata map[string]string
	Found    []struct {
		Class                      string
		X, Y, Saliency, Confidence float64
		Box                        [4]int
	}
	Python, ONNX float64 // milliseconds
}

// run does all the jobs in one process.
func run(tb testing.TB, task string, jobs []job) (results []result) {
	input, err := json.Marshal(jobs)
	must(tb, err)
	args := []string{"-B", "-W", "error::RuntimeWarning", "testdata/run.py", task}
	command := exec.CommandContext(tb.Context(), python(tb), args...)
	command.Stdin = bytes.NewReader(input)
	command.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1") // its other threads would only spin
	command.Stderr = os.Stderr
	output, err := command.Output()
	must(tb, err)
	must(tb, json.Unmarshal(output, &results))
	return results
}
