package editor

import (
	"context"
	"io"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A key is a key press by its name, or some text.
type key struct{ name, text string }

// The names of what is not a key press.
const (
	typed  = "typed"
	pasted = "pasted"
	resize = "resize"
)

const (
	// escapeDelay is how long the rest of a sequence may lag behind its Escape.
	escapeDelay = 100 * time.Millisecond
	// pasteDelay is longer than the gaps in a paste, and shorter than those in typing.
	pasteDelay = 15 * time.Millisecond
)

// An input turns a terminal's bytes into keys. It reads only when it is asked for one.
type input struct {
	from    io.Reader
	chunks  chan string // closed when the input ends
	reading bool
	pending string
	afterCR bool // so that CRLF is one Enter
}

func newInput(from io.Reader) *input { return &input{from: from, chunks: make(chan string, 1)} }

// more begins a read if none is under way. What the channel gives must be passed to took.
func (in *input) more() <-chan string {
	if !in.reading {
		in.reading = true
		go func() {
			chunk := make([]byte, 4096)
			if n, _ := in.from.Read(chunk); n > 0 {
				in.chunks <- string(chunk[:n])
			} else {
				close(in.chunks)
			}
		}()
	}
	return in.chunks
}

func (in *input) took(chunk string) error {
	if chunk == "" {
		return io.EOF
	}
	in.reading, in.pending = false, in.pending+chunk
	return nil
}

// waiting reports whether more keys have arrived already.
func (in *input) waiting() bool { return in.pending != "" }

// textFollows reports whether text comes, after any tabs, sooner than anyone could type it.
func (in *input) textFollows() bool {
	if strings.TrimLeft(in.pending, "\t") == "" {
		select {
		case chunk := <-in.more():
			_ = in.took(chunk) // the next read meets the end again
		case <-time.After(pasteDelay):
		}
	}
	rest := strings.TrimLeft(in.pending, "\t")
	return rest != "" && (rest[0] >= ' ' && rest[0] != ansi.DEL || rest[0] == '\r' || rest[0] == '\n')
}

func (in *input) next(ctx context.Context, resized <-chan os.Signal) (key, error) {
	for {
		if rest, ok := strings.CutPrefix(in.pending, ansi.BracketedPasteStart); ok {
			in.pending = rest
			text, err := in.until(ctx, ansi.BracketedPasteEnd)
			return key{pasted, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\ufffd"))}, err
		}
		if k, size := decode(in.pending); size > 0 {
			if in.afterCR && in.pending[0] == '\n' {
				k = key{}
			}
			in.afterCR, in.pending = in.pending[0] == '\r', in.pending[size:]
			return k, nil
		}
		var late <-chan time.Time
		if strings.HasPrefix(in.pending, "\x1b") {
			late = time.After(escapeDelay)
		}
		select {
		case chunk := <-in.more():
			if err := in.took(chunk); err != nil {
				return key{}, err
			}
		case <-late:
			in.pending = ""
			return key{name: "escape"}, nil
		case <-resized:
			return key{name: resize}, nil
		case <-ctx.Done():
			return key{}, context.Cause(ctx)
		}
	}
}

// line returns the next line of a terminal that does its own editing.
func (in *input) line(ctx context.Context) (string, error) {
	line, err := in.until(ctx, "\n")
	return strings.TrimSuffix(line, "\r"), err
}

// until returns the text before the next end, and skips that.
func (in *input) until(ctx context.Context, end string) (string, error) {
	var text strings.Builder
	for {
		if before, after, found := strings.Cut(in.pending, end); found {
			in.pending = after
			return text.String() + before, nil
		}
		safe := max(0, len(in.pending)-len(end)) // the rest may be the beginning of the end
		text.WriteString(in.pending[:safe])
		in.pending = in.pending[safe:]
		select {
		case chunk := <-in.more():
			if err := in.took(chunk); err != nil {
				return "", err
			}
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

// decode returns the first key of s and its size, which is 0 if it has not all arrived.
func decode(s string) (k key, size int) {
	if strings.HasPrefix(s, "\x1b") {
		size = sequenceSize(s)
		return key{name: sequenceName(s[:size])}, size
	}
	for utf8.FullRuneInString(s[size:]) {
		r, n := utf8.DecodeRuneInString(s[size:])
		switch {
		case !unicode.IsControl(r):
			size += n
		case size == 0:
			return key{name: sequenceName(s[:n])}, n
		default:
			return typedText(s[:size]), size
		}
	}
	return typedText(s[:size]), size
}

func typedText(s string) key { return key{typed, strings.ToValidUTF8(s, "\ufffd")} }

// sequenceSize measures what begins with Escape. Terminals send Alt and a key as Escape and that key.
func sequenceSize(s string) int {
	switch {
	case len(s) == 1 || s == "\x1bO":
		return 0
	case s[1] == 'O':
		return 3
	case s[1] == ansi.ESC:
		return 1
	case s[1] != '[':
		_, n := utf8.DecodeRuneInString(s[1:])
		return 1 + n
	}
	if _, _, n, state := ansi.DecodeSequence(s, ansi.NormalState, nil); state == ansi.NormalState {
		return n
	}
	return 0
}

func sequenceName(s string) string {
	switch s {
	case "\r", "\n", "\x1bOM":
		return "enter"
	case "\x1b\r", "\x1b\n":
		return "alt-enter"
	case "\t":
		return "tab"
	case "\x1b[Z":
		return "shift-tab"
	case "\x1b[A", "\x1bOA", "\x10":
		return "up"
	case "\x1b[B", "\x1bOB", "\x0e":
		return "down"
	case "\x1b[C", "\x1bOC", "\x06":
		return "right"
	case "\x1b[D", "\x1bOD", "\x02":
		return "left"
	case "\x1b[1;5C", "\x1b[1;3C", "\x1bf":
		return "word-right"
	case "\x1b[1;5D", "\x1b[1;3D", "\x1bb":
		return "word-left"
	case "\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\x01":
		return "home"
	case "\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~", "\x05":
		return "end"
	case "\x7f", "\b":
		return "backspace"
	case "\x1b[3~":
		return "delete"
	case "\x1b\x7f", "\x1b\b":
		return "ctrl-w"
	case "\x1bd":
		return "alt-d"
	}
	if len(s) == 1 {
		return "ctrl-" + strings.ToLower(string(s[0]+'@'))
	}
	return ""
}
