package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience is how long a page may take over one step on a busy machine, before the test says which step that was.
const patience = 3 * time.Minute

// startBrowser runs Chromium, or the browser that DORSAL_BROWSER names. With neither, the test is skipped.
func startBrowser(t *testing.T) context.Context {
	path := os.Getenv("DORSAL_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" || testing.Short() {
		t.Skip("this needs Chromium, and is not short")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab shows the workbench, and is used with the mouse and the keyboard.
type tab struct {
	*testing.T
	ctx context.Context
}

// openTab fails the test on any exception in the page, and on anything that its content policy blocks.
func openTab(t *testing.T, browser context.Context, address string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	messages := chromedp.Console(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Source == "security") {
				t.Errorf("the page says: %s", m)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-done
	})
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 720))
	p.open(address)
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (p tab) open(address string) {
	p.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	p.await(".ready #canvas[aria-busy=false]")
}

func (p tab) until(condition string) {
	p.Helper()
	for start := time.Now(); !evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			p.Fatalf("never true: %s\nThe page reads:\n%s", condition, evaluate[string](p, "document.body.innerText"))
		}
	}
}

func query(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

func (p tab) await(selector string) {
	p.Helper()
	p.until(query(selector))
}

func (p tab) awaitText(selector, part string) {
	p.Helper()
	p.until(fmt.Sprintf("%s?.textContent.includes(%q)", query(selector), part))
}

func (p tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, query(selector)+".textContent")
}

func (p tab) click(selector string) {
	p.Helper()
	p.until(query(selector+":not(:disabled)") + "?.checkVisibility()")
	p.do(chromedp.MouseClickXY(p.middleOf(selector)))
}

func (p tab) middleOf(selector string) (x, y float64) {
	p.Helper()
	const middle = `(e => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2] })(%s)`
	at := evaluate[[2]float64](p, fmt.Sprintf(middle, query(selector)))
	return at[0], at[1]
}

func (p tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// onScreen returns where a place of the picture is shown.
func (p tab) onScreen(x, y float64) (float64, float64) {
	p.Helper()
	const place = `import("./stage.js").then(({canvas, viewport: v}) => { const r = canvas.getBoundingClientRect();
		return [r.x + v.x + %g * v.scale, r.y + v.y + %g * v.scale] })`
	at := evaluate[[2]float64](p, fmt.Sprintf(place, x, y))
	return at[0], at[1]
}

func (p tab) pointAt(x, y float64) {
	p.Helper()
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

// drag goes from one place of the picture to another.
func (p tab) drag(x0, y0, x1, y1 float64) {
	p.Helper()
	x0, y0 = p.onScreen(x0, y0)
	x1, y1 = p.onScreen(x1, y1)
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x0, y0, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseMoved, x1, y1, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, x1, y1, chromedp.ButtonLeft))
}

// colourAt returns the red, green and blue that the canvas shows at a place of the picture.
func (p tab) colourAt(x, y float64) [3]int {
	p.Helper()
	p.await("#canvas[aria-busy=false]")
	x, y = p.onScreen(x, y)
	const read = `(c => { const r = c.getBoundingClientRect();
		return [...c.getContext("2d").getImageData(%g - r.x, %g - r.y, 1, 1).data].slice(0, 3) })(%s)`
	return evaluate[[3]int](p, fmt.Sprintf(read, x, y, query("#canvas")))
}
