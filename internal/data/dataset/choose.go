package dataset

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dorsal/internal/base/fileio"
)

// A capture is what the stars of a pattern matched in a file's path.
type capture struct {
	text   string
	inName bool // the pattern reached the file's own name, and not only its folder
}

// choose marks the files that --images and --labels stand for, and returns the labels.
func (t *tree) choose(ctx context.Context, root string, opts Options) (labels []*file, err error) {
	photos, err := t.find(ctx, root, "--images", opts.Images)
	if err != nil {
		return nil, err
	}
	for f, matched := range photos {
		f.givenAsPhoto = true
		f.capture = matched
	}
	found, err := t.find(ctx, root, "--labels", opts.Labels)
	for f, matched := range found {
		if matched.inName && f.capture.inName && len(f.capture.text) < len(matched.text) {
			continue // a_raw.png fits *_raw.png more closely than *.png
		}
		f.givenAsLabel = true
		f.capture = matched
		labels = append(labels, f)
	}
	return labels, err
}

// find returns the files that a flag's value stands for. That is a path from the set's folder,
// else one from the current folder, else a name or a pattern at any depth, else a pattern of paths.
func (t *tree) find(ctx context.Context, root, flag, value string) (map[*file]capture, error) {
	if value == "" {
		return nil, nil
	}
	places := []string{value}
	if root != "" && !filepath.IsAbs(value) {
		places = []string{filepath.Join(root, value), value}
	}
	found := map[*file]capture{}
	for _, place := range places {
		if _, err := fileio.Stat(place); err == nil {
			files, err := t.graft(ctx, filepath.Dir(fileio.Absolute(place)), place)
			for _, f := range files {
				found[f] = capture{}
			}
			return found, err
		}
	}
	wanted := newPattern(value)
	for _, f := range t.files {
		if matched, ok := wanted.match(f.name); ok {
			found[f] = matched
		}
	}
	for _, place := range places {
		if len(found) > 0 {
			break
		}
		paths, _ := filepath.Glob(place)                                                           // a malformed pattern matches nothing
		paths = slices.DeleteFunc(paths, func(match string) bool { return !fileio.Exists(match) }) // if confined
		fixed, _, _ := strings.Cut(place, "*")
		files, err := t.graft(ctx, filepath.Dir(fileio.Absolute(filepath.Dir(fixed))), paths...)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			found[f], _ = newPattern(place).match(f.path)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s %s: no such file or folder", flag, value)
	}
	return found, nil
}

// graft returns the files at the places. It adds those that lie outside the tree, named by their path from top.
func (t *tree) graft(ctx context.Context, top string, places ...string) (files []*file, err error) {
	var outside tree
	for _, place := range places {
		if err := outside.addPlace(ctx, top, place); err != nil {
			return nil, err
		}
	}
	known := map[string]*file{}
	for _, f := range t.files {
		known[fileio.Absolute(f.path)] = f
	}
	for _, f := range outside.files {
		if old := known[fileio.Absolute(f.path)]; old != nil {
			f = old
		} else {
			t.files = append(t.files, f)
		}
		files = append(files, f)
	}
	return files, nil
}

// A pattern matches neighbouring segments of a path, whatever their case.
type pattern struct {
	segments []string
	stars    *regexp.Regexp // for the segments that match, with a group for each star
}

func newPattern(glob string) pattern {
	parts := segments(path.Clean(filepath.ToSlash(glob)))
	expression := strings.NewReplacer(`\*`, `([^/]*)`, `\?`, `.`).Replace(regexp.QuoteMeta(path.Join(parts...)))
	stars, _ := regexp.Compile("^" + expression + "$") // nil if it is not UTF-8
	return pattern{parts, stars}
}

// match prefers the deepest place in the path.
func (p pattern) match(name string) (capture, bool) {
	matches := func(glob, segment string) bool {
		ok, _ := path.Match(glob, segment) // a malformed pattern may still be a name
		return ok || glob == segment
	}
	parts := segments(name)
	for end := len(parts); end >= len(p.segments); end-- {
		part := parts[end-len(p.segments) : end]
		if !slices.EqualFunc(p.segments, part, matches) {
			continue
		}
		inName := end == len(parts)
		return capture{p.captured(path.Join(part...), inName), inName}, true
	}
	return capture{}, false
}

// captured leaves out a file's extension, in which a label differs from its photo.
func (p pattern) captured(matching string, inName bool) string {
	if p.stars == nil {
		return ""
	}
	groups := p.stars.FindStringSubmatch(matching)
	if len(groups) < 2 {
		return ""
	}
	text := strings.Join(groups[1:], "/")
	if extension := path.Ext(matching); inName && extension != "" {
		text = strings.TrimSuffix(strings.TrimSuffix(text, extension), "/"+extension[1:])
	}
	return text
}
