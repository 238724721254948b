package dataset

import "fmt"

// notes are warnings about named files.
type notes []struct{ name, remark string }

// add ignores an empty remark.
func (n *notes) add(name, remark string) {
	if remark != "" {
		*n = append(*n, struct{ name, remark string }{name, remark})
	}
}

// lines gives each remark once, with the first file that it is about.
func (n notes) lines() (lines []string) {
	names := map[string]map[string]bool{}
	for _, note := range n {
		if names[note.remark] == nil {
			names[note.remark] = map[string]bool{}
		}
		names[note.remark][note.name] = true
	}
	for _, note := range n {
		if others := len(names[note.remark]) - 1; others > 0 {
			lines = append(lines, fmt.Sprintf("%s (and %d more): %s", note.name, others, note.remark))
		} else if others == 0 {
			lines = append(lines, note.name+": "+note.remark)
		}
		delete(names, note.remark)
	}
	return lines
}
