package text

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

var number = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// WriteCSV writes a table in which all text stays text: control characters are spelt
// out, and a cell that a spreadsheet would take for a formula begins with a quote.
func WriteCSV(w io.Writer, rows [][]string) error {
	out := csv.NewWriter(w)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Line(cell)
			if startsFormula(cells[i]) && !number.MatchString(cell) {
				cells[i] = "'" + cells[i]
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// PathCell returns a path in a form that [WriteCSV] need not quote, so that it stays the name of its file.
func PathCell(path string) string {
	if startsFormula(path) {
		return "./" + path
	}
	return path
}

func startsFormula(s string) bool {
	return strings.IndexAny(strings.TrimLeft(s, " "), "=+-@") == 0
}
