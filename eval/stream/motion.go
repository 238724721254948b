package stream

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// motion returns the value of [lang.MotionBand]. A frame with none before it, or one of another size, has not changed.
func motion(before, now *ops.Image) ops.Map {
	if before == nil || before.Size() != now.Size() {
		return ops.NewMap(now.W, now.H)
	}
	if before.Range() != now.Range() { // each file of floats has its own
		before = before.WithRange(now.Range())
	}
	return ops.Difference(before, now)
}

// A frameName is a file's path, parted around the last number in its stem.
type frameName struct {
	series series
	number uint64
}

// A series is what the names of one sequence's frames share.
type series struct{ folder, prefix, suffix string }

var lastNumber = regexp.MustCompile(`^(.*?)(\d{1,19})(\D*)$`)

// parseFrameName reports whether a file's stem has a number.
func parseFrameName(path string) (frameName, bool) {
	parts := lastNumber.FindStringSubmatch(fileio.Stem(path))
	if parts == nil {
		return frameName{}, false
	}
	number, _ := strconv.ParseUint(parts[2], 10, 64) // 19 digits fit
	return frameName{series{filepath.Dir(path), parts[1], parts[3] + filepath.Ext(path)}, number}, true
}

// numberedFrames are the files of some sequences.
type numberedFrames struct {
	files map[frameName]string
	first map[series]uint64
}

func newNumberedFrames(byStem map[string][]string) numberedFrames {
	frames := numberedFrames{map[frameName]string{}, map[series]uint64{}}
	for _, files := range byStem {
		for _, file := range files {
			name, ok := parseFrameName(file)
			if !ok {
				continue
			}
			frames.files[name] = max(frames.files[name], file) // the same in every run, where 7 and 07 both exist
			if first, seen := frames.first[name.series]; !seen || name.number < first {
				frames.first[name.series] = name.number
			}
		}
	}
	return frames
}

// previous returns the frame whose number is one less, or "" for the first of a sequence.
// A gap is an error: the change over many frames is not what a program will meet in a stream.
func (f numberedFrames) previous(file string) (string, error) {
	name, ok := parseFrameName(file)
	if !ok {
		return "", fmt.Errorf("%s needs numbered frames, and the name of %s has no number", lang.MotionBand, file)
	}
	next := frameName{name.series, name.number + 1}
	if name.number == f.first[name.series] && f.files[next] != "" {
		return "", nil
	}
	previous, ok := f.files[frameName{name.series, name.number - 1}]
	if !ok {
		const format = "%s needs the frame before %s; name a folder that holds every frame, labelled or not"
		return "", fmt.Errorf(format, lang.MotionBand, file)
	}
	return previous, nil
}

// readMotion returns the change from the frame before a file to the file.
func (f bandFolder) readMotion(file string) (ops.Map, error) {
	previous, err := f.frames.previous(file)
	if err != nil {
		return ops.Map{}, err
	}
	now, err := fileio.ReadUnchanged(file, f.versions[file], imagefile.Read)
	if err != nil {
		return ops.Map{}, err
	}
	if previous == "" {
		return motion(nil, now), nil
	}
	before, err := fileio.ReadUnchanged(previous, f.versions[previous], imagefile.Read)
	if err != nil {
		return ops.Map{}, err
	}
	return motion(before, now), nil
}
