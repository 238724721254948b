package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/parallel"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// imageParam takes an image or its file. Left out, it is the image in use.
func imageParam() lang.Param { return lang.Arg("image", lang.ImageType, lang.StringType).Or(nil) }

func (s *Session) images() []eval.Builtin {
	size := lang.Option("size", "brings the longer side to this").Count(1, 8192)
	return []eval.Builtin{
		define("use", lang.NothingType, s.use, "Makes an image, or the one in a file, that whose bands expressions mean.", "(use (sample 2))",
			lang.Arg("image", lang.ImageType, lang.StringType), size),
		define("image", lang.ImageType, s.image, "The image in a file, or else the one in use.", "(image :size 320)", imageParam(), size),
		define("sample", lang.ImageType, sampleImage, "A generated scene: shelves that hold one red can.", "(sample 7)",
			lang.Arg("seed").Count(0, lang.MaxSeed).Or(lang.Num(1))),
		define("images", lang.ImageType.List(), s.imagesOf, "The images of a folder or a dataset. Each is read when it is wanted.", "(images (scenes 3))",
			lang.Arg("from", lang.StringType, lang.DatasetType)),
		define("files", lang.StringType.List(), filesOf, "The paths of the images in a folder, in name order.", `(files ".")`, lang.Arg("folder", lang.StringType)),
		define("band", lang.NothingType, s.band, "Supplies an extra band, such as depth, from a folder that holds a map for each photo under the photo's name. Programs list theirs under :bands, and evolve may use them all.", "",
			lang.Arg("name", lang.StringType), lang.Arg("folder", lang.StringType)),
		define("read-map", lang.MapType, readMap, "The map in a .npy file, or an image's (r + g + b)/3.", "", lang.Arg("file", lang.StringType)),
	}
}

// OpenImage returns the image in a file, of which it reads only the header.
func (s *Session) OpenImage(path string) (eval.Image, error) {
	header, err := imagefile.ReadHeader(path)
	if err == nil {
		s.ledger.read(path)
	}
	return eval.Image{Photo: s.Bands.Attach(stream.Photo{Name: path, Size: header.Size(), Load: func() (*ops.Image, error) { return s.readImage(path) }})}, err
}

func (s *Session) readImage(path string) (*ops.Image, error) {
	return s.ReadImage(path, s.Memory.Size()/4)
}

// imageArg returns the image that [imageParam] stands for.
func (s *Session) imageArg(args eval.Args) (eval.Image, error) {
	switch v := args.Value("image").(type) {
	case eval.Image:
		return v, nil
	case eval.String:
		return s.OpenImage(path(args, "image"))
	}
	return s.Image()
}

// loaded returns the photo with its image at hand, at a program's size.
func loaded(ctx context.Context, p stream.Photo, size int) (eval.Image, error) {
	working, err := parallel.Abandoning(ctx, func() (plan.Value, error) { return p.Working(size) })
	if err != nil {
		return eval.Image{}, err
	}
	return eval.Image{Photo: p.Holding(working.Image)}, nil
}

func (s *Session) image(ctx context.Context, args eval.Args) (eval.Value, error) {
	source, err := s.imageArg(args)
	if err != nil || args.Value("size") == nil {
		return source, err
	}
	return loaded(ctx, source.Photo, args.Int("size"))
}

func (s *Session) use(ctx context.Context, args eval.Args) (eval.Value, error) {
	im, err := s.imageArg(args)
	if err == nil {
		im, err = loaded(ctx, im.Photo, args.Int("size")) // with none, its own
	}
	if err == nil {
		err = s.Use(im)
	}
	if err != nil || !s.Interactive {
		return nil, err
	}
	return nil, s.Show(im)
}

func sampleImage(_ context.Context, args eval.Args) (eval.Value, error) {
	return eval.SampleImage(uint64(args.Number("seed"))), nil
}

func (s *Session) imagesOf(_ context.Context, args eval.Args) (eval.Value, error) {
	if data, ok := eval.Get[eval.Dataset](args, "from"); ok {
		s.ledger.read(data.Files...)
		photos := score.Photos(data.Items, s.Bands)
		for i, item := range data.Items {
			photos[i].Load = func() (*ops.Image, error) { return item.ImageBy(s.readImage) }
		}
		return listOf(photos, func(p stream.Photo) eval.Value { return eval.Image{Photo: p} }), nil
	}
	list, err := eval.Files(path(args, "from"))
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = s.OpenImage(string(list[i].(eval.String)))
	}
	return list, err
}

func filesOf(_ context.Context, args eval.Args) (eval.Value, error) {
	return eval.Files(path(args, "folder"))
}

func readMap(_ context.Context, args eval.Args) (eval.Value, error) {
	m, err := imagefile.ReadMap(path(args, "file"))
	if err != nil {
		return nil, err
	}
	return eval.NewMap(plan.MapValue(m)), nil
}

func (s *Session) band(_ context.Context, args eval.Args) (eval.Value, error) {
	return nil, s.Bands.Add(args.Text("name"), path(args, "folder"))
}
