package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// A loop is the state of a running for.
type loop struct {
	photo   string            // the file that the present item names, if any
	outputs map[output]string // the photo for which each was written
}

// An output is a file written for a photo with some stem.
type output struct{ identity, stem string }

func (in *Interpreter) loop(ctx context.Context, n *lang.Node, env locals) (Value, error) {
	name := n.Items[1].Head()
	items, err := in.loopItems(ctx, n.Items[1].Items[1], env)
	if err != nil {
		return nil, err
	}
	l := &loop{outputs: map[output]string{}}
	in.loops = append(in.loops, l)
	defer func() { in.loops = in.loops[:len(in.loops)-1] }()
	results := List{}
	compactor := newCompactor(in.Memory.Size())
	for item, err := range in.readingAhead(ctx, items) {
		if err != nil {
			return nil, err
		}
		l.photo = nameOfPhoto(item)
		result, err := in.body(ctx, n.Items[2:], env.With(name, item))
		if err == nil {
			result, err = in.compute(ctx, plain(result))
		}
		if err != nil {
			return nil, err
		}
		if result == nil {
			continue
		}
		results = append(results, compactor.Value(result))
		if err := in.Memory.CheckFits("this loop's results", compactor.bytes); err != nil {
			return nil, lang.Errorf(n.Span, "%w", err).Hinted("end its body with save or print, and it keeps none")
		}
	}
	return results, nil
}

func (in *Interpreter) loopItems(ctx context.Context, over *lang.Node, env locals) (List, error) {
	v, err := in.value(ctx, over, nil, env)
	if err != nil {
		return nil, err
	}
	if folder, ok := v.(String); ok {
		files, err := Files(LocalPath(string(folder)))
		return files, lang.At(over, err)
	}
	return v.(Collection).Items(), nil
}

// A Collection is a value that for can go over.
type Collection interface {
	Value
	Items() List
}

// Items implements [Collection].
func (l List) Items() List { return l }

// Files returns the paths of the images in a folder, in name order. From then on they count as inputs.
func Files(folder string) (List, error) {
	paths, err := imagefile.List(filepath.Clean(folder))
	fileio.Protect(paths...)
	list := make(List, len(paths))
	for i, path := range paths {
		list[i] = String(path)
	}
	return list, err
}

func nameOfPhoto(item Value) string {
	switch item := item.(type) {
	case pathItem:
		return string(item.String)
	case Image:
		return item.Name
	}
	return ""
}

// ClaimOutput refuses a file that a running loop has written for another photo
// of the same stem, as it would where a.jpg and a.png are both saved as out/a.png.
func (in *Interpreter) ClaimOutput(file string) error {
	for _, l := range in.loops {
		stem := strings.ToLower(fileio.Stem(l.photo))
		if l.photo == "" || !strings.Contains(strings.ToLower(file), stem) {
			continue
		}
		key := output{fileio.Identity(file), stem}
		if other, taken := l.outputs[key]; taken && other != l.photo && fileio.Exists(file) {
			return fmt.Errorf("cannot write %s for %s: it has been written for %s", file, l.photo, other)
		}
		l.outputs[key] = l.photo
	}
	return nil
}
