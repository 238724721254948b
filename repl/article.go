package repl

import (
	"slices"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// An article is the help for one meaning of a name. Its heading and body are styled already.
type article struct {
	heading, summary string
	params           []row
	body, example    string
}

// articles returns one for each meaning of a name: stentiford is both an operator and a program.
func (r *repl) articles(name string) (articles []article) {
	if form := lang.FindSpecialForm(name); form != nil {
		articles = append(articles, r.formArticle(form))
	}
	if s := r.Scope.Function(name); s != nil {
		articles = append(articles, r.functionArticle(s))
	}
	if c := r.command(name); c != nil {
		articles = append(articles, article{heading: r.code(c.Usage()), summary: c.Summary, example: c.Example})
	}
	d, sets := r.Scope.Find(name), r.Scope.FindSets(name)
	if d != nil && d.Defn == nil && d.Sets == nil && name != lastValue {
		articles = append(articles, r.valueArticle(d))
	}
	if sets != nil {
		articles = append(articles, r.setsArticle(sets))
	}
	if a, ok := r.wordArticle(name); ok {
		articles = append(articles, a)
	}
	return articles
}

func (r *repl) formArticle(form *lang.SpecialForm) article {
	a := article{heading: r.code(form.Usage), summary: form.Summary, example: form.Example}
	switch form.Name {
	case "ads", "model":
		a.params = paramRows(lang.ProgramOptions(form.Name).Params)
	case "sets":
		a.params = paramRows(slices.Concat(lang.SetsOptions().Params, lang.EditOptions("").Params))
	}
	return a
}

func (r *repl) functionArticle(s *lang.Signature) article {
	a := article{heading: r.heading(s), summary: s.Summary, example: s.Example}
	if r.Scope.FindDefn(s.Name) != nil {
		a.body = r.code(lang.Pretty(r.Scope.Find(s.Name).Form))
	} else {
		a.params = paramRows(s.Params)
	}
	return a
}

// heading returns a function's usage and result. Many options are left to the rows beneath it.
func (r *repl) heading(s *lang.Signature) string {
	usage := s.Usage()
	if len(s.Keywords()) > 3 {
		positional := slices.DeleteFunc(slices.Clone(s.Params), func(p lang.Param) bool { return p.Keyword })
		usage = (&lang.Signature{Name: s.Name, Params: append(positional, lang.Option("option", ""))}).Usage()
	}
	switch {
	case s.Result == lang.NothingType || s.Result == lang.AnyType:
		return r.code(usage)
	case s.Result == lang.MapType && s.Derive != nil:
		return r.code(usage) + " → map, or number if given only numbers"
	}
	return r.code(usage) + " → " + string(s.Result)
}

func paramRows(params []lang.Param) (rows []row) {
	for _, p := range params {
		facts := []string{p.Help, p.Wanted()}
		if p.Default != nil {
			facts = append(facts, p.Default.Text+" unless given")
		}
		facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
		if len(facts) > 0 {
			rows = append(rows, row{p.Label(), strings.Join(facts, "; ")})
		}
	}
	return rows
}

func (r *repl) valueArticle(d *lang.Definition) article {
	a := article{heading: r.styled(strong, d.Name) + ": " + r.brief(d)}
	if p, ok := r.ValueOf(d).(eval.Program); ok {
		bare := *p.Program
		bare.Header = nil
		a.summary = prose(p.Header)
		a.body = r.code(strings.TrimSpace(bare.Script()))
		a.example = "(attend " + d.Name + ")"
	} else if d.Form != nil {
		a.body = r.code(lang.Pretty(d.Form))
	}
	return a
}

func (r *repl) setsArticle(d *lang.Definition) article {
	a := article{
		heading: r.styled(strong, d.Name) + ": " + r.brief(d),
		body:    text.Lines(d.Sets.Describe()),
		example: "(evolve (scenes 3) :recipe paper :generations 2 :sets " + d.Name + ")",
	}
	switch {
	case d.Sets == lang.PaperSets():
		a.summary = "Tables 1 to 3 of the paper. An ads keeps to them unless it says :sets."
	case d.Sets == lang.ExtendedSets():
		a.summary = "Any number of EVO_ trees, numbers, and more operators."
	default:
		a.summary = prose(d.Form.Preface())
	}
	return a
}

// prose joins the lines of a comment.
func prose(comment []string) string {
	var words []string
	for _, line := range comment {
		words = append(words, strings.Fields(strings.TrimLeft(line, ";"))...)
	}
	return strings.Join(words, " ")
}

// wordArticle explains the names that no definition stands behind.
func (r *repl) wordArticle(name string) (a article, ok bool) {
	_, isVisual := lang.Dimension(name)
	role, inPaper := lang.PaperSets().Role(name)
	band, isBand := lang.FindBand(name)
	switch {
	case isBand:
		a = article{heading: "a band of the image in use", summary: band.Summary, example: "(G1 " + name + ")"}
	case name == lastValue:
		a.heading = "the last value"
		a.summary = "What the last expression gave, or the last def, ads or model named."
	case lang.IsView(name):
		a.heading = "a terminal of the EFI"
		a.summary = "CM_X is the conspicuity map of the tree EVO_X, and CM_Int that of intensity. " +
			"The extended sets add CS_X, the same without the competition, and VM_X, the tree's own map on the cells."
		a.example = lang.FindSpecialForm("ads").Example
	case isVisual:
		a = article{heading: "a tree of an ads", summary: "This evolved visual operator makes a map of the bands."}
	case name == lang.EFI:
		a = article{heading: "a tree of an ads", summary: "It combines the other trees' maps into the saliency map."}
	case strings.HasPrefix(name, lang.PixelPrefix):
		a.heading = "a tree of an ads that outlines"
		a.summary = "It lies on the pixel grid, and may name earlier trees. With a :class it gives that class's chance."
		a.body = lang.ClassOptions(name).Usage()
		a.example = `(ads red :sets extended (EFI_red :class "red" :least-area 50 (* 2 I_m I_y))) (outline red)`
	default:
		return a, false
	}
	a.heading = r.styled(strong, name) + ": " + a.heading
	if inPaper {
		a.body = "Under the paper's sets, " + role.Describe()
	}
	return a, true
}
