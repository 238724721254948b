package workbench

import (
	"errors"
	"slices"
	"unicode/utf16"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/parser"
)

// A candidate is one outliner that the page has shown. It never changes, so its id names its pictures.
type candidate struct {
	id      int
	full    *lang.Program // with every term
	off     []int
	program *lang.Program // without the terms that are switched off, but with every tree
	script  string

	sums []sumView
	// maps holds the expression of each term, and then those of each sum's total and of its value.
	maps []*lang.Node
}

type sumView struct {
	Title    string     `json:"title"`
	Class    string     `json:"class"` // "" for a draft or a class's cores
	Bias     float64    `json:"bias"`
	IsChance bool       `json:"isChance"`
	Terms    []termView `json:"terms"`
	Total    int        `json:"total"` // its place among the maps; the value's is the next
}

type termView struct {
	Map      int     `json:"map"`
	Weight   float64 `json:"weight"`
	Sentence string  `json:"sentence"`
	Off      bool    `json:"off"`
}

// newCandidate takes the places, among the maps, of the terms to switch off.
func newCandidate(full *lang.Program, off []int) *candidate {
	c := &candidate{full: full, off: off, program: full}
	var totals []*lang.Node
	for _, tree := range formula.Sums(full) {
		sum := formula.Read(full, tree.Body)
		view := sumView{Title: formula.Title(full, tree.Name), Bias: sum.Bias, IsChance: sum.Chance}
		if tree.Class != nil {
			view.Class = tree.Class.Name
		}
		var kept []formula.Term
		view.Terms = lists.Map(sum.Terms, func(term formula.Term) termView {
			place := len(c.maps)
			c.maps = append(c.maps, term.Node())
			isOff := slices.Contains(off, place)
			if !isOff {
				kept = append(kept, term)
			}
			return termView{place, term.Weight, formula.Sentence(full, term), isOff}
		})
		if len(kept) < len(sum.Terms) {
			sum.Terms = kept
			c.program = formula.WithTree(c.program, tree.Name, sum.Node())
		}
		sum.Chance = false
		totals = append(totals, sum.Node(), lang.Sym(tree.Name))
		c.sums = append(c.sums, view)
	}
	for i := range c.sums {
		c.sums[i].Total = len(c.maps) + 2*i
	}
	c.maps = append(c.maps, totals...)
	c.script = c.program.Effective().Script()
	return c
}

// withLeastArea returns the candidate in which no class has objects of fewer working pixels.
func (c *candidate) withLeastArea(pixels float64) *candidate {
	p := *c.full
	p.Trees = slices.Clone(p.Trees)
	for i, tree := range p.Trees {
		if tree.Class != nil {
			p.Trees[i].Class = new(*tree.Class)
			p.Trees[i].Class.LeastArea = pixels
		}
	}
	return newCandidate(&p, c.off)
}

// leastArea returns the least of any class.
func (c *candidate) leastArea() float64 {
	return slices.Min(lists.Map(c.full.Classes(), func(class lang.Class) float64 { return class.LeastArea }))
}

// reach returns the most points that one of the maps is likely to give or take, or 0 if that is not known.
func (c *candidate) reach(place int) float64 {
	if term := formula.Read(c.full, c.maps[place]).Terms; len(term) == 1 && formula.IsRule(c.full, term[0]) {
		return max(term[0].Weight, -term[0].Weight)
	}
	return 0
}

// parseOutliner returns the last program of a script, which may import nothing.
func parseOutliner(script string) (*lang.Program, error) {
	file, err := parser.Parse("script", script)
	if err != nil {
		return nil, err
	}
	refuse := func(string, *lang.Source) (string, *lang.File, error) {
		return "", nil, errors.New("this script can import nothing: paste the definitions in")
	}
	statements, err := lang.Declarations(file, eval.NewScope(), refuse)
	if err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(statements) {
		if len(s.Binds) == 1 && s.Binds[0].Program != nil {
			p := s.Binds[0].Program
			return p, lang.At(s.Form, stream.CheckOutliner(p))
		}
	}
	return nil, errors.New("the script holds no program: it needs an (ads …)")
}

// A fault is an error in a script. It counts places in UTF-16 code units, as JavaScript does.
type fault struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

// faultOf returns the first fault that an error tells of.
func faultOf(err error) *fault {
	e, ok := errors.AsType[*lang.Error](err)
	if !ok || e.Span.Source == nil {
		return &fault{Message: err.Error()}
	}
	units := func(bytes int) int { return len(utf16.Encode([]rune(e.Span.Source.Text[:bytes]))) }
	return &fault{e.Err.Error(), e.Hint, units(e.Span.Start), units(e.Span.End)}
}
