package builtin

import (
	"context"
	"fmt"
	"slices"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

func defectBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("known-good", knownGoodType, s.with(knownGood),
			"Prepares images without defects for anomalies: those of a folder or a list, "+
				"or a dataset's that have no target.",
			"(known-good (list (sample 2) (sample 3)))"),
		define("anomalies", lang.MapType, s.with(anomalies),
			"Stentiford's estimator, comparing an image with known-good ones in place of itself.",
			"(anomalies (known-good (sample 2)) :t 50)"),
		define("damage", lang.NumberType, damage,
			"The share of a map that is above a threshold.", "(damage (stentiford) :above 0.95)"),
	}
}

func knownGood(s *Session, p *eval.Params) eval.Run {
	var from eval.Value
	p.Value(&from, lang.Arg("from", lang.StringType, lang.ImageType, lang.ImageType.List(), lang.DatasetType))
	var r lang.Range
	DeclareRange(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		photos, err := goodPhotos(s, from)
		if err != nil {
			return nil, err
		}
		good, err := action.PrepareKnownGood(ctx, s.Env(), photos, r)
		return KnownGood{good}, err
	}
}

func goodPhotos(s *Session, from eval.Value) ([]stream.Photo, error) {
	switch from := from.(type) {
	case Dataset:
		good := slices.DeleteFunc(slices.Clone(from.Items), dataset.Item.HasTarget)
		if len(good) == 0 {
			return nil, fmt.Errorf("%s: every image has a target, so none is known to be good", from.Name)
		}
		return score.Photos(good, nil), nil
	case eval.String:
		photos, err := s.photosIn(from)
		if err == nil && len(photos) == 0 {
			err = fmt.Errorf("%s: there is no image directly in this folder", from)
		}
		return photos, err
	case eval.Image:
		return []stream.Photo{from.Photo}, nil
	}
	return lists.Map(from.(eval.List), func(v eval.Value) stream.Photo { return v.(eval.Image).Photo }), nil
}

func anomalies(s *Session, p *eval.Params) eval.Run {
	good := eval.Var[KnownGood](p, lang.Arg("good", knownGoodType))
	var source eval.Value
	p.Value(&source, imageArg().Or(nil))
	options := lang.StentifordOptions()
	settings := make([]float64, len(options))
	for i, option := range options {
		p.Float(&settings[i], option)
	}
	return func(ctx context.Context) (eval.Value, error) {
		photo, err := s.photo(source)
		if err != nil {
			return nil, err
		}
		r := action.AnomaliesRequest{Good: good.KnownGood, Photo: photo, Options: plan.StentifordOptions(settings)}
		scores, err := action.Anomalies(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		return mapValue(scores), nil
	}
}

func damage(p *eval.Params) eval.Run {
	m := eval.Var[eval.Map](p, lang.Arg("map", lang.MapType))
	var threshold float64
	p.Float(&threshold, aboveOption(0.99))
	return func(context.Context) (eval.Value, error) {
		return eval.Number(shareAbove(m.Value().Map, threshold)), nil
	}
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
