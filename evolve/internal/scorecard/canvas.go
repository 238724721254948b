package scorecard

import (
	"context"
	"image"
	"maps"
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/ops"
)

// A canvas is one of an outliner's examples: a photo at the working size, or a window of a large one.
type canvas struct {
	detect.Labels
	image *ops.Image
	bands map[string]ops.Map // its extra ones, and the points that the drafts so far give it
}

func (c *canvas) pixels() int { return c.image.W * c.image.H }

func (c *canvas) photo() stream.Photo {
	p := stream.PhotoOf(c.Name, c.image)
	p.Band = func(name string) (ops.Map, error) { return c.bands[name], nil }
	return p
}

const (
	// The search works on at most so many pixels, so that its time does not grow with the set.
	pixelBudget = 5 << 20
	// A photo of more than wholePixels is cut into windows. A window's margin is there for the filters alone.
	wholePixels, windowSide, windowMargin = 1 << 20, 512, 32
)

// A window is a part of a photo at the working size.
type window struct {
	item   int
	box    image.Rectangle
	labels detect.Labels
}

// windowsOf returns those of a photo that hold a labelled pixel.
func windowsOf(index int, item dataset.Item, style labelStyle, size image.Point) (windows []window) {
	whole := image.Rectangle{Max: size}
	labels := placed(detect.Labels{Name: item.Name, Objects: style.objects(item), Ignore: item.Ignore},
		func(m ops.Mask) ops.Mask { return m.Resize(size.X, size.Y) })
	if size.X*size.Y <= wholePixels {
		return []window{{index, whole, labels}}
	}
	for y := 0; y < size.Y; y += windowSide {
		for x := 0; x < size.X; x += windowSide {
			inner := image.Rect(x, y, x+windowSide, y+windowSide).Intersect(whole)
			box := inner.Inset(-windowMargin).Intersect(whole)
			near := labels
			near.Objects = slices.DeleteFunc(slices.Clone(labels.Objects), func(o detect.Object) bool {
				return !o.Box.Overlaps(box)
			})
			own := placed(near, func(m ops.Mask) ops.Mask { return moved(m, box) })
			own.Ignore = ignoringBeyond(own.Ignore, inner.Sub(box.Min), box.Size())
			if own.Ignore.Area() < box.Dx()*box.Dy() {
				windows = append(windows, window{index, box, own})
			}
		}
	}
	return windows
}

// placed returns labels with each mask moved by place.
func placed(labels detect.Labels, place func(ops.Mask) ops.Mask) detect.Labels {
	moved := detect.Labels{Name: labels.Name}
	for _, o := range labels.Objects {
		if mask := place(o.Mask); len(mask.Runs) > 0 {
			moved.Objects = append(moved.Objects, detect.Object{Class: o.Class, Box: mask.Bounds(), Mask: mask})
		}
	}
	if len(labels.Ignore.Runs) > 0 {
		moved.Ignore = place(labels.Ignore.Complement()).Complement() // resizing keeps what is thin, as a stroke is
	}
	return moved
}

// ignoringBeyond returns a mask of some size with all that lies outside a box added.
func ignoringBeyond(mask ops.Mask, box image.Rectangle, size image.Point) ops.Mask {
	inside := ops.Mask{W: size.X, H: size.Y}
	box = box.Intersect(image.Rectangle{Max: size})
	for y := box.Min.Y; y < box.Max.Y; y++ {
		inside.Runs = append(inside.Runs, ops.Run{Y: int32(y), X0: int32(box.Min.X), X1: int32(box.Max.X)})
	}
	return ops.Union(size, mask, inside.Complement())
}

// chooseWindows returns an even spread within a budget. Each class, and the ground, gets its
// turn, so that a rare class is kept whole, and so are the few photos that have a target.
func chooseWindows(windows []window, budget int) []window {
	count := map[string]int{}
	pixels := 0
	for _, w := range windows {
		pixels += w.box.Dx() * w.box.Dy()
		for _, o := range w.labels.Objects {
			count[o.Class]++
		}
	}
	if pixels <= budget {
		return windows
	}
	strata := map[string][]window{} // by the rarest class that each holds
	for _, w := range windows {
		rarest := ""
		for _, o := range w.labels.Objects {
			if rarest == "" || count[o.Class] < count[rarest] {
				rarest = o.Class
			}
		}
		strata[rarest] = append(strata[rarest], w)
	}
	names := slices.Sorted(maps.Keys(strata))
	shares := map[string]int{}
	for room := max(budget/(pixels/len(windows)), len(names)); room > 0; {
		for _, name := range names {
			if shares[name] < len(strata[name]) {
				shares[name]++
				room--
			}
		}
		if slices.IndexFunc(names, func(name string) bool { return shares[name] < len(strata[name]) }) < 0 {
			break
		}
	}
	var chosen []window
	for _, name := range names {
		chosen = append(chosen, lists.Spread(strata[name], shares[name])...)
	}
	slices.SortStableFunc(chosen, func(a, b window) int { return a.item - b.item })
	return chosen
}

// loadCanvases reads the windows that the search works on. It reports whether any is less than its whole photo.
func loadCanvases(
	ctx context.Context, c Config, style labelStyle, budget int,
) (canvases []*canvas, cut bool, err error) {
	items := c.Train.Set.Items
	photos := c.Photos
	if photos == nil {
		photos = score.Photos(items, c.Train.Bands)
	}
	var windows []window
	for i, item := range items {
		frame := photos[i].Frame(c.Size)
		windows = append(windows, windowsOf(i, item, style, image.Pt(frame.W, frame.H))...)
		cut = cut || frame.W*frame.H > wholePixels
	}
	byPhoto := slices.Collect(runsOfOnePhoto(chooseWindows(windows, budget)))
	wanted := func(yield func(stream.Photo) bool) {
		for _, own := range byPhoto {
			if !yield(photos[own[0].item]) {
				return
			}
		}
	}
	job := stream.Job[[]*canvas]{Copies: 2}
	job.Do = func(_ context.Context, i int, photo stream.Photo) ([]*canvas, error) {
		return cutOut(photo, c.Input, c.Bands, byPhoto[i])
	}
	for own, err := range stream.Each(ctx, c.Train.Memory, wanted, job) {
		if err != nil {
			return nil, false, err
		}
		canvases = append(canvases, own...)
	}
	return canvases, cut, nil
}

func runsOfOnePhoto(windows []window) func(func([]window) bool) {
	return func(yield func([]window) bool) {
		for len(windows) > 0 {
			n := 1
			for n < len(windows) && windows[n].item == windows[0].item {
				n++
			}
			if !yield(windows[:n]) {
				return
			}
			windows = windows[n:]
		}
	}
}

func cutOut(photo stream.Photo, input stream.Input, bands []string, windows []window) (canvases []*canvas, err error) {
	working, err := photo.Working(input)
	if err != nil {
		return nil, err
	}
	for _, w := range windows {
		c := &canvas{Labels: w.labels, image: ops.NewImage(w.box.Dx(), w.box.Dy()), bands: map[string]ops.Map{}}
		for i, plane := range c.image.Planes() {
			copyBox(plane, working.Image.Planes()[i], working.Image.W, w.box)
		}
		c.image.Extra = ops.NewChannels(w.box.Size(), len(working.Image.Extra))
		for i, plane := range c.image.Extra {
			copyBox(plane, working.Image.Extra[i], working.Image.W, w.box)
		}
		for _, name := range bands {
			band, err := working.Extra(name)
			if err != nil {
				return nil, err
			}
			c.bands[name] = ops.NewMap(w.box.Dx(), w.box.Dy())
			copyBox(c.bands[name].Pix, band.Pix, band.W, w.box)
		}
		canvases = append(canvases, c)
	}
	return canvases, nil
}

func copyBox[T uint16 | float32](dst, src []T, stride int, box image.Rectangle) {
	for y := range box.Dy() {
		copy(dst[y*box.Dx():][:box.Dx()], src[(box.Min.Y+y)*stride+box.Min.X:])
	}
}
