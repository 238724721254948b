package editor

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// brackets is the least language: it counts brackets, and completes three words.
type brackets struct{}

func (brackets) Clean(entry string) string { return strings.TrimPrefix(entry, "> ") }
func (brackets) Finished(entry string) bool {
	return strings.Count(entry, "(") <= strings.Count(entry, ")")
}
func (brackets) Indent(string) int        { return 2 }
func (brackets) Paint(string, int) []Span { return nil }
func (brackets) Hint(string, int) string  { return "" }
func (brackets) Complete(entry string, cursor int) (start int, choices []Choice) {
	start = strings.LastIndexAny(entry[:cursor], " (") + 1
	for _, word := range []string{"blur", "café", "cafè"} {
		if strings.HasPrefix(word, entry[start:cursor]) {
			choices = append(choices, Choice{word, word})
		}
	}
	return start, choices
}

// bursts gives each string in a read of its own, after a typist's pause unless it begins with +.
type bursts []string

func (b *bursts) Read(p []byte) (int, error) {
	if len(*b) == 0 {
		return 0, io.EOF
	}
	burst, atOnce := strings.CutPrefix((*b)[0], "+")
	if !atOnce {
		time.Sleep(50 * time.Millisecond)
	}
	n := copy(p, burst)
	*b = (*b)[1:]
	return n, nil
}

// typeKeys returns an editor after some keys, and what they entered. No real time passes.
func typeKeys(t *testing.T, keys bursts, history ...string) (e *Editor, entered []string) {
	synctest.Test(t, func(t *testing.T) {
		e = &Editor{Language: brackets{}, History: &History{entries: history}, input: newInput(&keys), screen: screen{out: io.Discard}}
		entered = entries(t, e)
	})
	return e, entered
}

func entries(t *testing.T, e *Editor) (all []string) {
	for {
		k, err := e.input.next(t.Context(), nil)
		if err != nil {
			return all
		}
		if done, err := e.press(k); err == io.EOF {
			return all
		} else if done {
			all, e.session = append(all, e.text), session{}
		} else if err != nil {
			e.session = session{}
		}
	}
}

const (
	upKey, downKey, leftKey = "\x1b[A", "\x1b[B", "\x1b[D"
	begin, end              = ansi.BracketedPasteStart, ansi.BracketedPasteEnd
)

func TestKeys(t *testing.T) {
	history := []string{"(blur a)", "(def x\n  1)", "(Blur b)"}
	for _, c := range []struct {
		name string
		keys bursts
		want []string
	}{
		{"indents an open entry", bursts{"(a", "\r", "b)", "\r"}, []string{"(a\n  b)"}},
		{"breaks a whole one on request", bursts{"(a b)", leftKey, leftKey, leftKey, "\x1b\r", "\r"}, []string{"(a\n  b)"}},
		{"edits an earlier line", bursts{"(a", "\r", "b", upKey, "x", downKey, ")", "\r"}, []string{"(ax\n  b)"}},
		{"joins lines", bursts{"(a", "\r", "\x15", "\x15", ")", "\r"}, []string{"(a)"}},
		{"deletes whole characters", bursts{"ae\u0301漢", "\x7f", "\x7f", "\r"}, []string{"a"}},
		{"cuts and puts back", bursts{"one two", "\x17", "\x01", "\x19", " ", "\r"}, []string{"two one"}},
		{"moves by words", bursts{"(a bb cc)", "\x1bb", "\x1b[1;5D", "\x1bd", "x", "\x1bf", "\x0b", ")", "\r"}, []string{"(a x cc)"}},
		{"undoes", bursts{"a", " ", "b", "c", "\x15", "\x1f", "\x1f", "\r"}, []string{"a"}},
		{"abandons", bursts{"(a", "\r", "\x03", "b", "\r"}, []string{"b"}},
		{"ends only when empty", bursts{"ab", leftKey, "\x04", "\r", "\x04", "c\r"}, []string{"a"}},
		{"ignores unknown keys", bursts{"a\x00", "\x1b[15~", "\x1bOP", "b\r"}, []string{"ab"}},
		{"waits for the rest of a key", bursts{"a\xc3", "\xa9", "\x1b", "[", "D", "b\r"}, []string{"abé"}},

		{"recalls an entry whole", bursts{upKey, upKey, "\r"}, history[1:2]},
		{"passes over its lines", bursts{upKey, upKey, upKey, "\r"}, history[:1]},
		{"edits what it recalled", bursts{upKey, upKey, "\x05", upKey, "\x05", "y", "\r"}, []string{"(def xy\n  1)"}},
		{"recalls by prefix", bursts{"(b", upKey, upKey, "\r"}, history[:1]},
		{"returns to the draft", bursts{"(b", upKey, downKey, ")\r"}, []string{"(b)"}},
		{"searches", bursts{"\x12", "blur", "\r"}, history[2:]},
		{"searches on", bursts{"\x12", "blur", "\x12", "\r"}, history[:1]},
		{"minds capitals", bursts{"\x12", "Blur", "\x12", "\t", "\r"}, history[2:]},
		{"gives a search up", bursts{"x", "\x12", "def", "\x07", "\r"}, []string{"x"}},
		{"runs nothing when it fails", bursts{"\x12", "d", "z", "\r"}, nil},

		{"completes", bursts{"(b", "\t", ")\r"}, []string{"(blur)"}},
		{"completes what is common", bursts{"c", "\t", "\r"}, []string{"caf"}},
		{"cycles", bursts{"c", "\t", "\t", "\t", "\r", "c", "\t", "\x1b[Z", "\r"}, []string{"cafè", "cafè"}},
		{"indents with Tab", bursts{"(a", "\r", "     ", "\t", ")\r"}, []string{"(a\n  )"}},

		{"holds a paste", bursts{begin + "a\r\n(b\tc)" + end, "d\r"}, []string{"a\n(b\tc)d"}},
		{"runs one that ends a line", bursts{begin + "> (a\rb)\r" + end}, []string{"(a\nb)"}},
		{"finds a split end", bursts{begin + "a" + end[:3], end[3:], "\r"}, []string{"a"}},
		{"obeys no key in a paste", bursts{begin + "a\x03" + upKey + end, "\r"}, []string{"a\x03" + upKey}},
		{"keeps a tab that ends a read", bursts{"b\t", "+1\r"}, []string{"b\t1"}},
		{"takes an unmarked paste", bursts{"> (b\t1\r\n\t2)\r", "\nc\r\n"}, []string{"(b\t1\n\t2)", "c"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, got := typeKeys(t, c.keys, history...); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnyKeysLeaveAPageThatFits(t *testing.T) {
	keys := strings.Split("(|)| |c|漢|\u0301|\xff|\r|\t|\x1b\r|\x1b[Z|\x7f|\x01|\x02|\x05|\x06|\x0b|\x0e|\x10|\x12|\x13|\x15|\x17|\x19|\x1f|\x1bd|"+begin+"\a\n\t"+end, "|")
	rapid.Check(t, func(r *rapid.T) {
		e, _ := typeKeys(t, rapid.SliceOf(rapid.SampledFrom(keys)).Draw(r, "keys"), "(c\n  d)", "é")
		p := e.page(e.cursor, 12).within(3)
		if p.row >= len(p.rows) || len(p.rows) > 3 || p.column > 12 {
			r.Fatalf("the cursor is outside %+v", p)
		}
		for _, row := range p.rows {
			if ansi.StringWidthWc(row) > 12 || strings.ContainsAny(row, "\a\t\n\x1b") {
				r.Fatalf("%q cannot be shown", row)
			}
		}
	})
}

func TestLayOut(t *testing.T) {
	got := layOut(prompt, "(ab 漢字\n\tc)", []Span{{1, 3, "1"}}, len("(ab 漢"), 9)
	want := []string{"> (\x1b[1mab\x1b[m 漢", "  字", "      c)"}
	if !slices.Equal(got.rows, want) || got.row != 1 || got.column != 2 {
		t.Errorf("got %q with the cursor at %d, %d", got.rows, got.row, got.column)
	}
}

func TestMenuShowsTheChosenPart(t *testing.T) {
	m := menu{chosen: 4}
	for label := range strings.SplitSeq("abcdefg", "") {
		m.choices = append(m.choices, Choice{Label: label})
	}
	got, want := m.lines(7, 3, strings.ToUpper), []string{"  E  f", "  g", "  and 4 more"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
