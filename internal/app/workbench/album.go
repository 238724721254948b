package workbench

import (
	"bytes"
	"context"
	"image"
	"maps"
	"sync"

	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// An album is the folder's photos. The page knows each by its place, and so never names a file.
type album struct {
	*dataset.Survey
	env        action.Env
	changes    *changes
	decoded    *cache[int, decodedPhoto]
	thumbnails *cache[int, []byte]

	mu     sync.Mutex
	broken map[int]string // why a photo cannot be used
}

// A decodedPhoto holds its pixels.
type decodedPhoto struct {
	stream.Photo
	stored *ops.Image
	shown  *ops.Image // stretched if it would look black, and then with no extra channels
}

func decoded(photo stream.Photo, im *ops.Image) decodedPhoto {
	return decodedPhoto{photo, im, im.ForDisplay()}
}

func (p decodedPhoto) bytes() int64 {
	if p.shown == p.stored {
		return p.stored.Bytes()
	}
	return p.stored.Bytes() + p.shown.Bytes()
}

func newAlbum(survey *dataset.Survey, env action.Env, changes *changes) *album {
	a := &album{Survey: survey, env: env, changes: changes, broken: map[int]string{}}
	a.decoded = newCache[int](env.Memory, 4, decodedPhoto.bytes)
	a.thumbnails = newCache[int](env.Memory, 4096, func(jpeg []byte) int64 { return int64(len(jpeg)) })
	for i, photo := range a.Photos {
		if photo.Err != nil {
			a.markBroken(i, photo.Err)
		}
	}
	return a
}

func (a *album) markBroken(i int, cause error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.broken[i] = cause.Error()
	a.changes.note()
}

func (a *album) brokenPhotos() map[int]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return maps.Clone(a.broken)
}

// photo returns one that is read when it is wanted.
func (a *album) photo(i int) stream.Photo {
	photo := a.env.Bands.Attach(a.Photos[i].Photo())
	photo.Header = a.Photos[i].Header
	return photo
}

// read decodes a photo, and marks it if that fails.
func (a *album) read(ctx context.Context, i int) (decodedPhoto, error) {
	photo, err := a.photo(i).Read(ctx, lang.OwnSize)
	if err != nil {
		if ctx.Err() == nil {
			a.markBroken(i, err)
		}
		return decodedPhoto{}, err
	}
	im, err := photo.Load()
	if err != nil {
		return decodedPhoto{}, err
	}
	return decoded(photo, im), nil
}

// open is read for a photo that is being worked on.
func (a *album) open(ctx context.Context, i int) (decodedPhoto, error) {
	return a.decoded.get(ctx, i, func() (decodedPhoto, error) { return a.read(ctx, i) })
}

// thumbnail returns a JPEG.
func (a *album) thumbnail(ctx context.Context, i int) ([]byte, error) {
	const side, quality = 224, 82
	return a.thumbnails.get(ctx, i, func() (_ []byte, err error) {
		photo, found := a.decoded.find(i)
		if !found {
			photo, err = a.read(ctx, i)
		}
		if err != nil {
			return nil, err
		}
		var jpeg bytes.Buffer
		err = imagefile.EncodeJPEG(&jpeg, draw.PhotoIn(photo.shown, image.Pt(side, side)), quality)
		return jpeg.Bytes(), err
	})
}

// spread returns up to n of some things, evenly spaced.
func spread[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*len(all)/n]
	}
	return some
}
