package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

func imageBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("use", lang.NothingType, s.with(use),
			"Sets the image in use, to which bands such as I_r refer.", "(use (sample 2))"),
		define("image", lang.ImageType, s.with(readImage),
			"The image in a file, or else the one in use.", "(image :size 320)"),
		define("sample", lang.ImageType, sampleImage,
			"A generated scene: shelves that hold one red can, among other red things or alone in its colour.",
			"(sample 7 :reds one)"),
		define("smear", lang.ImageType, smearImage,
			`A generated blood smear, with several white cells. The dataset "smears" holds those of seeds 1 to 40.`,
			"(smear 101)"),
		define("images", lang.ImageType.List(), s.with(images),
			"The images of a folder or a dataset. Each is read when it is wanted, "+
				"and refused if its file has changed by then.", "(images (scenes 3))"),
		define("files", lang.StringType.List(), files,
			"The paths of the images in a folder, in name order.", `(files ".")`),
		define("band", lang.NothingType, s.with(band),
			"Supplies an extra band, such as depth, from a folder that holds a map for each photo under the "+
				"photo's name. Programs list theirs under :bands, and evolve may use them all.", ""),
		define("read-map", lang.MapType, readMap,
			"The map in a .npy file or a TIFF of floats, or an image's (r + g + b)/3.", ""),
	}
}

// imageArg takes an image or its file.
func imageArg() lang.Param { return lang.Arg("image", lang.ImageType, lang.StringType) }

// photo returns what the argument of [imageArg] stands for. Left out, it is the image in use.
func (s *Session) photo(v eval.Value) (stream.Photo, error) {
	switch v := v.(type) {
	case eval.Image:
		return v.Photo, nil
	case eval.String:
		return action.OpenPhoto(s.Env(), eval.LocalPath(string(v)))
	}
	im, err := s.Image()
	return im.Photo, err
}

// DeclareRange declares the option that says which stored values are black and white.
func DeclareRange(p *eval.Params, r *lang.Range) {
	p.Func(lang.RangeOption(), func(v eval.Value) { *r = lang.RangeOf(string(v.(eval.String))) })
}

// UseImage makes a photo the image in use, and warns if its range may surprise.
func (s *Session) UseImage(photo stream.Photo) error {
	if err := s.Use(eval.Image{Photo: photo}); err != nil || s.warnedOfRange {
		return err
	}
	current, _ := s.Image() // it is in memory
	im, _ := current.Load()
	s.warnOfRange(photo, stream.RangeWarning(nil, im))
	return nil
}

// warnOfRange speaks only once, since a script's photos are usually all of one kind.
func (s *Session) warnOfRange(photo stream.Photo, warning string) {
	if warning != "" && !s.warnedOfRange {
		s.Observe(action.Warning{Text: photo.Name + ": " + warning})
		s.warnedOfRange = true
	}
}

// declareImage declares an image, :size and :range, and returns the function that reads it.
func declareImage(s *Session, p *eval.Params, arg lang.Param) func(context.Context) (eval.Image, error) {
	var source eval.Value
	size := lang.OwnSize
	p.Value(&source, arg)
	p.Int(&size, lang.Option("size", "the length to which the longer side is scaled").Count(1, 8192))
	var r lang.Range
	DeclareRange(p, &r)
	return func(ctx context.Context) (eval.Image, error) {
		photo, err := s.photo(source)
		if err == nil {
			photo, err = photo.WithRange(r).Read(ctx, size)
		}
		return eval.Image{Photo: photo}, err
	}
}

func readImage(s *Session, p *eval.Params) eval.Run {
	read := declareImage(s, p, imageArg().Or(nil))
	return func(ctx context.Context) (eval.Value, error) { return read(ctx) }
}

func use(s *Session, p *eval.Params) eval.Run {
	read := declareImage(s, p, imageArg())
	return func(ctx context.Context) (eval.Value, error) {
		im, err := read(ctx)
		if err == nil {
			err = s.UseImage(im.Photo)
		}
		if err != nil || !s.Interactive {
			return nil, err
		}
		return nil, s.Show(im)
	}
}

// declareReds declares the option that chooses a kind of generated scene.
func declareReds(p *eval.Params) *action.SceneKind {
	kinds := map[eval.Value]action.SceneKind{eval.String("many"): action.ManyReds, eval.String("one"): action.OneRed}
	kind := new(action.SceneKind)
	option := lang.Option("reds", "whether other things are red too, or only the can, as in the paper's photos")
	p.Func(option.OneOf("many", "one").Or(lang.Str("many")), func(v eval.Value) { *kind = kinds[v] })
	return kind
}

func seedArg() lang.Param { return lang.Arg("seed").Count(0, lang.MaxSeed).Or(lang.Num(1)) }

func smearImage(p *eval.Params) eval.Run {
	var seed uint64
	p.Uint64(&seed, seedArg())
	return func(context.Context) (eval.Value, error) { return imageValue(action.Smear.Photo(seed)), nil }
}

func sampleImage(p *eval.Params) eval.Run {
	var seed uint64
	p.Uint64(&seed, seedArg())
	kind := declareReds(p)
	return func(context.Context) (eval.Value, error) { return imageValue(kind.Photo(seed)), nil }
}

func images(s *Session, p *eval.Params) eval.Run {
	var from eval.Value
	p.Value(&from, lang.Arg("from", lang.StringType, lang.DatasetType))
	var r lang.Range
	DeclareRange(p, &r)
	inRange := func(photo stream.Photo) eval.Value { return imageValue(photo.WithRange(r)) }
	return func(context.Context) (eval.Value, error) {
		if data, ok := from.(Dataset); ok {
			return listOf(score.Photos(data.Items, s.Bands), inRange), nil
		}
		photos, err := s.photosIn(from.(eval.String))
		return listOf(photos, inRange), err
	}
}

func (s *Session) photosIn(folder eval.String) (photos []stream.Photo, err error) {
	paths, err := eval.Files(eval.LocalPath(string(folder)))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		photo, err := s.photo(path)
		if err != nil {
			return nil, err
		}
		photos = append(photos, photo)
	}
	return photos, nil
}

func files(p *eval.Params) eval.Run {
	var folder string
	p.Path(&folder, lang.Arg("folder", lang.StringType))
	return func(context.Context) (eval.Value, error) { return eval.Files(folder) }
}

func band(s *Session, p *eval.Params) eval.Run {
	var name, folder string
	p.Text(&name, lang.Arg("name", lang.StringType))
	p.Path(&folder, lang.Arg("folder", lang.StringType))
	return func(context.Context) (eval.Value, error) { return nil, s.Bands.Add(name, folder) }
}

func readMap(p *eval.Params) eval.Run {
	var file string
	p.Path(&file, lang.Arg("file", lang.StringType))
	return func(context.Context) (eval.Value, error) {
		m, err := imagefile.ReadMap(file)
		if err != nil {
			return nil, err
		}
		return mapValue(m), nil
	}
}
