package lang

import "slices"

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
	if len(forms) > 0 {
		c.count(&File{Source: forms[0].Span.Source, Forms: forms})
	}
	statements := c.script(forms)
	c.uncalled(statements)
	return statements, c.result()
}

// Declarations is [Check] for the forms of a file that import takes. It passes over the rest.
func Declarations(file *File, scope *Scope, importer Importer) ([]Statement, error) {
	c := newChecker(scope, importer)
	c.count(file)
	statements := c.declarations(file)
	return statements, c.result()
}

type checker struct {
	findings
	scope *Scope

	importer     Importer
	importing    []importStep
	imported     map[string][]Statement
	importFailed bool // so an unknown name may be no mistake
	bytes, items int  // of the script and the files imported so far

	program   *programContext // nil outside trees and models
	callback  *Callback       // nil outside a defn that is passed for one
	outermost *openCall       // nil outside defns
	called    map[*Defn]callState
	nodes     int // met so far, with defns expanded
	measures  int // how many of them depend on a statistic
	operands  int // of the operators in the present top-level form, with defns expanded
	branches  int // how many ifs enclose the present node
}

func newChecker(scope *Scope, importer Importer) *checker {
	return &checker{
		findings: findings{reported: map[finding]bool{}},
		scope:    scope.child(),
		importer: importer,
		imported: map[string][]Statement{},
		called:   map[*Defn]callState{},
	}
}

func (c *checker) script(forms []*Node) []Statement {
	statements := make([]Statement, 0, len(forms))
	for len(forms) > 0 && c.halt == nil {
		c.operands = 0
		taken := c.foreignLine(forms)
		switch {
		case taken > 0:
		case forms[0].Head() == "import":
			statements = append(statements, c.importForm(forms[0])...)
		default:
			statements = append(statements, c.bind(c.statement(forms[0])))
		}
		forms = forms[max(taken, 1):]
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
		s.Expr = form
		s.Type = c.expr(form, nil, nil)
		return s
	}
	if len(form.Items) < 2 {
		c.malformed(form, form, "needs a name")
		return s
	}
	if !c.isFreeName(form, form.Items[1]) {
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
		d.Type = SetsType
		d.Sets = c.setsForm(form)
	default:
		d.Type = ProgramType
		d.Program = c.programForm(form)
	}
	s.Binds = []*Definition{d}
	return s
}

// isFreeName reports whether a form may bind name.
func (c *checker) isFreeName(form, name *Node) bool {
	switch {
	case name.Kind != SymbolNode:
		c.malformed(form, name, "needs a name here")
	case IsBand(name.Text):
		c.fail(Errorf(name.Span, "%s is a band, and cannot be given another meaning", name))
	case IsView(name.Text):
		c.fail(Errorf(name.Span, "%s is a terminal of the EFI, and cannot be given another meaning", name))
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
	if c.foreignItems(d.Form.Items[2:], nil) {
		return nil
	}
	if len(d.Form.Items) != 3 {
		c.malformed(d.Form, d.Form, "takes a name and one expression")
		return nil
	}
	expr := d.Form.Items[2]
	d.Type = c.value(expr, nil)
	if expr.IsLiteral() {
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
	items := slices.Clone(d.Form.Items)
	items[1] = Str(d.Name)
	call := &Node{Kind: ListNode, Span: d.Form.Span, Items: items}
	if c.isStatic(call) {
		c.apply(signature, call, nil)
	}
	return call
}

// isStatic reports whether a recipe's options can be had without running anything.
// A defn with parameters is not run by naming it.
func (c *checker) isStatic(call *Node) bool {
	for n := range call.All() {
		switch d := c.scope.own(n.Text); {
		case n == call || n == call.Items[0] || n.IsLiteral() || n.Kind == KeywordNode:
		case n.Kind == ListNode && n.Head() != "list" || d != nil && d.Defn != nil && d.Defn.Arity() == 0:
			c.fail(Errorf(n.Span, "a recipe's options are numbers, strings, names and lists of them"))
			return false
		case d != nil && d.passedOver:
			c.fail(Errorf(n.Span, "an imported recipe cannot use %s, which import does not compute", n))
			return false
		}
	}
	return true
}
