package text_test

import (
	"strings"
	"testing"

	"dorsal/internal/base/text"
)

func TestJSONSendsNoEscapeToATerminal(t *testing.T) {
	var out strings.Builder
	err := text.WriteJSON(&out, "é<\x1b\x7f\u009b\u202e")
	const want = `"é<\u001b\u007f\u009b\u202e"` + "\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}
