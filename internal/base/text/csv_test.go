package text_test

import (
	"strings"
	"testing"

	"dorsal/internal/base/text"
)

func TestCSVCellsStayText(t *testing.T) {
	var out strings.Builder
	err := text.WriteCSV(&out, [][]string{
		{"=1+1", " @x", "-2+3", "-0.5", "+1e-3", "a\x1b[31m", "\t=a", text.PathCell("=cmd().png")},
	})
	const want = `'=1+1,' @x,'-2+3,-0.5,+1e-3,a\x1b[31m,\t=a,./=cmd().png` + "\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}
