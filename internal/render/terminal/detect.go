package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"
)

// Detect works out what out can show from the environment alone: asking the
// terminal could hang, or swallow what the user has typed. A pipe, NO_COLOR and
// TERM=dumb get plain text. DORSAL_PICTURES, set to kitty, iterm2, blocks or
// none, decides the pictures in any case; if out is then a pipe, in gives the
// window's size. Any other setting makes Show fail with a message that says so.
func Detect(in, out *os.File) Display {
	d := detect(os.Environ(), term.IsTerminal(int(out.Fd())) && enableEscapes(out))
	d.files = []*os.File{out, in}
	return d
}

func detect(env environment, isTerminal bool) Display {
	profile := colorprofile.Env(env)
	d := Display{
		colour:  isTerminal && profile >= colorprofile.ANSI && !env.has("NO_COLOR") && env.get("TERM") != "dumb",
		colours: profile,
	}
	// tmux takes any colour, and reduces it to what the terminal outside can show.
	if env.has("TMUX") || profile < colorprofile.ANSI {
		d.colours = colorprofile.TrueColor
	}
	if d.colour {
		d.protocol = env.protocol()
	}
	protocols := map[string]protocol{"": d.protocol, "none": none, "blocks": blocks, "kitty": kitty, "iterm2": iterm2}
	setting := env.get("DORSAL_PICTURES")
	if chosen, ok := protocols[strings.ToLower(strings.TrimSpace(setting))]; ok {
		d.protocol = chosen
	} else {
		d.mistake = fmt.Errorf("DORSAL_PICTURES is %q, and must be kitty, iterm2, blocks or none", setting)
	}
	return d
}

// An environment holds NAME=value settings.
type environment []string

func (env environment) get(name string) string {
	for _, setting := range env {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

func (env environment) has(name string) bool { return env.get(name) != "" }

// protocol returns the best that the terminal is known to speak.
func (env environment) protocol() protocol {
	name, program := env.get("TERM"), env.get("TERM_PROGRAM")
	switch {
	case env.nested():
		return blocks
	case name == "xterm-kitty", name == "xterm-ghostty", program == "ghostty":
		return kitty
	case program == "iTerm.app", program == "WezTerm", program == "mintty", name == "wezterm":
		return iterm2
	case program == "" && env.get("LC_TERMINAL") == "iTerm2": // ssh passes this on
		return iterm2
	}
	return blocks
}

// nested reports whether a multiplexer or an editor stands in between. These
// inherit the outer terminal's settings, but do not pass its pictures on.
func (env environment) nested() bool {
	name := env.get("TERM")
	return strings.HasPrefix(name, "tmux") || strings.HasPrefix(name, "screen") ||
		slices.ContainsFunc([]string{"TMUX", "STY", "ZELLIJ", "NVIM", "VIM_TERMINAL", "INSIDE_EMACS"}, env.has)
}
