package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/lang"
)

func scoreBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("score", lang.TableType, s.with(scoreEntrants),
			"How well a program, each of a list, or a folder of maps named after the photos, "+
				"finds the targets of a dataset.",
			"(score ADS_T26 (scenes 4))"),
		define("compare", lang.TableType, s.with(compare),
			"The scores on test data of the classic models, one of them trained on DATA, "+
				"and of any programs or folders of maps.",
			"(compare (scenes 2) ADS_T26 :test (scenes 2 :seed 9))"),
		define("train-itti", lang.ProgramType, s.with(trainItti),
			"Itti and Koch's trained strategy: their feature maps, weighted to find the targets of a dataset.",
			"(train-itti (scenes 4))"),
		define("figure", lang.NumberType, figure,
			"One number of a table, under the name that --json gives it. In scores, ROW is a program's name "+
				"or number. In measurements, it is an object's number, or a class for that class's total; without "+
				"it you get the total of all.",
			`(figure (score ADS_T26 (scenes 4)) "fitness")`),
	}
}

// entrantArg takes what can be scored: programs, and folders of maps.
func entrantArg() lang.Param {
	return lang.Arg("program", lang.ProgramType, lang.ProgramType.List(), lang.StringType)
}

func declareEntrants(p *eval.Params, e *action.Entrants, arg lang.Param) {
	p.Each(arg, func(v eval.Value) {
		if program, ok := v.(eval.Program); ok {
			e.Programs = append(e.Programs, program.Labelled())
		} else {
			e.Folders = append(e.Folders, eval.LocalPath(string(v.(eval.String))))
		}
	})
}

// DeclareMetrics declares the option that asks for the field's metrics, or does without them.
func DeclareMetrics(p *eval.Params, e *action.Entrants) {
	const help = "whether to add saliency metrics such as AUC, which labels of fixations get by default"
	p.Func(lang.Option("metrics", help).OneOf("yes", "no"), func(v eval.Value) {
		e.Metrics = new(v == eval.String("yes"))
	})
}

// DeclareMaxEscapes declares the option that asks for a threshold.
func DeclareMaxEscapes(p *eval.Params, r *action.ScoreRequest) {
	const help = "choose a threshold at which at most this share of the photos with a target get no detection"
	p.OptionalFloat(&r.MaxEscapes, lang.Option("max-escapes", help).Between(0, 1))
}

// DeclareCompare declares the options of compare.
func DeclareCompare(p *eval.Params, r *action.CompareRequest) {
	DeclareTest(p, &r.Split, "data to score on")
	DeclareMetrics(p, &r.Entrants)
	DeclareRange(p, &r.Range)
}

func scoreEntrants(s *Session, p *eval.Params) eval.Run {
	var r action.ScoreRequest
	declareEntrants(p, &r.Entrants, entrantArg())
	declareData(p, &r.Data)
	DeclareMetrics(p, &r.Entrants)
	DeclareRange(p, &r.Range)
	DeclareMaxEscapes(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		table, err := action.Score(ctx, s.Env(), r)
		return Table{table}, err
	}
}

func compare(s *Session, p *eval.Params) eval.Run {
	var r action.CompareRequest
	declareData(p, &r.Split.Data)
	declareEntrants(p, &r.Entrants, entrantArg().Repeated().Or(nil))
	DeclareCompare(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		table, err := action.Compare(ctx, s.Env(), r)
		return Table{table}, err
	}
}

func trainItti(s *Session, p *eval.Params) eval.Run {
	var data action.Data
	declareData(p, &data)
	var r lang.Range
	DeclareRange(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		program, err := action.TrainItti(ctx, s.Env(), data, r)
		return programValue(program), err
	}
}

func figure(p *eval.Params) eval.Run {
	var name string
	var table, which eval.Value
	p.Value(&table, lang.Arg("table", lang.TableType))
	p.Text(&name, lang.Arg("name", lang.StringType))
	p.Value(&which, lang.Arg("row", lang.StringType).Count(1, lang.MaxSeed).Or(nil))
	return func(context.Context) (eval.Value, error) {
		if m, ok := table.(Measurements); ok {
			v, err := m.figure(name, which)
			return eval.Number(v), err
		}
		if which == nil {
			which = eval.Number(1)
		}
		row, err := table.(Table).row(which)
		if err != nil {
			return nil, err
		}
		figures, err := figuresOf(row)
		if err != nil {
			return nil, err
		}
		v, ok := figures[name]
		if !ok {
			names := strings.Join(slices.Sorted(maps.Keys(figures)), ", ")
			return nil, fmt.Errorf("the table has no figure %q; it has %s", name, names)
		}
		return eval.Number(v), nil
	}
}

// row returns the one that a number, counting from 1, or a program's name stands for.
func (t Table) row(which eval.Value) (action.Row, error) {
	for i, row := range t.Rows {
		if which == eval.Number(i+1) || which == eval.String(row.Name) {
			return row, nil
		}
	}
	return action.Row{}, fmt.Errorf("there is no row %s in a table of %d", eval.AsLiteral(which), len(t.Rows))
}

// figuresOf returns a row's numbers under their keys in JSON.
func figuresOf(row action.Row) (map[string]float64, error) {
	encoded, err := json.Marshal(row)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	figures := map[string]float64{}
	for key, raw := range fields {
		if v, err := strconv.ParseFloat(string(raw), 64); err == nil {
			figures[key] = v
		}
	}
	return figures, nil
}
