package editor

import "strings"

// A recall is a walk through the entries that begin like the draft.
type recall struct {
	draft buffer
	at    int // in the history; its length stands for the draft
}

func (e *Editor) recallNext(step int) {
	entries, r := e.History.entries, e.recall
	if r == nil {
		r = &recall{e.buffer, len(entries)}
	}
	for at := r.at + step; at >= 0 && at <= len(entries); at += step {
		if at == len(entries) {
			e.buffer, e.recall = r.draft, nil
		} else if strings.HasPrefix(entries[at], r.draft.text) && entries[at] != e.text {
			e.set(entries[at])
			e.recall = &recall{r.draft, at}
			return
		}
	}
}

// A search looks back through the history for the entries that hold some text.
type search struct {
	draft  buffer
	query  buffer
	at     int
	failed bool
}

func (s *search) status() string {
	if s.failed {
		return margin + "no match: " + visible(s.query.text)
	}
	return margin + "search: " + visible(s.query.text)
}

// searchKey reports whether the search has used a key. Any other ends it, and acts on what was found.
func (e *Editor) searchKey(k key) bool {
	s, newest := e.search, len(e.History.entries)-1
	switch k.name {
	case typed, pasted:
		s.query.insert(k.text)
		e.find(min(s.at, newest), -1)
	case "backspace":
		s.query.cut(s.query.left())
		e.find(newest, -1)
	case "ctrl-r":
		e.find(s.at-1, -1)
	case "ctrl-s":
		e.find(s.at+1, +1)
	case "ctrl-g", "ctrl-c":
		e.buffer, e.search = s.draft, nil
	case "tab":
		e.search = nil
	default:
		// Enter must not run an entry that was only passed on the way.
		e.search = nil
		return s.failed && k.name == "enter"
	}
	return true
}

// find goes to the next entry that holds the query. Letter case counts only if the query has capitals.
func (e *Editor) find(from, step int) {
	s, entries := e.search, e.History.entries
	for at := from; at >= 0 && at < len(entries); at += step {
		entry := entries[at]
		if s.query.text == strings.ToLower(s.query.text) {
			entry = strings.ToLower(entry)
		}
		if strings.Contains(entry, s.query.text) {
			e.set(entries[at])
			s.at, s.failed = at, false
			return
		}
	}
	s.failed = true
}
