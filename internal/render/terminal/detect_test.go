package terminal

import (
	"io"
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	tests := []struct {
		env      string
		pipe     bool
		protocol protocol
		colour   bool
	}{
		{"TERM=xterm-256color", false, blocks, true},
		{"TERM=xterm-kitty", false, kitty, true},
		{"TERM=xterm-ghostty", false, kitty, true},
		{"TERM=xterm-256color TERM_PROGRAM=iTerm.app", false, iterm2, true},
		{"TERM=xterm-256color LC_TERMINAL=iTerm2", false, iterm2, true},
		{"TERM=xterm-256color LC_TERMINAL=iTerm2 TERM_PROGRAM=vscode", false, blocks, true},
		{"TERM=tmux-256color LC_TERMINAL=iTerm2", false, blocks, true},
		{"TERM=xterm-kitty TMUX=session", false, blocks, true},
		{"TERM=xterm-kitty", true, none, false},
		{"TERM=xterm-kitty NO_COLOR=please", false, none, false},
		{"TERM=xterm-kitty NO_COLOR=", false, kitty, true},
		{"TERM=dumb COLORTERM=truecolor", false, none, false},
		{"TERM=xterm-kitty DORSAL_PICTURES=none", false, none, true},
		{"TERM=xterm DORSAL_PICTURES=iTerm2", false, iterm2, true},
		{"TERM=dumb DORSAL_PICTURES=blocks", true, blocks, false},
	}
	for _, test := range tests {
		d := detect(strings.Fields(test.env), !test.pipe)
		if d.protocol != test.protocol || d.Colour() != test.colour {
			t.Errorf("%s, pipe %v: protocol %d, colour %v", test.env, test.pipe, d.protocol, d.Colour())
		}
	}
}

func TestAMistakenSettingIsNamed(t *testing.T) {
	err := detect(environment{"TERM=xterm", "DORSAL_PICTURES=sixel"}, true).Show(io.Discard, noise(1, 1))
	if err == nil || !strings.Contains(err.Error(), `DORSAL_PICTURES is "sixel"`) {
		t.Errorf("got %v", err)
	}
}
