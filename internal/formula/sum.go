// Package formula reads programs as people do: as weighted sums, in plain words, with telling names, and with
// nothing needless in them. It computes no pixels.
package formula

import (
	"slices"

	"dorsal/lang"
)

// A Sum is an expression read as a bias plus weighted terms.
type Sum struct {
	Bias   float64
	Terms  []Term
	Chance bool // the expression is the chance whose log-odds are the sum
}

// A Term is a weight times some factors, of which none is a number.
type Term struct {
	Weight  float64
	Factors []*lang.Node
	Notes   []string // the comments on it
}

// Read reads an expression of a program as a sum. One that is no sum gives a single term.
func Read(p *lang.Program, expr *lang.Node) Sum {
	s := Sum{Chance: operatorOf(p, expr).Name == "chance"}
	mapTerms(p, expr, func(n *lang.Node, t Term) *lang.Node {
		if len(t.Factors) == 0 {
			s.Bias += t.Weight
		} else {
			s.Terms = append(s.Terms, t)
		}
		return n
	})
	return s
}

// mapTerms returns the expression with f of each summand in its place. A number is a term with no factors.
func mapTerms(p *lang.Program, expr *lang.Node, f func(*lang.Node, Term) *lang.Node) *lang.Node {
	var visit func(n *lang.Node, sign float64) *lang.Node
	visit = func(n *lang.Node, sign float64) *lang.Node {
		operator := operatorOf(p, n).Name
		if operator == "+" || operator == "-" || operator == "chance" && n == expr {
			return mapArgs(n, func(arg *lang.Node) *lang.Node {
				visited := visit(arg, sign)
				if operator == "-" {
					sign = -sign
				}
				return visited
			})
		}
		t := Term{Weight: sign, Notes: notesOf(n)}
		t.multiply(p, n)
		return f(n, t)
	}
	return visit(expr, 1)
}

func (t *Term) multiply(p *lang.Program, n *lang.Node) {
	if value, ok := numberOf(p, n); ok {
		t.Weight *= value
		return
	}
	switch operatorOf(p, n).Name {
	case "*":
		for _, arg := range n.Args() {
			t.multiply(p, arg)
		}
	case "neg":
		t.Weight = -t.Weight
		t.multiply(p, n.Items[1])
	default:
		t.Factors = append(t.Factors, withNotes(n, nil))
	}
}

// Node writes the sum as an expression.
func (s Sum) Node() *lang.Node {
	var summands []*lang.Node
	if s.Bias != 0 || len(s.Terms) == 0 {
		summands = append(summands, lang.Num(s.Bias))
	}
	for _, t := range s.Terms {
		summands = append(summands, withNotes(t.Node(), t.Notes))
	}
	n := fold("+", summands)
	if s.Chance {
		return lang.Call("chance", n)
	}
	return n
}

// Node writes the term as an expression, whose value is the points that it gives.
func (t Term) Node() *lang.Node {
	return lang.Call("*", append([]*lang.Node{lang.Num(t.Weight)}, t.Factors...)...)
}

// Value returns the product of the term's factors, without its weight.
func (t Term) Value() *lang.Node { return fold("*", t.Factors) }

func fold(operator string, args []*lang.Node) *lang.Node {
	if len(args) == 1 {
		return args[0]
	}
	return lang.Call(operator, args...)
}

// Sums returns the trees of a program that add up points: an outliner's EFI_ trees, or else its body alone.
func Sums(p *lang.Program) []lang.Tree {
	return slices.DeleteFunc(slices.Clone(p.Written()), func(t lang.Tree) bool { return isVisual(t.Name) })
}

// IsWeightedSum reports whether a program is best read term by term. Those of the paper's kind are not.
func IsWeightedSum(p *lang.Program) bool {
	if p.Sets != nil && p.Sets.Open == nil {
		return false
	}
	terms := Read(p, p.Body).Terms
	return p.IsOutliner() || len(terms) > 1 || len(terms) == 1 && (terms[0].Weight != 1 || IsRule(p, terms[0]))
}

// WithTree returns a copy of the program in which one tree has another body. [lang.EFI] names a model's body too.
func WithTree(p *lang.Program, name string, body *lang.Node) *lang.Program {
	changed := *p
	if name == lang.EFI {
		changed.Body = body
		return &changed
	}
	changed.Trees = slices.Clone(p.Trees)
	changed.Trees[slices.IndexFunc(p.Trees, func(t lang.Tree) bool { return t.Name == name })].Body = body
	return &changed
}

func isVisual(tree string) bool {
	_, ok := lang.Dimension(tree)
	return ok
}

// operatorOf returns the row of the operator that n calls. It claims nothing if n is no call, or calls a defn.
func operatorOf(p *lang.Program, n *lang.Node) *lang.Operator {
	if defnOf(p, n.Head()) != nil {
		return lang.OperatorFacts("")
	}
	return lang.OperatorFacts(n.Head())
}

func defnOf(p *lang.Program, name string) *lang.Defn {
	if d := p.Uses.Find(name); d != nil {
		return d.Defn
	}
	return nil
}

// numberOf returns the value of a number, or of a name that is defined as one.
func numberOf(p *lang.Program, n *lang.Node) (value float64, ok bool) {
	if n.Kind == lang.SymbolNode && !slices.Contains(p.Bands, n.Text) {
		if d := p.Uses.Find(n.Text); d != nil && d.Literal != nil {
			n = d.Literal
		}
	}
	return n.Number, n.Kind == lang.NumberNode
}

// notesOf returns the comments above and beside a node, without blank lines.
func notesOf(n *lang.Node) []string {
	lines := append(slices.Clone(n.Notes().Above), n.Notes().Beside)
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// withNotes returns n with these comments above it, and no others.
func withNotes(n *lang.Node, notes []string) *lang.Node {
	if n.Comments == nil && len(notes) == 0 {
		return n
	}
	return n.Commented(lang.Comments{Above: notes})
}
