package repl

import (
	"context"

	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

// A Prompt is the session of [Run] without the terminal, for a caller that reads the entries itself.
// It writes to the session's console, and is not safe for concurrent use.
type Prompt struct{ r *repl }

// NewPrompt returns the prompt of a session.
func NewPrompt(session *builtin.Session) *Prompt { return &Prompt{newREPL(session)} }

// Enter runs an entry, which ending the context interrupts. It returns what the tour proposes to enter next,
// if one is under way, and whether the entry asked for the end of the session.
func (p *Prompt) Enter(ctx context.Context, entry string) (next string, quits bool) {
	if entry == "" {
		p.r.tour = nil
	}
	err := p.r.enter(ctx, entry)
	return p.r.nextStop(), err != nil
}

// Prepare runs a form on the user's behalf. It is recorded as an entry is, and its value is not shown.
func (p *Prompt) Prepare(ctx context.Context, form *lang.Node) {
	if _, err := p.r.evaluate(ctx, form); err != nil {
		p.r.printError(err)
	}
}

// Finished reports whether an entry is whole, or has a fault that more lines would not mend.
func (p *Prompt) Finished(entry string) bool { return p.r.assistant.Finished(entry) }

// Indent returns the column in which a line should begin after some text.
func (p *Prompt) Indent(before string) int { return p.r.assistant.Indent(before) }

// Complete offers what may stand in the place of the bytes from start to the cursor.
func (p *Prompt) Complete(entry string, cursor int) (start int, choices []string) {
	return p.r.assistant.Complete(entry, cursor)
}

// Hint returns the usage of the innermost call around the cursor.
func (p *Prompt) Hint(entry string, cursor int) string { return p.r.assistant.Hint(entry, cursor) }
