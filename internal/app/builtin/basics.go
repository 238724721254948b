package builtin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
)

// maxItems bounds the lists that range makes, and maxText the strings that str makes.
const (
	maxItems = 1_000_000
	maxText  = parser.MaxBytes
)

func (s *Session) basics() []eval.Builtin {
	anyList, values := lang.Arg("list", lang.AnyType.List()), lang.Arg("values", lang.AnyType).Repeated().Or(nil)
	list := define("list", lang.AnyType.List(), makeList, "A list of values of one type.", "(list 1 2 4)", values)
	list.Derive = commonList
	nth := define("nth", lang.AnyType, nthItem, "An item of a list, counting from 1.", `(nth (list "a" "b") 2)`, anyList, lang.Arg("n").Count(1, lang.MaxSeed))
	nth.Derive = func(args []lang.Type) lang.Type {
		element, _ := args[0].Element()
		return element
	}
	return []eval.Builtin{
		list, nth,
		define("length", lang.NumberType, length, "How many items a list has, or photos a dataset.", "(length (scenes 5))",
			lang.Arg("list", lang.AnyType.List(), lang.DatasetType)),
		define("range", lang.NumberType.List(), numbers, "The numbers from one to another, both included.", "(range 0 135 45)",
			lang.Arg("from", lang.NumberType), lang.Arg("to", lang.NumberType), lang.Arg("step", lang.NumberType).Or(lang.Num(1))),
		define("print", lang.NothingType, s.print, "Writes values on one line, with spaces between.", `(print "mean:" (mean I_v))`, values),
		define("str", lang.StringType, join, "Joins values into one string.", `(str "blur-" 4 ".png")`, values),
		define("name", lang.StringType, nameOf, "The name of a program, an image or a dataset; or a file's name without its folder and extension.", `(name "photos/street.jpg")`,
			lang.Arg("value", lang.StringType, lang.ImageType, lang.ProgramType, lang.DatasetType)),
		define("number", lang.NumberType, parseNumber, "The number that a string spells.", `(number "0.5")`, lang.Arg("text", lang.StringType)),
		define("args", lang.StringType.List(), s.allArgs, "The arguments that follow the script's name in dorsal run.", "(args)"),
		define("arg", lang.StringType, s.oneArg, "One of the script's arguments, counting from 1.", `(arg 1 "street.jpg")`,
			lang.Arg("n").Count(1, lang.MaxSeed), lang.Arg("default", lang.StringType).Or(nil)),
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

func makeList(_ context.Context, args eval.Args) (eval.Value, error) {
	return eval.List(args["values"]), nil
}

func nthItem(_ context.Context, args eval.Args) (eval.Value, error) {
	list := args.Value("list").(eval.List)
	if args.Int("n") > len(list) {
		return nil, fmt.Errorf("there is no item %d in a list of %d", args.Int("n"), len(list))
	}
	return list[args.Int("n")-1], nil
}

func length(_ context.Context, args eval.Args) (eval.Value, error) {
	if data, ok := eval.Get[eval.Dataset](args, "list"); ok {
		return eval.Number(len(data.Items)), nil
	}
	return eval.Number(len(args.Value("list").(eval.List))), nil
}

func numbers(_ context.Context, args eval.Args) (eval.Value, error) {
	from, step := args.Number("from"), args.Number("step")
	last := math.Floor((args.Number("to")-from)/step + 1e-9) // so that 0 to 0.3 by 0.1 reaches its end
	if step == 0 {
		return nil, errors.New("a range's step cannot be 0")
	}
	if !(last < maxItems) {
		return nil, fmt.Errorf("this range has more than the limit of %d numbers", maxItems)
	}
	list := eval.List{}
	for i := 0.0; i <= last; i++ {
		list = append(list, eval.Number(from+float64(i*step)))
	}
	return list, nil
}

func (s *Session) print(_ context.Context, args eval.Args) (eval.Value, error) {
	var words []string
	for _, v := range args["values"] {
		if err := s.ShowPicture(v); err != nil {
			return nil, err
		}
		words = append(words, Describe(v))
	}
	_, err := fmt.Fprintln(s.Out, strings.Join(words, " "))
	return nil, err
}

func join(_ context.Context, args eval.Args) (eval.Value, error) {
	var joined strings.Builder
	for _, v := range args["values"] {
		part, isString := v.(eval.String)
		if !isString {
			part = eval.String(Describe(v))
		}
		if joined.WriteString(string(part)); joined.Len() > maxText {
			return nil, fmt.Errorf("this string is longer than the limit of %d MB", maxText>>20)
		}
	}
	return eval.String(joined.String()), nil
}

// Stem returns a file's name without its folder and extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func nameOf(_ context.Context, args eval.Args) (eval.Value, error) {
	switch v := args.Value("value").(type) {
	case eval.Program:
		return eval.String(v.Name), nil
	case eval.Dataset:
		return eval.String(v.Name), nil
	case eval.Image:
		return eval.String(Stem(v.Name)), nil
	}
	return eval.String(Stem(path(args, "value"))), nil
}

func parseNumber(_ context.Context, args eval.Args) (eval.Value, error) {
	if written := strings.TrimSpace(args.Text("text")); written != "" {
		if kind, _, v := parser.Classify(written); kind == lang.NumberNode && !math.IsInf(v, 0) {
			return eval.Number(v), nil
		}
	}
	return nil, fmt.Errorf("%q is not a number", args.Text("text"))
}

func (s *Session) allArgs(context.Context, eval.Args) (eval.Value, error) {
	return listOf(s.Args, func(arg string) eval.Value { return eval.String(arg) }), nil
}

func (s *Session) oneArg(_ context.Context, args eval.Args) (eval.Value, error) {
	switch n := args.Int("n"); {
	case n <= len(s.Args):
		return eval.String(s.Args[n-1]), nil
	case args.Value("default") == nil:
		return nil, fmt.Errorf("the script needs %s, and was given %d", text.Count(n, "argument"), len(s.Args))
	}
	return args.Value("default"), nil
}

func listOf[T any](items []T, value func(T) eval.Value) eval.List {
	list := make(eval.List, len(items))
	for i, item := range items {
		list[i] = value(item)
	}
	return list
}
