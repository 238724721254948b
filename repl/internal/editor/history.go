package editor

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/fileio"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	// A file that outgrows maxHistory bytes loses its older half.
	maxHistory = 512 << 10
	// maxRecord keeps one long paste from pushing out all the rest.
	maxRecord = maxHistory / 8
)

// A History is the earlier entries, oldest first. The zero History keeps them for one session.
//
// Its file has a quoted entry on each line. Each is appended under a lock as it is made,
// so that sessions which run at once, or are killed, lose none.
type History struct {
	path    string
	entries []string // those that have not been taken
}

// OpenHistory reads a history, whose file need not exist yet. With an error it gives one that has no file.
func OpenHistory(path string) (*History, error) {
	f, err := lockedfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &History{path: path}, nil
	} else if err != nil {
		return new(History), fileio.Error(path, err)
	}
	defer f.Close()
	records, err := tail(f.File, maxHistory)
	if err != nil {
		return new(History), fileio.Error(path, err)
	}
	h := &History{path: path}
	for line := range strings.Lines(records) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	if len(h.entries) == 0 && strings.Contains(records, "\n") {
		return new(History), fileio.Error(path, errors.New("it holds something other than a history"))
	}
	h.entries = lastOfEach(h.entries)
	return h, nil
}

func lastOfEach(entries []string) (kept []string) {
	seen := make(map[string]bool, len(entries))
	for _, entry := range slices.Backward(entries) {
		if !seen[entry] {
			seen[entry] = true
			kept = append(kept, entry)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Add makes an entry the newest. After an error, the history does without its file.
func (h *History) Add(entry string) error {
	if strings.TrimSpace(entry) == "" {
		return nil
	}
	h.entries = append(h.entries, entry)
	record := strconv.Quote(entry) + "\n"
	if h.path == "" || len(record) > maxRecord {
		return nil
	}
	err := h.write(record)
	if err != nil {
		err = fileio.Error(h.path, err)
		h.path = ""
	}
	return err
}

// take returns the entries that are new since it was last called.
func (h *History) take() (entries []string) {
	entries = h.entries
	h.entries = nil
	return entries
}

func (h *History) write(record string) error {
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	f, err := lockedfile.OpenFile(h.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(appendRecord(f.File, record), f.Close())
}

func appendRecord(f *os.File, record string) error {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if size+int64(len(record)) <= maxHistory {
		_, err = f.WriteString(record)
		return err
	}
	kept, err := tail(f, maxHistory/2)
	if err != nil {
		return err
	}
	n, err := f.WriteAt([]byte(kept+record), 0)
	if err != nil {
		return err
	}
	return f.Truncate(int64(n))
}

// tail returns the whole lines among the last bytes of a file.
func tail(f *os.File, limit int64) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	start := max(0, info.Size()-limit)
	data, err := io.ReadAll(io.NewSectionReader(f, start, info.Size()-start))
	lines := string(data)
	if start > 0 {
		_, lines, _ = strings.Cut(lines, "\n")
	}
	return lines, err
}
