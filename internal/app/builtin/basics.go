package builtin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
)

// maxItems bounds the lists that range makes, and maxText the strings that str makes.
const (
	maxItems = 1_000_000
	maxText  = 16 << 20
)

func basicBuiltins(s *Session) []eval.Builtin {
	list := define("list", lang.AnyType.List(), makeList, "A list of values of one type.", "(list 1 2 4)")
	list.Derive = commonList
	nth := define("nth", lang.AnyType, nthItem, "An item of a list, counting from 1.", `(nth (list "a" "b") 2)`)
	nth.Derive = func(args []lang.Type) lang.Type {
		element, _ := args[0].Element()
		return element
	}
	return []eval.Builtin{
		list, nth,
		define("length", lang.NumberType, length,
			"How many items a list has, or photos a dataset; or how many fixations, detections or objects there are.",
			"(length (scenes 5))"),
		define("range", lang.NumberType.List(), numbers,
			"The numbers from one to another, both included.", "(range 0 135 45)"),
		define("print", lang.NothingType, s.with(printValues),
			"Writes values on one line, with spaces between.", `(print "mean:" (mean I_v))`),
		define("str", lang.StringType, join,
			"Joins values into one string.", `(str "blur-" 4 ".png")`),
		define("name", lang.StringType, nameOf,
			"The name of a program, an image or a dataset; or a file's name without its folder and extension.",
			`(name "photos/street.jpg")`),
		define("number", lang.NumberType, parseNumber,
			"The number that a string spells.", `(number "0.5")`),
		define("args", lang.StringType.List(), s.with(allArgs),
			"The arguments that follow the script's name in dorsal run.", "(args)"),
		define("arg", lang.StringType, s.with(oneArg),
			"One of the script's arguments, counting from 1.", `(arg 1 "street.jpg")`),
		define("exit", lang.NothingType, exit,
			"Ends the script, or the session, with an exit status.", "(if (> (mean I_v) 0.99) (exit 3))"),
	}
}

func commonList(args []lang.Type) lang.Type {
	common := lang.AnyType
	for _, t := range args {
		joined, ok := common.Join(t)
		if !ok {
			return ""
		}
		common = joined
	}
	return common.List()
}

// declareValues declares any number of values of any type.
func declareValues(p *eval.Params) *eval.List {
	values := new(eval.List)
	p.Func(lang.Arg("values", lang.AnyType).Repeated().Or(nil), func(v eval.Value) { *values = append(*values, v) })
	return values
}

func makeList(p *eval.Params) eval.Run {
	values := declareValues(p)
	return func(context.Context) (eval.Value, error) { return *values, nil }
}

func nthItem(p *eval.Params) eval.Run {
	list := eval.Var[eval.List](p, lang.Arg("list", lang.AnyType.List()))
	var n int
	p.Int(&n, lang.Arg("n").Count(1, lang.MaxSeed))
	return func(context.Context) (eval.Value, error) {
		if n > len(*list) {
			return nil, fmt.Errorf("there is no item %d in a list of %d", n, len(*list))
		}
		return (*list)[n-1], nil
	}
}

func length(p *eval.Params) eval.Run {
	var v eval.Value
	p.Value(&v, lang.Arg("list", lang.AnyType.List(), lang.DatasetType, lang.PathType, lang.ObjectsType))
	return func(context.Context) (eval.Value, error) {
		if data, ok := v.(Dataset); ok {
			return eval.Number(len(data.Items)), nil
		}
		return eval.Number(len(v.(eval.Collection).Items())), nil
	}
}

func numbers(p *eval.Params) eval.Run {
	var from, to, step float64
	p.Float(&from, lang.Arg("from", lang.NumberType))
	p.Float(&to, lang.Arg("to", lang.NumberType))
	p.Float(&step, lang.Arg("step", lang.NumberType).Or(lang.Num(1)))
	return func(context.Context) (eval.Value, error) {
		if step == 0 {
			return nil, errors.New("a range's step cannot be 0")
		}
		last := math.Floor((to-from)/step + 1e-9) // so that 0 to 0.3 by 0.1 reaches its end
		if !(last < maxItems) {
			return nil, fmt.Errorf("this range has more than the limit of %d numbers", maxItems)
		}
		list := eval.List{}
		for i := 0.0; i <= last; i++ {
			list = append(list, eval.Number(from+float64(i*step)))
		}
		return list, nil
	}
}

func printValues(s *Session, p *eval.Params) eval.Run {
	values := declareValues(p)
	return func(context.Context) (eval.Value, error) {
		for _, v := range *values {
			if err := s.ShowPicture(v); err != nil {
				return nil, err
			}
		}
		return nil, s.Println(strings.Join(lists.Map(*values, Describe), " "))
	}
}

func join(p *eval.Params) eval.Run {
	values := declareValues(p)
	return func(context.Context) (eval.Value, error) {
		var joined strings.Builder
		for _, v := range *values {
			part, isString := v.(eval.String)
			if !isString {
				part = eval.String(Describe(v))
			}
			if joined.Len()+len(part) > maxText {
				return nil, fmt.Errorf("this string is longer than the limit of %d MB", maxText>>20)
			}
			joined.WriteString(string(part))
		}
		return eval.String(joined.String()), nil
	}
}

func nameOf(p *eval.Params) eval.Run {
	var v eval.Value
	p.Value(&v, lang.Arg("value", lang.StringType, lang.ImageType, lang.ProgramType, lang.DatasetType))
	return func(context.Context) (eval.Value, error) {
		switch v := v.(type) {
		case eval.Program:
			return eval.String(v.Labelled().Name), nil
		case Dataset:
			return eval.String(v.Name), nil
		case eval.Image:
			return eval.String(fileio.Stem(v.Name)), nil
		}
		return eval.String(fileio.Stem(eval.LocalPath(string(v.(eval.String))))), nil
	}
}

func parseNumber(p *eval.Params) eval.Run {
	var written string
	p.Text(&written, lang.Arg("text", lang.StringType))
	return func(context.Context) (eval.Value, error) {
		if atom := strings.TrimSpace(written); atom != "" {
			kind, _, v := parser.Classify(atom)
			if kind == lang.NumberNode && !math.IsInf(v, 0) {
				return eval.Number(v), nil
			}
		}
		return nil, fmt.Errorf("%q is not a number", written)
	}
}

func allArgs(s *Session, _ *eval.Params) eval.Run {
	return func(context.Context) (eval.Value, error) {
		return listOf(s.Args, func(arg string) eval.Value { return eval.String(arg) }), nil
	}
}

func oneArg(s *Session, p *eval.Params) eval.Run {
	var n int
	var fallback eval.Value
	p.Int(&n, lang.Arg("n").Count(1, lang.MaxSeed))
	p.Value(&fallback, lang.Arg("default", lang.StringType).Or(nil))
	return func(context.Context) (eval.Value, error) {
		switch {
		case n <= len(s.Args):
			return eval.String(s.Args[n-1]), nil
		case fallback == nil:
			return nil, fmt.Errorf("the script needs %s, and was given %d", text.Count(n, "argument"), len(s.Args))
		}
		return fallback, nil
	}
}
