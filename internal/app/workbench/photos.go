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

// A photoFolder is the folder's photos. The page knows each by its place, and so never names a file.
type photoFolder struct {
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

func newPhotoFolder(survey *dataset.Survey, env action.Env, changes *changes) *photoFolder {
	f := &photoFolder{Survey: survey, env: env, changes: changes, broken: map[int]string{}}
	f.decoded = newCache[int](env.Memory, 4, decodedPhoto.bytes)
	f.thumbnails = newCache[int](env.Memory, 4096, func(jpeg []byte) int64 { return int64(len(jpeg)) })
	for i, photo := range f.Photos {
		if photo.Err != nil {
			f.markBroken(i, photo.Err)
		}
	}
	return f
}

func (f *photoFolder) markBroken(i int, cause error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.broken[i] = cause.Error()
	f.changes.note()
}

func (f *photoFolder) brokenPhotos() map[int]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.broken)
}

// photo returns one that is read when it is wanted.
func (f *photoFolder) photo(i int) stream.Photo {
	photo := f.env.Bands.Attach(f.Photos[i].Photo())
	photo.Header = f.Photos[i].Header
	return photo
}

// read decodes a photo, and marks it if that fails.
func (f *photoFolder) read(ctx context.Context, i int) (decodedPhoto, error) {
	photo, err := f.photo(i).Read(ctx, lang.OwnSize)
	if err != nil {
		if ctx.Err() == nil {
			f.markBroken(i, err)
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
func (f *photoFolder) open(ctx context.Context, i int) (decodedPhoto, error) {
	return f.decoded.get(ctx, i, func() (decodedPhoto, error) { return f.read(ctx, i) })
}

// thumbnail returns a JPEG.
func (f *photoFolder) thumbnail(ctx context.Context, i int) ([]byte, error) {
	const side, quality = 224, 82
	return f.thumbnails.get(ctx, i, func() (_ []byte, err error) {
		photo, found := f.decoded.find(i)
		if !found {
			photo, err = f.read(ctx, i)
		}
		if err != nil {
			return nil, err
		}
		var jpeg bytes.Buffer
		err = imagefile.EncodeJPEG(&jpeg, draw.PhotoIn(photo.shown, image.Pt(side, side)), quality)
		return jpeg.Bytes(), err
	})
}
