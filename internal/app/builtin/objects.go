package builtin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
)

// The values of outlining.
type (
	Objects      struct{ *action.Objects }
	Measurements struct{ *action.Measurements }
)

func (Objects) Type() lang.Type      { return lang.ObjectsType }
func (Measurements) Type() lang.Type { return lang.TableType }

// Compact implements [eval.Compactable].
func (o Objects) Compact(c *eval.Compactor) eval.Value {
	const objectBytes, runBytes = 120, 12
	objects := *o.Objects
	objects.Photo = c.Photo(objects.Photo)
	for _, object := range objects.Objects {
		c.Count(int64(objectBytes + runBytes*len(object.Mask.Runs)))
	}
	return Objects{&objects}
}

// Compact implements [eval.Compactable].
func (m Measurements) Compact(c *eval.Compactor) eval.Value {
	measured := *m.Measurements
	measured.Objects = Objects{m.Objects}.Compact(c).(Objects).Objects
	c.Count(int64(8 * len(m.Rows) * len(m.Columns)))
	return Measurements{&measured}
}

func objectBuiltins(s *Session) []eval.Builtin {
	const (
		outliner = `(ads red :sets extended (EFI_red :class "red" :least-area 50 (* 2 I_m I_y))) `
		red      = "(objects (> (* I_m I_y) 0.5))"
	)
	return []eval.Builtin{
		define("outline", lang.ObjectsType, s.with(outline),
			"The objects that an outliner finds in an image, each with its class.", outliner+"(outline red)"),
		define("objects", lang.ObjectsType, s.with(objectsOfMap),
			"The connected parts of a map above a threshold, as objects of an image. Pixels that share a corner join.",
			"(objects (* I_m I_y) :above 0.5)"),
		define("watershed", lang.ObjectsType, watershed,
			"Separates objects that touch. Each patch where SEEDS is above 0.5 grows into one object, taking "+
				"the highest pixels of HEIGHTS, or else of SEEDS, first. An object with no seed is dropped.",
			"(let ((d (distance (* I_m I_y)))) (watershed (objects (> d 0)) (> d 4) d))"),
		define("fill-holes", lang.ObjectsType, fillHoles,
			"Fills each object's holes: the background that it alone surrounds.", "(fill-holes "+red+")"),
		define("sized", lang.ObjectsType, sized,
			"The objects whose areas lie between two bounds, both included.", "(sized "+red+" :least 200)"),
		define("object-map", lang.MapType, objectMap,
			"The number of each pixel's object, counting from 1, with 0 for the background.",
			"(object-map "+red+")"),
		define("measure", lang.TableType, measure,
			"A table with a row for each object: its centre, area, perimeter, axes, "+
				"mean of each channel and confidence.",
			`(measure (sized `+red+` :least 500) :pixel-size "0.5mm")`),
		define("column", lang.NumberType.List(), column,
			"One measurement of each object, under its name in the table.",
			`(column (measure (sized `+red+` :least 500)) "area")`),
		define("mistakes", lang.PictureType, s.with(mistakes),
			"The photos of a dataset on which an outliner does worst: "+draw.MistakesLegend+".",
			outliner+"(mistakes red (scenes 2))"),
	}
}

// DeclareClasses declares the option that picks some of an outliner's classes.
func DeclareClasses(p *eval.Params, classes *[]string, help string) {
	p.Texts(classes, lang.Option("class", help, lang.StringType, lang.StringType.List(), lang.NumberType))
}

// DeclarePixelSize declares the option that adds measurements in real units.
func DeclarePixelSize(p *eval.Params, size *action.Length) {
	option := lang.Option("pixel-size", "the side of a pixel, such as 0.02mm, for real units", lang.StringType)
	p.Func(option.Vetted(parses(action.ParseLength)), func(v eval.Value) {
		*size, _ = action.ParseLength(eval.AsLiteral(v).Text) // it has been vetted
	})
}

func outline(s *Session, p *eval.Params) eval.Run {
	var classes []string
	look := declareLook(s, p, programArg())
	DeclareClasses(p, &classes, "the classes to report, by name or number")
	return func(ctx context.Context) (eval.Value, error) {
		program := look.program.(eval.Program).Program
		if err := stream.CheckOutliner(program); err != nil {
			return nil, err
		}
		program, err := program.Only(classes)
		if err != nil {
			return nil, err
		}
		look.program = programValue(program)
		request, err := look.request()
		if err != nil {
			return nil, err
		}
		objects, err := action.OutlinePhoto(ctx, request)
		if err != nil {
			return nil, err
		}
		s.warnOfProgramsRange(program, objects.Photo, objects.RangeWarning)
		return Objects{objects}, nil
	}
}

func objectsOfMap(s *Session, p *eval.Params) eval.Run {
	var image eval.Value
	var floor float64
	var class string
	m := eval.Var[eval.Map](p, lang.Arg("map", lang.MapType))
	p.Value(&image, imageArg().Or(nil))
	p.Float(&floor, aboveOption(0.5))
	p.Text(&class, lang.Option("class", "the objects' class", lang.StringType).Or(lang.Str(label.DefaultClass)))
	return func(context.Context) (eval.Value, error) {
		photo, err := s.photo(image)
		if err != nil {
			return nil, err
		}
		objects, err := action.ObjectsOf(onPixels(*m), float32(floor), class, photo)
		return Objects{objects}, err
	}
}

// onPixels returns a map on level 1 of its pyramid.
func onPixels(m eval.Map) ops.Map { return m.Value().Covering(m.Value().Grid.Base) }

func declareObjects(p *eval.Params) *Objects {
	return eval.Var[Objects](p, lang.Arg("objects", lang.ObjectsType))
}

func watershed(p *eval.Params) eval.Run {
	var heights eval.Value
	objects := declareObjects(p)
	seeds := eval.Var[eval.Map](p, lang.Arg("seeds", lang.MapType))
	p.Value(&heights, lang.Arg("heights", lang.MapType).Or(nil))
	return func(context.Context) (eval.Value, error) {
		if heights == nil {
			heights = *seeds
		}
		parted, err := objects.Watershed(onPixels(*seeds), onPixels(heights.(eval.Map)))
		return Objects{parted}, err
	}
}

func fillHoles(p *eval.Params) eval.Run {
	objects := declareObjects(p)
	return func(context.Context) (eval.Value, error) { return Objects{objects.FillHoles()}, nil }
}

func sized(p *eval.Params) eval.Run {
	var least float64
	most := math.Inf(1)
	objects := declareObjects(p)
	p.Float(&least, lang.Option("least", "the fewest pixels").Between(0, lang.MaxSeed))
	p.Float(&most, lang.Option("most", "the most pixels").Between(0, lang.MaxSeed))
	return func(context.Context) (eval.Value, error) { return Objects{objects.Sized(least, most)}, nil }
}

func objectMap(p *eval.Params) eval.Run {
	objects := declareObjects(p)
	return func(context.Context) (eval.Value, error) { return mapValue(objects.Numbers()), nil }
}

func measure(p *eval.Params) eval.Run {
	var pixel action.Length
	objects := declareObjects(p)
	DeclarePixelSize(p, &pixel)
	return func(context.Context) (eval.Value, error) {
		measured, err := objects.Measure(pixel)
		return Measurements{measured}, err
	}
}

func column(p *eval.Params) eval.Run {
	var table eval.Value
	var name string
	p.Value(&table, lang.Arg("table", lang.TableType))
	p.Text(&name, lang.Arg("name", lang.StringType))
	return func(context.Context) (eval.Value, error) {
		m, ok := table.(Measurements)
		if !ok {
			return nil, errors.New("column takes a table from measure; for a score, use figure")
		}
		values, err := m.Column(name)
		return listOf(values, func(v float64) eval.Value { return eval.Number(v) }), err
	}
}

// figure returns one measurement of the object with a number, or a total of the class with a name.
// With neither, it is the total of all classes.
func (m Measurements) figure(name string, row eval.Value) (float64, error) {
	if n, isNumber := row.(eval.Number); isNumber {
		values, err := m.Column(name)
		if err != nil {
			return 0, err
		}
		if int(n) > len(values) {
			return 0, fmt.Errorf("there is no row %d in a table of %d", int(n), len(values))
		}
		return values[int(n)-1], nil
	}
	sums := map[string]float64{}
	for _, t := range m.Totals(m.PixelSize) {
		if row == nil || row == eval.String(t.Class) {
			sums["count"] += float64(t.Count)
			sums["area"] += float64(t.Area)
			sums["share"] += t.Share
			if m.PixelSize.Unit != "" {
				sums[m.PixelSize.AreaColumn()] += t.RealArea
			}
		}
	}
	if len(sums) == 0 {
		return 0, fmt.Errorf("the table has no class %s", eval.AsLiteral(row))
	}
	sum, ok := sums[name]
	if !ok {
		names := text.List(slices.Sorted(maps.Keys(sums)), "and")
		return 0, fmt.Errorf("the totals are %s; for an object's %s, give its row's number", names, name)
	}
	return sum, nil
}

func mistakes(s *Session, p *eval.Params) eval.Run {
	var r action.ScoreRequest
	declareEntrants(p, &r.Entrants, programArg())
	declareData(p, &r.Data)
	return func(ctx context.Context) (eval.Value, error) {
		if err := stream.CheckOutliner(r.Programs[0]); err != nil {
			return nil, err
		}
		table, err := action.Score(ctx, s.Env(), r)
		if err != nil {
			return nil, err
		}
		sheet, err := table.MistakeSheet(ctx, s.Env())
		if err != nil {
			return nil, err
		}
		return Page(text.Line(r.Programs[0].Name)+": "+draw.MistakesLegend, sheet), nil
	}
}
