package editor

import (
	"context"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/chzyer/readline"
)

// These keys are made by an input. From the terminal they are dropped, like all that readline has no use for.
const (
	pasteKey  = '\x1c' // stands for the next of the pastes
	deleteKey = '\x1d' // goes before the Delete key, which readline takes for Ctrl-D
	unbound   = "\x00\x0f\x11\x16\x18\x1c\x1d\x1e\x1f"
)

// pasteDelay is longer than the gaps in a paste, and shorter than those in typing.
const pasteDelay = 15 * time.Millisecond

// An input filters a terminal's bytes for readline. It keeps pasted text from being taken for keys,
// and gives one key at a time, so that what is typed ahead waits here for the next entry.
type input struct {
	from    io.Reader
	chunks  chan string // closed when the terminal's input ends
	reading bool
	pending string
	afterCR bool // so that CRLF is one Enter
	pastes  chan string

	ctx context.Context // of the present entry
	err error           // why that entry can have no more keys
}

func newInput(from io.Reader) *input {
	return &input{from: from, chunks: make(chan string, 1), pastes: make(chan string, 1)}
}

// Read gives the next key, or Ctrl-C if none can come: given an error, readline would enter a half-typed line.
func (in *input) Read(p []byte) (int, error) {
	for in.err == nil {
		if key, whole := in.next(); !whole {
			in.fill(nil)
		} else if key != "" && in.err == nil {
			return copy(p, key), nil
		}
	}
	return copy(p, string(rune(readline.CharInterrupt))), nil
}

// fill waits for more bytes, until it is late.
func (in *input) fill(late <-chan time.Time) {
	if !in.reading {
		in.reading = true
		go in.readChunk()
	}
	select {
	case chunk, open := <-in.chunks:
		in.reading = !open
		in.pending += chunk
		if !open && late == nil {
			in.err = io.EOF
		}
	case <-in.ctx.Done():
		in.err = context.Cause(in.ctx)
	case <-late:
	}
}

func (in *input) readChunk() {
	chunk := make([]byte, 4096)
	if n, _ := in.from.Read(chunk); n > 0 {
		in.chunks <- string(chunk[:n])
	} else {
		close(in.chunks)
	}
}

func (in *input) take(size int) (taken string) {
	taken = in.pending[:size]
	in.pending = in.pending[size:]
	in.afterCR = taken == "\r"
	return taken
}

// next takes a key, if the whole of one has arrived. It is empty if readline is not to see it.
func (in *input) next() (key string, whole bool) {
	if !utf8.FullRuneInString(in.pending) {
		return "", false
	}
	switch first := in.pending[0]; {
	case first == ansi.ESC:
		return in.sequence()
	case first == '\n' && in.afterCR, strings.IndexByte(unbound, first) >= 0:
		in.take(1)
		return "", true
	case first == '\t' && in.textFollows(): // pasted, by a terminal that does not say so
		return in.paste(in.take(1)), true
	case isControl(first):
		return in.take(1), true
	}
	return in.text(), true
}

func isControl(b byte) bool { return b < ' ' || b == ansi.DEL }

// text takes the characters up to the next key. Several are a paste, or readline would redraw for each.
func (in *input) text() string {
	size := 0
	for utf8.FullRuneInString(in.pending[size:]) && !isControl(in.pending[size]) {
		_, n := utf8.DecodeRuneInString(in.pending[size:])
		size += n
	}
	text := strings.ToValidUTF8(in.take(size), "\ufffd")
	if utf8.RuneCountInString(text) > 1 {
		return in.paste(text)
	}
	return text
}

// sequence takes what begins with Escape. It respells the keys that readline knows in another spelling.
func (in *input) sequence() (key string, whole bool) {
	rest := in.pending[1:]
	if strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "O") {
		rest = strings.TrimLeft(rest[1:], "0123456789;")
	}
	if rest == "" {
		return "", false
	}
	size := len(in.pending) - len(rest)
	if rest[0] < ' ' || rest[0] > ansi.DEL {
		in.take(size)
		return "", true
	}
	key = in.take(size + 1)
	switch key {
	case ansi.BracketedPasteStart:
		key = in.markedPaste()
	case "\x1b[3~":
		key = string(deleteKey) + key
	case "\x1b[1~", "\x1b[7~":
		key = "\x1b[H"
	case "\x1b[4~", "\x1b[8~":
		key = "\x1b[F"
	case "\x1b[1;5C", "\x1b[1;3C":
		key = "\x1bf"
	case "\x1b[1;5D", "\x1b[1;3D":
		key = "\x1bb"
	}
	return key, true
}

// markedPaste takes the rest of a bracketed paste. A line break at its very end acts as Enter.
func (in *input) markedPaste() string {
	text := strings.ToValidUTF8(in.until(ansi.BracketedPasteEnd), "\ufffd")
	if in.err != nil {
		return ""
	}
	text, entered := strings.CutSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(text), "\n")
	if entered {
		in.pending = "\n" + in.pending
	}
	return in.paste(text)
}

func (in *input) paste(text string) (key string) {
	in.pastes <- text
	return string(pasteKey)
}

// textFollows reports whether text comes, after any tabs, sooner than anyone could type it.
func (in *input) textFollows() bool {
	if strings.TrimLeft(in.pending, "\t") == "" {
		in.fill(time.After(pasteDelay))
	}
	rest := strings.TrimLeft(in.pending, "\t")
	return rest != "" && (!isControl(rest[0]) || rest[0] == '\r' || rest[0] == '\n')
}

// until takes the text before the next end, and skips that.
func (in *input) until(end string) string {
	var text strings.Builder
	for ; in.err == nil; in.fill(nil) {
		if before, after, found := strings.Cut(in.pending, end); found {
			in.pending = after
			return text.String() + before
		}
		text.WriteString(in.take(max(0, len(in.pending)-len(end)))) // the rest may be the beginning of the end
	}
	return ""
}
