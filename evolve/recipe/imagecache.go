package recipe

import (
	"sync"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/ops"
)

// An imageCache keeps the images of some photos as far as the budget allows, so that each is decoded once.
type imageCache struct {
	entries map[string]*cachedImage
	lease   *memory.Lease
}

type cachedImage struct {
	version fileio.Version
	mutex   sync.Mutex
	image   *ops.Image // nil until it is read, and if there is no room
}

// through returns photos that are read through the cache, which forgets all others.
func (c *imageCache) through(photos []stream.Photo) []stream.Photo {
	before := c.entries
	c.entries = map[string]*cachedImage{}
	for i, photo := range photos {
		entry := &cachedImage{version: fileio.VersionOf(photo.Name)}
		if old := before[photo.Name]; old != nil && old.version.Equal(entry.version) {
			entry = old
			delete(before, photo.Name)
		}
		c.entries[photo.Name] = entry
		photos[i].Load = func() (*ops.Image, error) { return entry.load(photo, c.lease) }
	}
	for _, entry := range before {
		entry.release(c.lease)
	}
	return photos
}

func (e *cachedImage) load(photo stream.Photo, lease *memory.Lease) (*ops.Image, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.image != nil {
		return e.image, nil
	}
	im, err := photo.Load()
	if err == nil && lease.TryGrow(im.Bytes()) {
		e.image = im
	}
	return im, err
}

func (e *cachedImage) release(lease *memory.Lease) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.image != nil {
		lease.Shrink(e.image.Bytes())
	}
}
