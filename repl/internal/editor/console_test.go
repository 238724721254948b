package editor

import (
	"io"
	"testing"
)

func TestAWindowsConsoleSendsWhatATerminalWould(t *testing.T) {
	const leftAlt, leftCtrl, altGr, numLock = 0x2, 0x8, 0x1 | 0x8, 0x20
	for _, test := range []struct {
		name   string
		events []keyEvent
		want   string
	}{
		{"Home", []keyEvent{{down: 1, virtualKey: 0x24, modifiers: numLock}, {virtualKey: 0x24}}, "\x1b[H"},
		{"End", []keyEvent{{down: 1, virtualKey: 0x23}}, "\x1b[F"},
		{"Delete, held", []keyEvent{{down: 1, virtualKey: 0x2e, repeats: 2}}, "\x1b[3~\x1b[3~"},
		{"Ctrl-Left", []keyEvent{{down: 1, virtualKey: 0x25, modifiers: leftCtrl}}, "\x1b[1;5D"},
		{"Ctrl-A", []keyEvent{{down: 1, char: 1, modifiers: leftCtrl}}, "\x01"},
		{"Alt-B", []keyEvent{{down: 1, virtualKey: altKey}, {down: 1, char: 'b', modifiers: leftAlt}}, "\x1bb"},
		{"AltGr", []keyEvent{{down: 1, char: '|', modifiers: altGr}, {char: '|', modifiers: altGr}}, "|"},
		{"Alt and a number", []keyEvent{{virtualKey: altKey, char: '×'}}, "×"},
		{"a surrogate pair", []keyEvent{{down: 1, char: 0xd83c}, {char: 0xd83c}, {down: 1, char: 0xdf4e}}, "🍎"},
	} {
		events := test.events
		got, err := io.ReadAll(&console{next: func() (keyEvent, error) {
			if len(events) == 0 {
				return keyEvent{}, io.EOF
			}
			event := events[0]
			events = events[1:]
			return event, nil
		}})
		if err != nil || string(got) != test.want {
			t.Errorf("%s gave %q (%v), want %q", test.name, got, err, test.want)
		}
	}
}
