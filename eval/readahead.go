package eval

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops"
)

// A pathItem is a string that a loop has come to, and that may name a photo. Only
// local names hold one: a built-in gets the string, or the photo if it takes either.
type pathItem struct {
	String
	decoded *stream.Photo  // nil unless it was read ahead
	version fileio.Version // of the file, when it was read
	used    func()         // tells the loop that its strings name photos
}

// plain returns the string of a pathItem, and any other value as it is.
func plain(v Value) Value {
	if item, ok := v.(pathItem); ok {
		return item.String
	}
	return v
}

// argument returns what a built-in gets for a value.
func (in *Interpreter) argument(v Value, p *lang.Param) Value {
	item, ok := v.(pathItem)
	if !ok || !slices.Equal(p.Types, []lang.Type{lang.ImageType, lang.StringType}) {
		return plain(v)
	}
	item.used()
	if item.decoded == nil || !item.version.Equal(fileio.VersionOf(item.decoded.Name)) {
		return item.String
	}
	return Image{in.Bands.Attach(*item.decoded)}
}

// readingAhead yields the items of a loop. Once the body has read an
// item's photo, those of the items that follow are decoded on the other cores.
func (in *Interpreter) readingAhead(ctx context.Context, items List) iter.Seq2[Value, error] {
	if len(items) > 0 {
		switch items[0].(type) {
		case Image:
			return in.imagesAhead(ctx, items)
		case String:
			return in.pathsAhead(ctx, items)
		}
	}
	return func(yield func(Value, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func (in *Interpreter) imagesAhead(ctx context.Context, images List) iter.Seq2[Value, error] {
	var wanted atomic.Bool
	photos := func(yield func(stream.Photo) bool) {
		for _, item := range images {
			if !yield(item.(Image).Photo) {
				return
			}
		}
	}
	read := func(ctx context.Context, _ int, photo stream.Photo) (Value, error) {
		if photo.HeldBytes() > 0 {
			return Image{photo}, nil
		}
		if wanted.Load() {
			return Image{decoded(ctx, photo)}, nil
		}
		load := photo.Load
		photo.Load = func() (*ops.Image, error) {
			wanted.Store(true)
			return load()
		}
		return Image{photo}, nil
	}
	return stream.Each(ctx, in.Memory, photos, stream.Job[Value]{Copies: 1, Do: read})
}

func (in *Interpreter) pathsAhead(ctx context.Context, paths List) iter.Seq2[Value, error] {
	pathOf := func(i int) string { return LocalPath(string(paths[i].(String))) }
	var wanted atomic.Bool
	used := sync.OnceFunc(func() {
		for i := range paths {
			fileio.Protect(pathOf(i))
		}
		wanted.Store(true)
	})
	photos := func(yield func(stream.Photo) bool) {
		for i := range paths {
			var photo stream.Photo
			if wanted.Load() {
				photo, _ = stream.Open(pathOf(i)) // the body meets the error again, if it reads this item
			}
			if !yield(photo) {
				return
			}
		}
	}
	read := func(ctx context.Context, i int, photo stream.Photo) (Value, error) {
		item := pathItem{String: paths[i].(String), used: used}
		if photo.Load == nil {
			return item, nil
		}
		item.version = fileio.VersionOf(photo.Name)
		if held := decoded(ctx, photo); held.HeldBytes() > 0 {
			item.decoded = &held
		}
		return item, nil
	}
	return stream.Each(ctx, in.Memory, photos, stream.Job[Value]{Copies: 1, Do: read})
}

// decoded returns the photo with its image in memory, or as it is if that cannot be read.
func decoded(ctx context.Context, photo stream.Photo) stream.Photo {
	held, err := photo.Read(ctx, lang.OwnSize)
	if err != nil {
		return photo
	}
	return held
}
