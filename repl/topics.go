package repl

import (
	"slices"
	"strings"

	"dorsal/examples"
	"dorsal/lang"
)

// A topic is a group of names in the help.
type topic struct {
	name  string
	names []string
}

// keysTopic lists keys, and so has no names.
const keysTopic = "keys"

func (r *repl) topics() (topics []topic) {
	add := func(title string, names ...string) {
		name, _, _ := strings.Cut(strings.ToLower(title), " ")
		if i := slices.IndexFunc(topics, func(t topic) bool { return t.name == name }); i >= 0 {
			topics[i].names = append(topics[i].names, names...)
		} else {
			topics = append(topics, topic{name, names})
		}
	}
	for _, band := range lang.Bands() {
		add("bands", band.Name)
	}
	for _, op := range lang.Operators() {
		add(op.Topic, op.Name)
	}
	for _, form := range lang.SpecialForms() {
		add("forms", form.Name)
	}
	for _, b := range r.Table() {
		add(b.Topic, b.Name)
	}
	add("published", examples.In("published")...)
	add("models", examples.In("models")...)
	add("sets", append([]string{lang.PaperSets().Name, lang.ExtendedSets().Name}, examples.In("sets")...)...)
	add("repl", r.commandNames()...)
	add(keysTopic)
	return topics
}

func keys() []row {
	return []row{
		{"Enter", "Runs the entry if its brackets are closed, and else begins an indented line."},
		{"Tab", "Completes a name, an option or a path. Again, it goes through the choices."},
		{"Up, Down", "Go through the earlier entries."},
		{"Ctrl-R", "Searches the history. Ctrl-R and Ctrl-S go to older and newer matches, and Ctrl-G gives up."},
		{"Ctrl-A, Ctrl-E", "Go to the start or the end of the line."},
		{"Alt-B, Alt-F", "Go back or forward a word, as Ctrl-Left and Ctrl-Right do."},
		{"Ctrl-W, Alt-D", "Cut the word before or after the cursor."},
		{"Ctrl-U, Ctrl-K", "Cut to the start or the end of the line."},
		{"Ctrl-Y", "Puts back what was cut."},
		{"Ctrl-L", "Clears the screen."},
		{"Ctrl-C", "Stops what is running, or abandons the entry."},
		{"Ctrl-Z", "Suspends dorsal, until the shell's fg."},
		{"Ctrl-D", "Ends the session, at an empty prompt."},
	}
}
