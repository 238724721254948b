package lang

import (
	"slices"

	"dorsal/internal/base/text"
)

// everyTree in a sets form edits all the visual trees at once.
const everyTree = "EVO"

// SetsOptions returns the options of a sets form.
func SetsOptions() *Signature {
	return &Signature{Name: "sets", Params: []Param{
		Option("from", "the sets to start from", SetsType),
		Arg("edit").Repeated().Or(nil),
	}}
}

// EditOptions returns the options with which a sets form changes a tree.
func EditOptions(tree string) *Signature {
	return &Signature{Name: tree, Params: []Param{
		Option("like", "the tree whose set to start from"),
		Option("add", "functions and terminals"),
		Option("remove", "functions and terminals"),
	}}
}

func (c *checker) setsForm(form *Node) *Sets {
	args := c.declared(SetsOptions(), form)
	from := PaperSets()
	if len(args) > 0 && args[0].Name == "from" {
		from = c.namedSets(args[0].Value)
		args = args[1:]
	}
	const costPerTree = 10 // of copying the list of roles
	c.spend(form, costPerTree*len(from.Visual))
	s := &Sets{Name: form.Items[1].Text, Visual: slices.Clone(from.Visual), EFI: from.EFI, form: form, from: from}
	if s.Name == PaperSets().Name || s.Name == ExtendedSets().Name {
		c.fail(Errorf(form.Items[1].Span, "the %s sets cannot be given another meaning", s.Name))
	}
	if from.Open != nil {
		s.Open = new(*from.Open)
	}
	faults := c.faults
	for _, arg := range args {
		if c.spend(form, costPerTree*len(s.Visual)) && !c.tooMany(form, len(s.Visual), "trees") {
			c.edit(s, arg.Value)
		}
	}
	for _, arg := range args {
		r := s.listed(arg.Value.Head())
		if c.faults == faults && r != nil && len(r.Leaves) == 0 && from.listed(r.Name) == nil {
			c.fail(Errorf(arg.Value.Items[0].Span, "%s is a new tree, and has no terminal", r.Name).
				Hinted("add some bands, or begin with :like EVO_O; the trees there already are " +
					text.List(from.Trees(), "and")))
		}
	}
	return s
}

func (c *checker) namedSets(name *Node) *Sets {
	if d := c.scope.FindSets(name.Text); d != nil {
		return d.Sets
	}
	c.unknown(Errorf(name.Span, "there are no sets named %s", name).Hinted(c.suggest(name.Text, func() []string {
		return slices.DeleteFunc(c.scope.Values(), func(name string) bool { return c.scope.FindSets(name) == nil })
	})))
	return PaperSets()
}

// Renew returns sets as a saved program will have them: made again with the defns of the
// present scope, which may have changed since. It returns those defns too.
func (s *Scope) Renew(sets *Sets) (*Sets, Uses, error) {
	c := newChecker(s, nil)
	sets = c.renewed(sets, Sym(sets.Name))
	return sets, s.Needs(sets.Forms()...), c.result()
}

func (c *checker) renewed(sets *Sets, mention *Node) *Sets {
	const cost = 50
	outer := c.scope
	reported := len(c.errs)
	c.scope = outer.child()
	for _, form := range sets.Forms() {
		if c.spend(mention, cost) {
			sets = c.bind(c.statement(form)).Binds[0].Sets
		}
	}
	c.scope = outer
	for _, e := range c.errs[reported:] {
		e.addHint("a name that the " + mention.Text + " sets use " +
			"has been given another meaning since they were defined")
	}
	return sets
}

func (c *checker) edit(s *Sets, edit *Node) {
	tree := edit.Head()
	if dimension, isVisual := Dimension(tree); !isVisual && tree != EFI && tree != everyTree || dimension == Intensity {
		c.fail(Errorf(edit.Span, "each change to the sets begins with a tree: %s, or a new EVO_ name",
			text.List(append(s.Trees(), everyTree), "or")).
			Hinted("write (EVO_C :add (min max) :remove (log2))"))
		return
	}
	args, err := EditOptions(tree).Bind(edit)
	if err != nil {
		c.fail(err)
		return
	}
	if len(args) > 0 && args[0].Name == "like" {
		c.like(s, edit, args[0].Value)
		args = args[1:]
	}
	roles := s.edited(tree)
	for _, arg := range args {
		for _, name := range oneOrMany(arg.Value) {
			// Each change copies the lists, which are shared with other sets.
			if !c.spend(name, len(roles)*(len(roles[0].Functions)+len(roles[0].Leaves))/2) {
				return
			}
			if arg.Name == "add" {
				c.add(s, roles, name)
			} else {
				c.remove(roles, name)
			}
		}
	}
}

func (c *checker) like(s *Sets, edit, model *Node) {
	like, ok := s.Role(model.Text)
	switch _, isVisual := Dimension(edit.Head()); {
	case !ok || like.Name == EFI || IsPixelTree(like.Name) || !isVisual:
		c.fail(Errorf(model.Span, ":like makes one EVO_ tree like another that the sets have").
			Hinted(Suggest(model.Text, s.Trees())))
	case s.listed(edit.Head()) == nil:
		s.addDimension(edit.Head(), like)
	default:
		like.Name = edit.Head()
		*s.listed(like.Name) = like
	}
}

// edited returns the roles that a change to the named tree applies to.
// A new dimension starts as the sets' open role, or empty.
func (s *Sets) edited(tree string) (roles []*Role) {
	if tree != everyTree {
		if s.listed(tree) == nil {
			start, _ := s.Role(tree)
			s.addDimension(tree, start)
		}
		return []*Role{s.listed(tree)}
	}
	for i := range s.Visual {
		roles = append(roles, &s.Visual[i])
	}
	if s.Open != nil {
		roles = append(roles, s.Open)
	}
	return roles
}

func (c *checker) add(s *Sets, roles []*Role, name *Node) {
	isLeaf, ok := c.primitive(s, name, roles[0].Name == EFI)
	for _, r := range roles {
		list := &r.Functions
		if isLeaf {
			list = &r.Leaves
		}
		if ok && !slices.Contains(*list, name.Text) {
			*list = slices.Concat(*list, []string{name.Text})
		}
	}
}

// primitive checks that evolution could use a name in a tree, and reports whether it is a terminal.
func (c *checker) primitive(s *Sets, name *Node, inEFI bool) (isLeaf, ok bool) {
	faults := c.faults
	_, dimension, isView := SplitView(name.Text)
	f := c.scope.Function(name.Text)
	switch {
	case name.Kind != SymbolNode:
		c.fail(Errorf(name.Span, "a set lists names").Hinted("give an expression a name with defn"))
	case isView && inEFI && (dimension == Intensity || s.listed(TreePrefix+dimension) != nil),
		IsBand(name.Text) && !inEFI:
		return true, true
	case isMapName(name.Text):
		c.fail(Errorf(name.Span, "%s cannot be a terminal here", name).
			Hinted("EVO_ trees take bands, and the EFI takes the maps of the sets' trees"))
	case f == nil && c.isBroken(c.scope.own(name.Text)):
		c.faults++
	case f == nil:
		c.unknown(Errorf(name.Span, "%s is not an operator, a defn or a band", name).
			Hinted(c.suggest(name.Text, c.primitives)))
	default:
		c.tryOnMaps(s, f, name, inEFI)
		isLeaf = f.Arity() == 0
	}
	return isLeaf, c.faults == faults
}

func (c *checker) primitives() []string {
	isOther := func(name string) bool { return FindOperator(name) == nil && c.scope.FindDefn(name) == nil }
	return append(slices.DeleteFunc(c.scope.Functions(), isOther), bandNames()...)
}

// tryOnMaps checks a call of f in which every argument is a map, since evolution makes no other.
func (c *checker) tryOnMaps(s *Sets, f *Signature, name *Node, inEFI bool) {
	needsNumber := slices.ContainsFunc(f.Params, func(p Param) bool { return !p.Optional && !p.Accepts(MapType) })
	if needsNumber && c.scope.Builtins[f.Name] == nil {
		c.fail(Errorf(name.Span, "%s needs a number, which evolution cannot choose", name).
			Hinted("fix the number in a defn, and add that"))
		return
	}
	maps := slices.Repeat([]*Node{Sym("I_v")}, f.Arity())
	call := &Node{Kind: ListNode, Span: name.Span, Items: append([]*Node{name}, maps...)}
	c.program = &programContext{Program: &Program{Name: s.Name, Sets: s}, inEFI: inEFI}
	for _, r := range s.Visual {
		c.program.Trees = append(c.program.Trees, Tree{Name: r.Name, Body: call})
	}
	c.mapValue(name.Text, call, nil)
	c.program = nil
}

func (c *checker) remove(roles []*Role, name *Node) {
	found := false
	for _, r := range roles {
		lists := []*[]string{&r.Functions, &r.Leaves}
		if !slices.Contains(PaperSets().Visual[0].Functions, name.Text) {
			lists = append(lists, &r.Wrappers) // D_xx is nothing but a maker of terminals
		}
		for _, list := range lists {
			if i := slices.Index(*list, name.Text); i >= 0 {
				*list = slices.Delete(slices.Clone(*list), i, i+1)
				found = true
			}
		}
	}
	if !found {
		c.fail(Errorf(name.Span, "%s has no %s to remove", roles[0].Name, name).Hinted(roles[0].Describe()))
	}
}
