package editor

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// brackets is the least language: it counts brackets, and completes a few words.
type brackets struct{}

func (brackets) Clean(entry string) string { return strings.TrimPrefix(entry, "> ") }
func (brackets) Finished(entry string) bool {
	return strings.Count(entry, "(") <= strings.Count(entry, ")")
}
func (brackets) Join(entry string) string { return strings.ReplaceAll(entry, "\n  ", " ") }
func (brackets) Indent(string) int        { return 2 }
func (brackets) Paint(string, int) []Span { return nil }
func (brackets) Hint(string, int) string  { return "" }
func (brackets) Complete(entry string, cursor int) (start int, choices []string) {
	start = strings.LastIndexAny(entry[:cursor], " (") + 1
	for _, word := range []string{"blur", "café", "cafè", "dilate-by-a-long-way", "dim", "evil\x1b"} {
		if strings.HasPrefix(word, strings.ToLower(entry[start:cursor])) {
			choices = append(choices, word)
		}
	}
	return start, choices
}

// bursts gives each string in a read of its own. After a lone Tab it pauses, as a typist would.
type bursts []string

func (b *bursts) Read(p []byte) (int, error) {
	if len(*b) == 0 {
		return 0, io.EOF
	}
	burst := (*b)[0]
	*b = (*b)[1:]
	switch burst {
	case "\t":
		*b = slices.Insert(*b, 0, pause)
	case pause:
		time.Sleep(2 * pasteDelay)
		burst = "\x00" // it is dropped, but tells a late input that no text follows
	}
	return copy(p, burst), nil
}

const (
	pause                   = ""
	upKey, downKey, leftKey = "\x1b[A", "\x1b[B", "\x1b[D"
	begin, end              = ansi.BracketedPasteStart, ansi.BracketedPasteEnd
)

func newEditor(keys io.Reader, screen io.Writer, history ...string) *Editor {
	e := &Editor{Options: Options{Language: brackets{}, History: &History{entries: history}}, out: screen}
	e.start(keys, func() (int, int) { return 20, 10 })
	return e
}

// typeKeys returns what some keys enter, and all that is drawn.
func typeKeys(t *testing.T, keys bursts, history ...string) (entered []string, drawn string) {
	var screen strings.Builder
	e := newEditor(&keys, &screen, history...)
	for {
		switch entry, err := e.Read(t.Context(), ""); err {
		case nil:
			entered = append(entered, entry)
			add(t, e.History, entry)
		case io.EOF:
			return entered, screen.String()
		}
	}
}

func TestKeys(t *testing.T) {
	history := []string{"(blur a)", "(def x ; one\n1\n  2)", "(Blur b)"}
	for _, c := range []struct {
		name string
		keys bursts
		want []string
	}{
		{"indents an open entry", bursts{"(a", "\r", "b)", "\r"}, []string{"(a\n  b)"}},
		{"abandons", bursts{"(a", "\r", "\x03", "b", "\r"}, []string{"b"}},
		{"ends only when empty", bursts{"ab", leftKey, "\x04", "\r", "(", "\r", "\x15\x04)\r", "\x04", "c\r"},
			[]string{"a", "(\n)"}},
		{"does not end for Delete", bursts{"\x1b[3~", "ab\x01\x1b[3~\r"}, []string{"b"}},
		{"enters nothing when the input ends", bursts{"a"}, nil},
		{"cuts only the first word", bursts{"one two", "\x1b[1;5D", "\x17", "\x1b[4~", " \x19\r"}, []string{"two one"}},
		{"transposes", bursts{"a\x14b\x14\r"}, []string{"ba"}},
		{"ignores unknown keys", bursts{"a\x00\x1c", "\x1b[15~", "\x1bOP", "b\r"}, []string{"ab"}},
		{"waits for the rest of a key", bursts{"a\xc3", "\xa9", "\x1b", "[", "D", "b\r"}, []string{"abé"}},

		{"recalls an entry whole", bursts{upKey, upKey, "\r"}, []string{"(def x ; one\n1 2)"}},
		{"remembers lines as one item", bursts{"(a", "\r", "b)\r", upKey, upKey, downKey, "\r"},
			[]string{"(a\n  b)", "(a b)"}},
		{"remembers what began as a recall", bursts{upKey, "\x7f\r", "c)\r", upKey, "\r"},
			[]string{"(Blur b\n  c)", "(Blur b c)"}},
		{"searches", bursts{"\x12", "blur", "\r"}, history[2:]},
		{"searches on", bursts{"\x12", "blur", "\x12", "\r"}, history[:1]},
		{"keeps a match to edit", bursts{"\x12", "r a", "\t", "e\r"}, []string{"(bluer a)"}},
		{"gives a search up", bursts{"x", "\x12", "blur", "\x12\x07", "\x12", "blur", "\x12\x03", "\r"}, []string{"x"}},

		{"completes", bursts{"(a", "\r", "b", "\t", ")\r"}, []string{"(a\n  blur)"}},
		{"completes what is common", bursts{"c", "\t", "\r"}, []string{"caf"}},
		{"mends letter case", bursts{"(BL)", leftKey, "\t", "\r"}, []string{"(blur)"}},
		{"chooses from the menu", bursts{"caf", "\t", "\t", "\t", "\r", "\r"}, []string{"cafè"}},
		{"cuts in the menu", bursts{"caf", "\t", "\t", "\x0b", "\r"}, []string{"caf"}},
		{"offers no control character", bursts{"e", "\t", "\r"}, []string{"e"}},

		{"holds a paste", bursts{begin + "a\r\n(b\t\x00c)" + end, "d\r"}, []string{"a\n(b\tc)d"}},
		{"runs one that ends a line", bursts{begin + "> (a\rb)\r" + end}, []string{"(a\nb)"}},
		{"pastes at the cursor", bursts{"(a)", leftKey, begin + " b\nc" + end, "d\r"}, []string{"(a b\ncd)"}},
		{"finds a split end", bursts{begin + "a" + end[:3], end[3:], "\r"}, []string{"a"}},
		{"obeys no key in a paste", bursts{begin + "a\x03" + upKey + end, "\r"}, []string{"a\x03" + upKey}},
		{"takes an unmarked paste", bursts{"> (b\t1\r\n\t2)\r", "\nc\r\n"}, []string{"(b\t1\n\t2)", "c"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got, _ := typeKeys(t, c.keys, history...); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDrawing(t *testing.T) {
	for want, keys := range map[string]bursts{
		"xyz\b\x1b[A":       {"wraps-after-the-xyz\x01"},
		"> a↵b":             {upKey},
		"> (a\n  b\n":       {begin + "> (a\nb\nc" + end},
		`> a\x03`:           {begin + "a\x03" + end},
		"> 漢字\b\b\b\b":      {"漢字\x01"},
		"\x1b[7mcafé":       {"caf", "\t", "\t"},
		"long-way\n  dim\n": {"di", "\t"},
	} {
		if _, drawn := typeKeys(t, keys, "a\nb"); !strings.Contains(drawn, want) {
			t.Errorf("%q does not draw %q, but %q", keys, want, drawn)
		}
	}
}

func TestReadEndsWithItsContext(t *testing.T) {
	keys, typist := io.Pipe()
	defer typist.Close()
	e := newEditor(keys, io.Discard)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		io.WriteString(typist, "a\x12")
		cancel()
	}()
	if _, err := e.Read(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestAnyKeysLeaveTheEditorWorking(t *testing.T) {
	keys := strings.Split("(|)| |c|di|C|漢|\u0301|\xff|\r|\t\x00|\t\t\x00|\x1b|\x1b[3~|\x7f|"+
		"\x01|\x02|\x03|\x05|\x06|\x07|\x0b|\x0c|\x0e|\x10|\x12|\x13|\x14|\x15|\x17|\x19|\x1bd|"+
		begin+"\a\n\t"+end, "|")
	rapid.Check(t, func(r *rapid.T) {
		typed := rapid.SliceOfN(rapid.SampledFrom(keys), 20, 200).Draw(r, "keys")
		history := rapid.SampledFrom([][]string{nil, {"(c\nd)", "é"}}).Draw(r, "history")
		got, _ := typeKeys(t, append(typed, "\x03\x03\x03ok\r"), history...)
		if len(got) == 0 || got[len(got)-1] != "ok" {
			r.Fatalf("the entries are %q", got)
		}
	})
}
