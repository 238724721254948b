package workbench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/sample"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func writeFile(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(content), 0o666))
}

func readFile(path string) string { return string(must(os.ReadFile(path))) }

// smears makes a new folder the current one, with so many generated photos in it: 0.png, 1.png and so on.
func smears(t testing.TB, n int) {
	folder := filepath.Join(t.TempDir(), "photos")
	check(os.Mkdir(folder, 0o777))
	t.Chdir(folder)
	for i := range n {
		check(imagefile.Write(fmt.Sprint(i, ".png"), sample.Smear(uint64(i)).Paint()))
	}
}

// A client makes the page's requests of a workbench on the current folder.
type client struct {
	testing.TB
	*Workbench
	server *Server
	close  func()
}

func serve(t testing.TB) *client {
	ctx, cancel := context.WithCancel(t.Context())
	w := must(Open(ctx, Config{Folder: ".", Resources: stream.Resources{Memory: memory.Default()}}))
	c := &client{TB: t, Workbench: w, server: must(Listen(w, 0))}
	served := make(chan struct{})
	go func() {
		defer close(served)
		check(c.server.Serve(ctx))
	}()
	c.close = func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		<-served
		w.Close()
	}
	t.Cleanup(c.close)
	return c
}

// try posts a body as JSON, or gets the path if that is nil.
func (c *client) try(path string, body any) (status int, response string) {
	r := must(http.NewRequest(http.MethodGet, c.server.Address()+path, nil))
	if body != nil {
		r = must(http.NewRequest(http.MethodPost, r.URL.String(), bytes.NewReader(must(json.Marshal(body)))))
	}
	return send(r)
}

func send(r *http.Request) (status int, response string) {
	answer := must(http.DefaultTransport.RoundTrip(r))
	defer answer.Body.Close()
	return answer.StatusCode, string(must(io.ReadAll(answer.Body)))
}

func (c *client) do(path string, body any) string {
	c.Helper()
	status, response := c.try(path, body)
	if status != http.StatusOK {
		c.Fatalf("%s: %d %s", path, status, response)
	}
	return response
}

func (c *client) refuses(path string, body any, reason string) {
	c.Helper()
	if status, response := c.try(path, body); status/100 != 4 || !strings.Contains(response, reason) {
		c.Errorf("%s %v: got %d %s, want a refusal with %q", path, body, status, response, reason)
	}
}

func ask[T any](c *client, path string, body any) (result T) {
	c.Helper()
	check(json.Unmarshal([]byte(c.do(path, body)), &result))
	return result
}

// await returns the first state of which something holds.
func (c *client) await(holds func(stateView) bool) stateView {
	for seen := 0; ; {
		state := ask[stateView](c, fmt.Sprint("state?seen=", seen), nil)
		if holds(state) {
			return state
		}
		if state.Learning.Phase == failed {
			c.Fatal(state.Learning.Problem)
		}
		seen = state.Version
	}
}

func (c *client) awaitPhase(phase string) stateView {
	return c.await(func(s stateView) bool { return s.Learning.Phase == phase })
}

// awaitScore waits until learning is at rest, and its formula is scored.
func (c *client) awaitScore() learningView {
	return c.await(func(s stateView) bool {
		l := s.Learning
		return (l.Phase == finished || l.Phase == paused) && l.Score.Formula == l.Formula.ID
	}).Learning
}

func labelsPath(photo int) string { return fmt.Sprintf("photos/%d/labels", photo) }

func box(class string, x0, y0, x1, y1 float64) edit {
	return edit{Tool: "box", Class: class, Points: [][2]float64{{x0, y0}, {x1, y1}}}
}

// strokes returns one across each of the first few targets, and as many long ones on the background.
func strokes(targets ops.Mask, n int) (edits []edit) {
	const radius = 4
	clear := targets.Map().Dilated(radius + 2).Above(0.5).Complement()
	for i, cell := range targets.Parts()[:n] {
		x, y := cell.Centroid()
		edits = append(edits, edit{Tool: "brush", Class: "object", Radius: radius, Points: [][2]float64{
			{x - 12, y}, {x + 12, y},
		}})
		var longest ops.Run
		for _, r := range clear.Runs {
			if int(r.Y) == (2*i+1)*targets.H/(2*n) && r.X1-r.X0 > longest.X1-longest.X0 {
				longest = r
			}
		}
		edits = append(edits, edit{Tool: "brush", Radius: radius, Points: [][2]float64{
			{float64(longest.X0), float64(longest.Y)}, {float64(longest.X1), float64(longest.Y)},
		}})
	}
	return edits
}

// whole is the query for all of a picture, at its own size.
func whole(size image.Point) string {
	return fmt.Sprintf("?x0=0&y0=0&x1=%d&y1=%d&width=%[1]d&height=%[2]d&edge=1&channel=0", size.X, size.Y)
}

var smearSize = image.Pt(640, 480)

func (c *client) picture(path string) image.Image {
	c.Helper()
	return must(png.Decode(strings.NewReader(c.do(path, nil))))
}

// covered returns the pixels of a layer that are not transparent.
func covered(layer image.Image) ops.Mask {
	p := layer.(*image.Paletted)
	return ops.Above(p.Rect.Size(), p.Pix, 0)
}

func dice(a, b ops.Mask) float64 {
	return 2 * float64(a.Intersect(b).Area()) / float64(a.Area()+b.Area())
}

// violet is an outliner of the white cells, with a second term that does not matter.
const violet = `(ads violet :sets extended :size own
  (EVO_blue (smooth (- I_b I_r) 1))
  (EFI_object :class "object" :least-area 300 :holes fill
    (chance (+ -5 (* 10 (ramp EVO_blue -0.02 0.06)) (* 0.5 (ramp I_g 0 1))))))`

// useScript returns the id of a script's formula.
func (c *client) useScript(script string) int {
	c.Helper()
	result := ask[scriptResult](c, "formulas", map[string]string{"script": script})
	if result.Fault != nil {
		c.Fatal(result.Fault)
	}
	return result.Formula
}

func (c *client) outlined(formula, photo int) ops.Mask {
	c.Helper()
	return covered(c.picture(fmt.Sprintf("formulas/%d/photos/%d/outlines%s", formula, photo, whole(smearSize))))
}
