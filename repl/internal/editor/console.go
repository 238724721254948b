package editor

import (
	"strings"
	"unicode/utf16"
)

// A keyEvent is Windows' KEY_EVENT_RECORD.
type keyEvent struct {
	down       int32
	repeats    uint16
	virtualKey uint16
	_          uint16 // the scan code
	char       uint16 // in UTF-16; 0 for a key that types nothing
	modifiers  uint32
}

// The bits of a key event's modifiers, for the right key and the left, and the virtual key of Alt.
const (
	altHeld  = 0x1 | 0x2
	ctrlHeld = 0x4 | 0x8
	altKey   = 0x12
)

// sequences are what a terminal sends for the keys that type nothing, by their virtual keys.
var sequences = map[uint16]struct{ plain, modified string }{
	0x23: {"\x1b[F", "\x1b[F"},    // End
	0x24: {"\x1b[H", "\x1b[H"},    // Home
	0x25: {"\x1b[D", "\x1b[1;5D"}, // Left
	0x26: {"\x1b[A", "\x1b[A"},    // Up
	0x27: {"\x1b[C", "\x1b[1;5C"}, // Right
	0x28: {"\x1b[B", "\x1b[B"},    // Down
	0x2e: {"\x1b[3~", "\x1b[3~"},  // Delete
}

// A console turns the key events of a Windows console into the bytes that a terminal would send.
// readline's own translation drops Home, End and Delete, and takes AltGr for Alt.
type console struct {
	next    func() (keyEvent, error)
	pending string
	high    rune // the first half of a surrogate pair
}

func (c *console) Read(p []byte) (int, error) {
	for c.pending == "" {
		event, err := c.next()
		if err != nil {
			return 0, err
		}
		c.pending = strings.Repeat(c.translate(event), max(1, int(event.repeats)))
	}
	n := copy(p, c.pending)
	c.pending = c.pending[n:]
	return n, nil
}

func (c *console) translate(e keyEvent) string {
	const firstHigh, firstLow = 0xd800, 0xdc00
	char := rune(e.char)
	switch {
	case e.down == 0 && e.virtualKey != altKey: // a character given by its number comes as Alt is let go
		return ""
	case char == 0 && e.modifiers&(altHeld|ctrlHeld) != 0:
		return sequences[e.virtualKey].modified
	case char == 0:
		return sequences[e.virtualKey].plain
	case char >= firstHigh && char < firstLow:
		c.high = char
		return ""
	case utf16.IsSurrogate(char):
		return string(utf16.DecodeRune(c.high, char))
	case e.modifiers&altHeld != 0 && e.modifiers&ctrlHeld == 0: // both together are AltGr, which types | and \
		return "\x1b" + string(char)
	}
	return string(char)
}
