package text_test

import (
	"os/exec"
	"testing"

	"dorsal/internal/base/text"
)

func TestAShellReadsAWordBackAsItWas(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"", "a.png", "é 1", "*.png", "$HOME", "`echo a`", `it's "b"`, `a\b`, "a;b", "~", "#"} {
		got, err := exec.Command(shell, "-c", "printf '<%s>' "+text.ShellWord(word)).Output()
		if err != nil || string(got) != "<"+word+">" {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	}
}
