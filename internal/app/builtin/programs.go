package builtin

import (
	"context"
	"slices"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/lang"
)

func programBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("subtree", lang.TreeType, subtree,
			"A part of a program, as data: a whole tree by its name, or a subtree by its number.",
			"(subtree ADS_C14 EVO_O)"),
		define("subtrees", lang.TreeType.List(), subtrees,
			"Every part of a program that gives a map, in the order in which they are written and numbered.",
			"(subtrees ADS_C14)"),
		define("quote", lang.TreeType, quote,
			"An expression as a tree, and not its map. Trees and numbers that are named in it take their places.",
			"(let ((edge (subtree ADS_C14 EVO_O))) (quote (G2 edge)))"),
		define("trees", lang.TreeType.List(), trees,
			"A list of expressions, each taken as quote takes it.", "(trees I_r I_s (G1 I_m))"),
		define("replace", lang.ProgramType, s.with(replace),
			"A program with NEW wherever it had OLD. Each is a tree, a number or a function's name.",
			"(replace ADS_C14 I_m I_s)"),
		define("graft", lang.ProgramType, s.with(graft),
			"A program with NEW at one place: a whole tree by its name, or a subtree by its number.",
			"(graft ADS_C14 EVO_O (subtree ADS_T26 EVO_O))"),
		define("mutate", lang.ProgramType, mutate,
			"A program with one subtree grown anew at random, by the paper's mutation.", "(mutate ADS_C14 :seed 2)"),
		define("cross", lang.ProgramType, cross,
			"A program with a subtree of another at a random place in each tree, by the paper's crossover.",
			"(cross ADS_C14 ADS_T26 :seed 2)"),
		define("ablate", lang.TableType, s.with(ablate),
			"A table of a program's scores with each of its subtrees knocked out in turn.",
			"(ablate ADS_C14 (scenes 2 :reds one))"),
	}
}

// declareProgram declares a program, which goes by the name that a def gave it.
func declareProgram(p *eval.Params, dst **lang.Program, name string) {
	p.Func(lang.Arg(name, lang.ProgramType), func(v eval.Value) { *dst = v.(eval.Program).Labelled() })
}

func declarePosition(p *eval.Params, at *action.Position) {
	p.Func(lang.TreeNameArg("place").Count(1, lang.MaxSeed), func(v eval.Value) {
		if number, ok := v.(eval.Number); ok {
			at.Number = int(number)
		} else {
			at.Tree = string(v.(eval.String))
		}
	})
}

func declareNew(s *Session, p *eval.Params, e *action.Edit) {
	p.Func(lang.Arg("new", lang.TreeType), func(v eval.Value) { e.New = v.(eval.Tree) })
	sets := lang.Option("sets", "what the result's trees may be made of, in place of the program's own", lang.SetsType)
	p.Func(sets, func(v eval.Value) {
		e.Sets = v.(eval.Sets).Sets
		e.New.Uses = slices.Concat(e.New.Uses, s.Scope.Needs(e.Sets.Forms()...))
	})
}

func subtree(p *eval.Params) eval.Run {
	var program *lang.Program
	var at action.Position
	declareProgram(p, &program, "program")
	declarePosition(p, &at)
	return func(context.Context) (eval.Value, error) { return action.Subtree(program, at) }
}

func subtrees(p *eval.Params) eval.Run {
	program := eval.Var[eval.Program](p, programArg())
	return func(context.Context) (eval.Value, error) {
		return listOf(action.Subtrees(program.Program), func(t eval.Tree) eval.Value { return t }), nil
	}
}

func quote(p *eval.Params) eval.Run {
	tree := eval.Var[eval.Tree](p, lang.Arg("expr", lang.TreeType))
	return func(context.Context) (eval.Value, error) { return *tree, nil }
}

func trees(p *eval.Params) eval.Run {
	var list eval.List
	p.Func(lang.Arg("exprs", lang.TreeType).Repeated(), func(v eval.Value) { list = append(list, v) })
	return func(context.Context) (eval.Value, error) { return list, nil }
}

func replace(s *Session, p *eval.Params) eval.Run {
	var e action.Edit
	declareProgram(p, &e.Program, "program")
	old := eval.Var[eval.Tree](p, lang.Arg("old", lang.TreeType))
	declareNew(s, p, &e)
	return func(context.Context) (eval.Value, error) {
		edited, err := e.Replace(old.Node)
		return programValue(edited), err
	}
}

func graft(s *Session, p *eval.Params) eval.Run {
	var e action.Edit
	var at action.Position
	declareProgram(p, &e.Program, "program")
	declarePosition(p, &at)
	declareNew(s, p, &e)
	return func(context.Context) (eval.Value, error) {
		edited, err := e.Graft(at)
		return programValue(edited), err
	}
}

func declareVariation(p *eval.Params, v *action.Variation, help string) {
	p.Uint64(&v.Seed, lang.Seed())
	operator := lang.Option("operator", help).OneOf("gene", "chromosome").Or(lang.Str("gene"))
	p.Func(operator, func(word eval.Value) { v.Chromosome = word == eval.String("chromosome") })
}

func mutate(p *eval.Params) eval.Run {
	var v action.Variation
	var parent *lang.Program
	declareProgram(p, &parent, "program")
	declareVariation(p, &v, "whether one subtree is grown anew, or every tree")
	depth := lang.Option("depth", "the most levels of what is grown").Count(1, 12)
	p.Int(&v.Levels, depth.Or(lang.Num(float64(action.PaperLevels()))))
	return func(context.Context) (eval.Value, error) {
		child, err := v.Mutate(parent)
		return programValue(child), err
	}
}

func cross(p *eval.Params) eval.Run {
	var v action.Variation
	var first, second *lang.Program
	declareProgram(p, &first, "first")
	declareProgram(p, &second, "second")
	declareVariation(p, &v, "whether subtrees come from the second, or all its trees after one cut")
	return func(context.Context) (eval.Value, error) {
		child, err := v.Cross(first, second)
		return programValue(child), err
	}
}

// DeclareAblate declares the options of ablate.
func DeclareAblate(p *eval.Params, r *action.AblateRequest) {
	p.Int(&r.Depth, lang.Option("depth", "knock out only this many levels of each tree").Count(1, lang.MaxSeed))
}

func ablate(s *Session, p *eval.Params) eval.Run {
	var r action.AblateRequest
	declareProgram(p, &r.Program, "program")
	declareData(p, &r.Data)
	DeclareAblate(p, &r)
	return func(ctx context.Context) (eval.Value, error) {
		table, err := action.Ablate(ctx, s.Env(), r)
		return Table{table}, err
	}
}
