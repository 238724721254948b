package eval

import (
	"iter"
	"os"
	"slices"
	"sync"

	"dorsal/eval/stream"
	"dorsal/internal/base/parallel"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// ReadImage is [imagefile.Read], and is safe for concurrent use. If the file is that of a running loop's
// item, it also starts on those that follow, on the other cores and within about so many bytes.
func (in *Interpreter) ReadImage(path string, room int64) (*ops.Image, error) {
	if r := in.reader.ahead(path, room); r != nil && r.isCurrent() {
		return r.decode()
	}
	return imagefile.Read(path)
}

// A reader knows what the running loops will come to. Its zero value is ready for use.
type reader struct {
	mu    sync.Mutex
	loops []*lookahead // the innermost last
}

type lookahead struct {
	coming   List       // the present item, and those after it
	readings []*reading // of the first few of them
}

// visit yields the items of a loop.
func (r *reader) visit(items List) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		l := &lookahead{coming: items}
		r.locked(func() { r.loops = append(r.loops, l) })
		defer r.locked(func() { r.loops = slices.Delete(r.loops, len(r.loops)-1, len(r.loops)) })
		for _, item := range items {
			if !yield(item) {
				return
			}
			r.locked(func() { l.coming, l.readings = l.coming[1:], slices.Delete(l.readings, 0, min(1, len(l.readings))) })
		}
	}
}

func (r *reader) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// ahead returns nil unless the file is that of a loop's present item.
func (r *reader) ahead(path string, room int64) *reading {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range slices.Backward(r.loops) {
		if len(l.coming) > 0 && fileOf(l.coming[0]) == path {
			l.fill(room)
			return l.readings[0]
		}
	}
	return nil
}

// fill starts a reading for each core, besides the present item's.
func (l *lookahead) fill(room int64) {
	for i, item := range l.coming[:min(len(l.coming), 1+parallel.Workers())] {
		if i == len(l.readings) {
			l.readings = append(l.readings, newReading(fileOf(item)))
		}
		r := l.readings[i]
		if room -= r.bytes; room < 0 {
			return
		}
		r.start.Do(func() { go r.decode() })
	}
}

func fileOf(item Value) string {
	switch item := item.(type) {
	case String:
		return LocalPath(string(item))
	case Image:
		return item.Name
	}
	return ""
}

// A reading is of one file, as it was at one time.
type reading struct {
	path   string
	was    os.FileInfo // nil if it was missing
	bytes  int64
	start  sync.Once
	decode func() (*ops.Image, error)
}

func newReading(path string) *reading {
	was, _ := os.Stat(path)
	header, _ := imagefile.ReadHeader(path) // decode meets any error again
	decode := sync.OnceValues(func() (*ops.Image, error) { return imagefile.Read(path) })
	return &reading{path: path, was: was, bytes: stream.Photo{Size: header.Size()}.DecodingBytes(), decode: decode}
}

// isCurrent is false once the loop's body, or anything else, has written the file.
func (r *reading) isCurrent() bool {
	now, err := os.Stat(r.path)
	return err == nil && r.was != nil && os.SameFile(r.was, now) && now.ModTime().Equal(r.was.ModTime()) && now.Size() == r.was.Size()
}
