package console

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"dorsal/internal/base/text"
)

// A progressBar, with some lines beneath it, redraws itself in place.
type progressBar struct {
	start, drawn time.Time
	lines        int // on the screen
}

// progress is silent in a pipe.
func (c *Console) progress(done float64, status, detail string) {
	const (
		barWidth = 24
		maxLines = 20 // so that it fits a small window: what scrolls away cannot be erased
		interval = 80 * time.Millisecond
	)
	p := &c.bar
	if p.start.IsZero() {
		p.start = time.Now()
	}
	if c.Columns == nil || time.Since(p.drawn) < interval {
		return
	}
	filled := int(done * barWidth)
	bar := strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
	headline := fmt.Sprintf("%s %3.0f%%  %.0f s  %s", bar, 100*done, time.Since(p.start).Seconds(), status)
	lines := strings.Split(strings.TrimSpace(text.Lines(headline+"\n"+detail)), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], "  …")
	}
	screen := p.erasure()
	for _, line := range lines {
		screen += ansi.Truncate(line, c.Columns()-1, "…") + "\n"
	}
	fmt.Fprint(c.Err, screen)
	p.drawn = time.Now()
	p.lines = len(lines)
}

func (p *progressBar) erasure() string {
	if p.lines == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(p.lines) + ansi.EraseScreenBelow
}

func (p *progressBar) erase(w io.Writer) {
	if p.lines > 0 {
		fmt.Fprint(w, p.erasure())
		p.lines = 0
	}
}
