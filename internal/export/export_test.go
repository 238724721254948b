package export_test

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/data/sample"
	"dorsal/internal/export"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
	"dorsal/parser"
)

var smallSize = image.Pt(150, 107)

// showing returns an outliner whose one chance rises with an expression, so that both exports show its every pixel.
func showing(t *testing.T, expression string) *lang.Program {
	parse := func(source string) *lang.Node {
		file, err := parser.Parse("test", source)
		must(t, err)
		return file.Forms[0]
	}
	p := &lang.Program{Name: expression, Size: lang.OwnSize, Sets: lang.PaperSets()}
	n, err := plan.NewLowerer().Lower(p, parse(expression))
	must(t, err)
	if !n.IsNumber() && n.Grid(smallSize).Base != smallSize {
		expression = fmt.Sprintf("(resize %s %d %d)", expression, smallSize.X, smallSize.Y)
	}
	body := parse("(let ((v " + expression + ")) (+ (* 0 I_r) 0.5 (/ v (* 2 (+ 1 (abs v))))))")
	p.SetTrees([]lang.Tree{{Name: "EFI_shown", Body: body, Class: &lang.Class{Name: "shown"}}})
	return p
}

var (
	refusedByBoth = []string{"stentiford", "noise"}
	refusedByONNX = append([]string{"proto-object"}, refusedByBoth...)
)

// exampleOf returns the manual's example, with no other operator that is refused.
func exampleOf(op *lang.Operator) string {
	if op.Name == "stentiford" {
		return op.Example
	}
	return strings.ReplaceAll(op.Example, "(stentiford)", "I_s")
}

func TestEveryOperatorIsExportedOrRefusedByName(t *testing.T) {
	for _, op := range lang.Operators() {
		p := showing(t, exampleOf(op))
		check := func(format string, err error, refused []string) {
			if !slices.Contains(refused, op.Name) {
				must(t, err)
			} else if err == nil || !strings.Contains(err.Error(), "it uses "+op.Name+":") {
				t.Errorf("%s does not refuse %s by name: %v", format, op.Name, err)
			}
		}
		_, err := export.Python(p)
		check("Python", err, refusedByBoth)
		_, err = export.ONNX(p, smallSize)
		check("ONNX", err, refusedByONNX)
	}
}

func TestOperatorsAgreeAtEveryPixel(t *testing.T) {
	python(t)
	expressions := []string{
		"(blur I_r 1.3)", "(blur I_r 30)", "(dilate I_r 200)", "(erode I_g 0)", "(level I_r 9)", "(ramp I_r 0.5 0.5)",
		"(edges (smooth I_r 4) 8)", "(distance (level (> I_r 0.3) 2) 9)", "(distance (+ I_r 1) 5)", "(resize I_r 400)",
		"(saliency (resize I_r 9 30))", "(stretch (* 0 I_r))", "(promote (* 0 I_r))", "(residual (* 0 I_r))",
		"(EQ (* 0 I_r))", "(log2 (* 0 I_r))", "(/ I_r (* 0 I_r))", "(standardise (+ 0.3 (* 0 I_r)))",
		"(* (smooth I_r 8) (smooth I_g 4) I_b)", "(- 1 (- I_r (+ I_g -2)))", "(* (exp 27) I_r 1e12 1e-12)",
		"(conspicuity (half I_r))", "(proto-object (saliency I_s))", "(proto-object (saliency (y-position I_r)))",
	}
	for _, op := range lang.Operators() {
		if !slices.Contains(refusedByBoth, op.Name) {
			expressions = append(expressions, exampleOf(op))
		}
	}
	for _, band := range lang.Bands() {
		expressions = append(expressions, band.Name)
	}
	photo := open(t, writePNG(t, sample.Scene(3).Paint().Resize(smallSize.X, smallSize.Y)))
	var jobs []job
	for _, expression := range expressions {
		jobs = append(jobs, newJob(t, showing(t, expression), photo))
	}
	for i, r := range run(t, "check", jobs) {
		t.Run(expressions[i], func(t *testing.T) { jobs[i].checkMaps(t, r, 2e-5) })
	}
}

func TestProgramsAgree(t *testing.T) {
	python(t)
	programs, err := eval.Programs("testdata/written.dorsal")
	must(t, err)
	programs = append(programs, load(t, "testdata/finder.dorsal"), load(t, "testdata/outliner.dorsal"))
	photos := []stream.Photo{
		open(t, writePNG(t, sample.Scene(5).Paint().Resize(701, 533))),
		open(t, writePNG(t, sample.Scene(6).Paint().Resize(211, 300))),
	}
	var jobs []job
	for _, p := range programs {
		jobs = append(jobs, newJob(t, p, photos[0]), newJob(t, p, photos[1]))
		jobs[len(jobs)-1].InOpenCV = true
	}
	for i, name := range slices.Concat(examples.In("published"), examples.In("models")) {
		if name != "stentiford" && name != "random" {
			jobs = append(jobs, newJob(t, load(t, name), photos[i%2]))
		}
	}
	for i, r := range run(t, "check", jobs) {
		t.Run(jobs[i].program.Name, func(t *testing.T) {
			attention := jobs[i].checkMaps(t, r, export.Tolerance)
			jobs[i].checkFound(t, r, attention)
			jobs[i].checkMetadata(t, r)
		})
	}
}

func TestAFourthChannelIsABand(t *testing.T) {
	python(t)
	im := sample.Scene(1).Paint().Resize(smallSize.X, smallSize.Y)
	im = ops.ImageOfChannels(smallSize, [][]uint16{im.R, im.G, im.G, im.B}, ops.Range{Hi: math.MaxUint16})
	array := filepath.Join(t.TempDir(), "photo.npy")
	header := fmt.Sprintf("{'descr': '<u2', 'fortran_order': False, 'shape': (%d, %d, 4)}\n", im.H, im.W)
	content := append([]byte("\x93NUMPY\x01\x00"), byte(len(header)), 0)
	content = append(content, header...)
	for i := range im.R {
		for _, level := range []uint16{im.R[i], im.G[i], im.B[i], im.Extra[0][i]} {
			content = append(content, byte(level), byte(level>>8))
		}
	}
	must(t, os.WriteFile(array, content, 0o666))
	p := &lang.Program{Name: "fourth", Size: 100, Bands: []string{"I_4"}}
	p.Body = lang.Call("-", lang.Sym("I_4"), lang.Sym("I_r"))
	j := newJob(t, p, stream.PhotoOf(array, im))
	j.checkMaps(t, run(t, "check", []job{j})[0], 1e-6)
}

func checkNear(t *testing.T, what string, got, want ops.Map, tolerance float64) {
	t.Helper()
	if got.Size() != want.Size() {
		t.Fatalf("%s is %v, want %v", what, got.Size(), want.Size())
	}
	worst := 0.0
	for i, v := range want.Pix {
		worst = max(worst, math.Abs(float64(got.Pix[i]-v)))
	}
	t.Logf("%s differs by %.1g", what, worst)
	if !(worst <= tolerance) {
		t.Errorf("%s differs by %g", what, worst)
	}
}

func (j job) checkMaps(t *testing.T, r result, tolerance float64) *stream.Attention {
	if r.Error != "" || len(r.Unused) > 0 {
		t.Fatalf("error %q; unused functions %v", r.Error, r.Unused)
	}
	program, err := stream.Compile(j.program)
	must(t, err)
	attention, err := program.Attend(t.Context(), j.photo)
	must(t, err)
	checkNear(t, "Python's saliency", j.written(t, "saliency"), attention.Saliency, export.Tolerance)
	want := attention.Saliency
	if j.program.IsOutliner() {
		want = j.chances(t)
		checkNear(t, "Python's chances", j.written(t, "chances"), want, tolerance)
	}
	if j.Model != "" {
		checkNear(t, "ONNX's map", j.written(t, "onnx"), want, tolerance)
	}
	if j.InOpenCV {
		checkNear(t, "OpenCV's map", j.written(t, "dnn"), want, tolerance)
	}
	return attention
}

// chances returns those of each class at the photo's size, one below another.
func (j job) chances(t *testing.T) ops.Map {
	outputs, err := plan.NewLowerer().Outputs(j.program)
	must(t, err)
	working, err := j.photo.Working(stream.InputOf(j.program))
	must(t, err)
	p := plan.Compile(outputs.Chances, []*plan.Node{plan.Photo()})
	chances, err := new(plan.Machine).Collect(t.Context(), p, []plan.Value{working})
	must(t, err)
	size := j.photo.Size
	all := ops.NewMap(size.X, size.Y*len(chances))
	for i, chance := range chances {
		copy(all.Pix[i*size.X*size.Y:], chance.Map.Resize(size.X, size.Y).Pix)
	}
	return all
}

func (j job) checkFound(t *testing.T, r result, attention *stream.Attention) {
	want, err := attention.Targets(nil)
	if err != nil {
		want = attention.Fixations(1, focus.Proto)
	}
	t.Logf("%d are found", len(want))
	if len(r.Found) != len(want) {
		t.Fatalf("Python finds %d, want %d", len(r.Found), len(want))
	}
	for i, w := range want {
		got := r.Found[i]
		off := max(math.Abs(got.X-w.X)/10, math.Abs(got.Y-w.Y)/10, math.Abs(got.Saliency-float64(w.Saliency)))
		if w.Confidence != nil {
			off = max(off, math.Abs(got.Confidence-*w.Confidence))
		}
		box := image.Rect(got.Box[0], got.Box[1], got.Box[2], got.Box[3])
		if !(off <= export.Tolerance) || box != w.Box || got.Class != w.Class {
			t.Errorf("Python finds %+v, want %+v", got, w)
		}
	}
	if !j.program.IsOutliner() {
		return
	}
	outlines, err := attention.Outlines(nil)
	must(t, err)
	classes := ops.NewMap(outlines.Size.X, outlines.Size.Y)
	objects := ops.NewMap(outlines.Size.X, outlines.Size.Y)
	for i, o := range outlines.Objects {
		for _, run := range o.Mask.Runs {
			for x := run.X0; x < run.X1; x++ {
				classes.Row(int(run.Y))[x] = float32(o.Number)
				objects.Row(int(run.Y))[x] = float32(i + 1)
			}
		}
	}
	checkNear(t, "the mask of classes", j.written(t, "classes"), classes, 0)
	checkNear(t, "the mask of objects", j.written(t, "objects"), objects, 0)
}

func (j job) checkMetadata(t *testing.T, r result) {
	p := j.program
	if r.Metadata["script"] != p.Script() {
		t.Errorf("the model's script is %q", r.Metadata["script"])
	}
	if p.Calibration != nil {
		got := lang.Calibration{Fitted: p.Calibration.Fitted}
		must(t, json.Unmarshal([]byte(r.Metadata["calibration"]), &got))
		if got != *p.Calibration {
			t.Errorf("the model's calibration is %s", r.Metadata["calibration"])
		}
	}
	if p.IsOutliner() {
		var got []lang.Class
		must(t, json.Unmarshal([]byte(r.Metadata["classes"]), &got))
		isSame := func(a, b lang.Class) bool { return a.Name == b.Name && a.Number == b.Number }
		if !slices.EqualFunc(got, p.Classes(), isSame) {
			t.Errorf("the model's classes are %s", r.Metadata["classes"])
		}
	}
}

func TestPythonKeepsTheScriptsNamesAndSentencesInOrder(t *testing.T) {
	p := load(t, "testdata/outliner.dorsal")
	rest, err := export.Python(p)
	must(t, err)
	for line := range strings.Lines(p.Script()) {
		words := strings.Fields(line)
		var want string
		switch {
		case len(words) > 1 && words[0] == ";":
			want = "#" + strings.TrimSpace(line)[1:]
		case strings.HasPrefix(line, "  (EVO_"):
			want = words[0][1:] + " = "
		default:
			continue
		}
		at := strings.Index(rest, want)
		if at < 0 {
			t.Fatalf("%q is missing or out of order", want)
		}
		rest = rest[at+len(want):]
	}
}

func TestDriftIsFoundWhereRoundingIsAmplified(t *testing.T) {
	photo := plan.ImageValue(sample.Scene(1).Paint().Resize(320, 240))
	for expression, cause := range map[string]string{
		"(G1 (texture (+ 50 (exp I_r)) 2))": "texture",
		"(G1 (texture (+ 50 I_r) 2))":       "", // exports repeat every bit of it
		"(D_x (conspicuity I_m))":           "",
	} {
		drift, err := export.MeasureDrift(t.Context(), showing(t, expression), photo)
		must(t, err)
		if drift.IsAmplified() != (cause != "") || cause != "" && drift.Cause.Head() != cause {
			t.Errorf("%s drifts by %g, because of %v", expression, drift.Size, drift.Cause)
		}
	}
}

func BenchmarkExports(b *testing.B) {
	photo := open(b, writePNG(b, sample.Scene(1).Paint()))
	im, err := imagefile.Read(photo.Name)
	must(b, err)
	for _, name := range []string{"finder", "outliner"} {
		b.Run(name, func(b *testing.B) {
			p := load(b, "testdata/"+name+".dorsal")
			r := run(b, "measure", []job{newJob(b, p, photo)})[0]
			if r.Error != "" {
				b.Fatal(r.Error)
			}
			program, err := stream.Compile(p)
			must(b, err)
			for b.Loop() {
				attention, err := program.Attend(b.Context(), photo.Holding(im))
				must(b, err)
				_, err = attention.Targets(nil)
				must(b, err)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "dorsal-ms")
			b.ReportMetric(r.Python, "python-ms")
			b.ReportMetric(r.ONNX, "onnx-ms")
		})
	}
}
