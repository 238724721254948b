package action

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
)

// A csvOutput takes the rows of each photo as they come, so that a sequence needs no more memory as it goes on.
type csvOutput struct {
	path  string
	out   io.Writer // in place of a file; or the draft, once there is a row
	draft *fileio.Draft
	begun bool
}

// add writes a table whose first column is a photo's name. Only the first table's header is written.
func (c *csvOutput) add(photo stream.Photo, table [][]string) (err error) {
	if m := photo.Moment; m != nil {
		table[0] = slices.Insert(table[0], 1, "frame", "time")
		name := text.PathCell(filepath.ToSlash(sequenceName(m.Path)))
		moment := []string{name, strconv.Itoa(m.Frame), strconv.FormatFloat(m.Time, 'f', -1, 64)}
		for i := 1; i < len(table); i++ {
			table[i] = slices.Concat(moment, table[i][1:])
		}
	}
	if c.begun {
		return text.WriteCSV(c.out, table[1:])
	}
	if c.path != "" {
		c.draft, err = fileio.Begin(c.path)
		if err != nil {
			return err
		}
		c.out = c.draft
	}
	c.begun = true
	return text.WriteCSV(c.out, table)
}

// close gives the file its name, or leaves any old one as it was.
func (c *csvOutput) close(keep bool) error {
	switch {
	case c.draft == nil:
		return nil
	case keep:
		return c.draft.Commit()
	}
	c.draft.Discard()
	return nil
}
