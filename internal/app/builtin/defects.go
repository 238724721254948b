package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/stentiford"
)

const knownGoodType lang.Type = "known-good set"

// KnownGood are images without defects, converted once for the estimator.
type KnownGood struct {
	names   []string
	colours []stentiford.Colours
}

func (KnownGood) Type() lang.Type { return knownGoodType }

func (k KnownGood) String() string { return text.Count(len(k.names), "known-good image") }

func (s *Session) defects() []eval.Builtin {
	return []eval.Builtin{
		define("known-good", knownGoodType, s.knownGood, "Prepares images without defects for anomalies: those of a folder or a list, or a dataset's that have no target.", "(known-good (list (sample 2) (sample 3)))",
			lang.Arg("from", lang.StringType, lang.ImageType, lang.ImageType.List(), lang.DatasetType)),
		define("anomalies", lang.MapType, s.anomalies, "Stentiford's estimator, comparing an image with known-good ones in place of itself.", "(anomalies (known-good (sample 2)) :t 50)",
			append([]lang.Param{lang.Arg("good", knownGoodType), imageParam()}, lang.StentifordOptions()...)...),
		define("damage", lang.NumberType, damage, "The share of a map that is above a threshold.", "(damage (stentiford) :above 0.95)",
			lang.Arg("map", lang.MapType), aboveOption(0.99)),
	}
}

// goodPhotos returns the photos that the argument of known-good stands for.
func (s *Session) goodPhotos(ctx context.Context, args eval.Args) (photos []stream.Photo, err error) {
	switch from := args.Value("from").(type) {
	case eval.Dataset:
		if photos = score.Photos(slices.DeleteFunc(slices.Clone(from.Items), dataset.Item.HasTarget), nil); len(photos) == 0 {
			return nil, fmt.Errorf("%s: every image has a target, so none is known to be good", from.Name)
		}
		return photos, nil
	case eval.String:
		list, err := s.imagesOf(ctx, args)
		if err != nil {
			return nil, err
		}
		if len(list.(eval.List)) == 0 {
			return nil, fmt.Errorf("%s: there is no image directly in this folder", from)
		}
		args = eval.Args{"from": {list}}
	}
	for _, im := range eval.Each[eval.Image](args, "from") {
		photos = append(photos, im.Photo)
	}
	if len(photos) == 0 {
		return nil, errors.New("the list of known-good images is empty")
	}
	return photos, nil
}

func (s *Session) knownGood(ctx context.Context, args eval.Args) (eval.Value, error) {
	photos, err := s.goodPhotos(ctx, args)
	if err != nil {
		return nil, err
	}
	good, bytes := KnownGood{colours: make([]stentiford.Colours, len(photos))}, int64(0)
	for _, photo := range photos {
		good.names, bytes = append(good.names, photo.Name), bytes+3*int64(photo.Size.X)*int64(photo.Size.Y)
	}
	if bytes > s.Memory.Size()/2 {
		return nil, fmt.Errorf("%s would take %d MB, over half the memory budget: use fewer, or raise --memory", good, bytes>>20)
	}
	return good, parallel.For(ctx, len(photos), func(_, i int) error {
		return func() error {
			im, err := photos[i].Load()
			if err == nil {
				good.colours[i] = stentiford.Cone(im)
			}
			return err
		}()
	})
}

func (s *Session) anomalies(ctx context.Context, args eval.Args) (eval.Value, error) {
	source, err := s.imageArg(args)
	if err != nil {
		return nil, err
	}
	im, err := source.Load()
	if err != nil {
		return nil, err
	}
	good := args.Value("good").(KnownGood)
	if Spares(source.Name, good.names...) != nil {
		s.Note("warning: %s is one of the known-good images, so it is compared with itself", source.Name)
	}
	var settings []float64
	for _, option := range lang.StentifordOptions() {
		settings = append(settings, args.Number(option.Name))
	}
	scores, err := stentiford.Estimate(ctx, stentiford.Cone(im), good.colours, plan.StentifordOptions(settings))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	return eval.NewMap(plan.MapValue(scores)), nil
}

func damage(_ context.Context, args eval.Args) (eval.Value, error) {
	return eval.Number(shareAbove(mapArg(args, "map").Map, args.Number("above"))), nil
}

func shareAbove(m ops.Map, threshold float64) float64 {
	count := 0
	for _, v := range m.Pix {
		if v > float32(threshold) {
			count++
		}
	}
	return float64(count) / float64(len(m.Pix))
}
