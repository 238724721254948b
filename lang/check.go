package lang

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxExpansion bounds the nodes that a call of a defn stands for.
	MaxExpansion = 100_000
	// maxWork bounds those of a whole script, and maxErrors what is reported of it.
	maxWork   = 50_000_000
	maxErrors = 500
)

// A Statement is a top-level form that has passed the checker.
type Statement struct {
	Form  *Node
	Expr  *Node // what to evaluate; nil if the form only declares
	Type  Type
	Binds []*Definition // once it has run. A def or a recipe binds one name, to the value of Expr
}

// An Importer finds and parses the file that an import names. from is the importing script.
// It returns the same key for the same file, however it was named.
type Importer func(name string, from *Source) (key string, file *File, err error)

// Check checks a script in a scope, which it leaves as it is. The error joins all that it found.
func Check(forms []*Node, scope *Scope, importer Importer) ([]Statement, error) {
	c := newChecker(scope, importer)
	statements := c.script(forms)
	c.uncalled(statements)
	return statements, errors.Join(c.errs...)
}

// Declarations is [Check] for the forms of a file that import takes. It passes over the rest.
func Declarations(file *File, scope *Scope, importer Importer) ([]Statement, error) {
	c := newChecker(scope, importer)
	return c.declarations(file), errors.Join(c.errs...)
}

type checker struct {
	scope    *Scope
	errs     []error
	faults   int // repeats included
	reported map[string]bool

	importer  Importer
	importing []importStep
	imported  map[string][]Statement

	program  *programContext // nil outside trees and models
	calls    []openCall
	called   map[*Defn]bool
	nodes    int // met so far, with defns expanded
	measures int // how many of them depend on a statistic
}

func newChecker(scope *Scope, importer Importer) *checker {
	return &checker{
		scope: scope.child(), importer: importer,
		reported: map[string]bool{}, imported: map[string][]Statement{}, called: map[*Defn]bool{},
	}
}

// fail records an error once, and returns the type that keeps it from causing others.
func (c *checker) fail(err error) Type {
	c.faults++
	if len(c.errs) > maxErrors {
		return AnyType
	}
	e, placed := err.(*Error)
	if key := err.Error(); c.reported[key] {
		return AnyType
	} else if c.reported[key] = true; placed && len(c.calls) > 0 && c.calls[0].site != nil && c.calls[0].site.Span != e.Span {
		first := c.calls[0]
		e.Hint = strings.TrimSpace(fmt.Sprintf("%s\nin %s, called at %s", e.Hint, first.defn.Name, first.site.Span))
	}
	if c.errs = append(c.errs, err); len(c.errs) > maxErrors {
		c.errs[maxErrors] = fmt.Errorf("stopped after %d errors", maxErrors)
	}
	return AnyType
}

// misshapen reports a special form that is not written as its rule wants.
func (c *checker) misshapen(form, at *Node, what string) Type {
	usage := "(recipe NAME :option VALUE…)"
	if special := FindSpecialForm(form.Head()); special != nil {
		usage = special.Usage
	}
	return c.fail(Errorf(at.Span, "%s %s", form.Head(), what).Hinted("write " + usage))
}

func (c *checker) script(forms []*Node) (statements []Statement) {
	for i := 0; i < len(forms) && len(c.errs) <= maxErrors; i++ {
		if c.mathNotation(forms[i:min(i+2, len(forms))], nil) {
			i++
			continue
		}
		if forms[i].Head() == "import" {
			statements = append(statements, c.importForm(forms[i])...)
			continue
		}
		statements = append(statements, c.bind(c.statement(forms[i])))
	}
	return statements
}

func (c *checker) bind(s Statement) Statement {
	for _, d := range s.Binds {
		c.scope.Define(d)
	}
	return s
}

func (c *checker) statement(form *Node) Statement {
	s := Statement{Form: form, Type: NothingType}
	if special := FindSpecialForm(form.Head()); form.Head() != recipeForm && (special == nil || !special.TopLevel) {
		s.Expr, s.Type = form, c.expr(form, nil, nil)
		return s
	}
	if len(form.Items) < 2 || !c.isFreeName(form, form.Items[1]) {
		if len(form.Items) < 2 {
			c.misshapen(form, form, "needs a name")
		}
		return s
	}
	d := &Definition{Name: form.Items[1].Text, Form: form}
	switch form.Head() {
	case "def":
		s.Expr = c.def(d)
	case recipeForm:
		s.Expr = c.recipe(d)
	case "defn":
		c.defn(d)
	case "sets":
		d.Type, d.Sets = SetsType, c.setsForm(form)
	default:
		d.Type, d.Program = ProgramType, c.programForm(form)
	}
	s.Binds = []*Definition{d}
	return s
}

// isFreeName reports whether a form may bind name.
func (c *checker) isFreeName(form, name *Node) bool {
	switch {
	case name.Kind != SymbolNode:
		c.misshapen(form, name, "needs a name here")
	case IsBand(name.Text):
		c.fail(Errorf(name.Span, "%s is a band, and cannot be given another meaning", name))
	case form.Head() == "defn" && name == form.Items[1] && isReserved(name.Text):
		c.fail(Errorf(name.Span, "%s is part of the language, and cannot be given another meaning", name))
	default:
		return true
	}
	return false
}

// isReserved reports whether no defn may take a name: the paper's operators always mean what it says.
func isReserved(name string) bool {
	_, isTree := Dimension(name)
	return isTree || name == EFI || name == recipeForm || FindSpecialForm(name) != nil ||
		slices.ContainsFunc(append(slices.Clip(PaperSets().Visual), PaperSets().EFI), func(r Role) bool {
			return slices.Contains(r.Functions, name) || slices.Contains(r.Wrappers, name)
		})
}

func (c *checker) def(d *Definition) *Node {
	d.Type = AnyType
	if c.mathNotation(d.Form.Items[2:], nil) {
		return nil
	}
	if len(d.Form.Items) != 3 {
		c.misshapen(d.Form, d.Form, "takes a name and one expression")
		return nil
	}
	expr := d.Form.Items[2]
	if d.Type = c.value(expr, nil); expr.IsLiteral() {
		d.Literal = expr
	}
	return expr
}

// recipe checks (recipe NAME OPTIONS…) as the call of a built-in. Importing it must run nothing else.
func (c *checker) recipe(d *Definition) *Node {
	d.Type = RecipeType
	signature := c.scope.Builtins[recipeForm]
	if signature == nil {
		return nil
	}
	call := &Node{Kind: ListNode, Span: d.Form.Span, Items: slices.Concat(d.Form.Items[:1], []*Node{Str(d.Name)}, d.Form.Items[2:])}
	for _, item := range call.Args() {
		for n := range item.All() {
			if n.Kind == ListNode && n.Head() != "list" || n.Kind == SymbolNode && c.scope.FindDefn(n.Text) != nil {
				c.fail(Errorf(n.Span, "a recipe's options are numbers, strings, names and lists of them"))
				return nil
			}
		}
	}
	c.apply(signature, call, nil)
	return call
}

func (c *checker) defn(d *Definition) {
	form := d.Form
	if len(form.Items) < 4 || form.Items[2].Kind != ListNode {
		d.Type = AnyType
		c.misshapen(form, form, "takes a name, a list of parameters and a body")
		return
	}
	summary := strings.Join(form.Preface(), " ")
	d.Defn = &Defn{Signature{Name: d.Name, Result: AnyType, Summary: strings.Join(strings.Fields(strings.ReplaceAll(summary, ";", "")), " ")}, form.Items[3:]}
	taken := map[string]bool{}
	for items := form.Items[2].Items; len(items) > 0; items = items[1:] {
		name, p := items[0], Arg(items[0].Text, AnyType)
		if name.Kind == KeywordNode {
			if items = items[1:]; len(items) == 0 || !items[0].IsLiteral() {
				c.misshapen(form, name, "needs a number or a string after "+name.atom()+", as its default")
				return
			}
			p = Option(name.Text, "", AnyType).Or(items[0])
		} else if !c.isFreeName(form, name) {
			continue
		}
		if taken[p.Name] {
			c.fail(Errorf(name.Span, "%s has two parameters named %s", d.Name, p.Name))
		}
		taken[p.Name], d.Defn.Params = true, append(d.Defn.Params, p)
	}
}

// uncalled checks, as far as that is possible without arguments, the script's own functions that it never calls.
func (c *checker) uncalled(statements []Statement) {
	for _, s := range statements {
		if s.Form.Head() != "defn" || len(s.Binds) == 0 {
			continue
		}
		if f := s.Binds[0].Defn; f != nil && !c.called[f] && f == c.scope.FindDefn(f.Name) {
			var params *Locals[local]
			for _, p := range f.Params {
				params = params.With(p.Name, local{Type: AnyType, nodes: 1})
			}
			c.expand(f, nil, params)
		}
	}
}
