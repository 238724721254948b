package builtin

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"dorsal/internal/base/text"
)

// progress is a bar, with some lines beneath it, that redraws itself in place. In a pipe it is silent.
type progress struct {
	session      *Session
	start, drawn time.Time
	lines        int // on the screen
}

func (s *Session) newProgress() *progress { return &progress{session: s, start: time.Now()} }

func (p *progress) show(done float64, status, detail string) {
	const (
		barWidth = 24
		maxLines = 20 // so that it fits a small window: what scrolls away cannot be erased
		interval = 80 * time.Millisecond
	)
	if p.session.Columns == nil || time.Since(p.drawn) < interval {
		return
	}
	filled := int(done * barWidth)
	bar := fmt.Sprintf("%s%s %3.0f%%  %.0f s  %s", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), 100*done, time.Since(p.start).Seconds(), status)
	lines := strings.Split(strings.TrimSpace(text.Lines(bar+"\n"+detail)), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], "  …")
	}
	screen := p.erasure()
	for _, line := range lines {
		screen += ansi.Truncate(line, p.session.Columns()-1, "…") + "\n"
	}
	fmt.Fprint(p.session.Err, screen)
	p.drawn, p.lines = time.Now(), len(lines)
}

func (p *progress) erasure() string {
	if p.lines == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(p.lines) + ansi.EraseScreenBelow
}

func (p *progress) clear() {
	fmt.Fprint(p.session.Err, p.erasure())
	p.lines = 0
}
