package lang

import (
	"slices"

	"dorsal/internal/text"
)

// everyTree in a sets form edits all the visual trees at once.
const everyTree = "EVO"

// SetsOptions returns the options of a sets form.
func SetsOptions() *Signature {
	return &Signature{Name: "sets", Params: []Param{Option("from", "the sets to start from", SetsType), Arg("edit").Repeated().Or(nil)}}
}

// EditOptions returns the options with which a sets form changes a tree.
func EditOptions(tree string) *Signature {
	return &Signature{Name: tree, Params: []Param{
		Option("like", "the tree whose set to start from"), Option("add", "functions and terminals"), Option("remove", "functions and terminals"),
	}}
}

func (c *checker) setsForm(form *Node) *Sets {
	args, from := c.declared(SetsOptions(), form), PaperSets()
	if len(args) > 0 && args[0].Name == "from" {
		from, args = c.namedSets(args[0].Value), args[1:]
	}
	s := &Sets{Name: form.Items[1].Text, Visual: slices.Clone(from.Visual), EFI: from.EFI, form: form, from: from}
	if s.Name == PaperSets().Name || s.Name == ExtendedSets().Name {
		c.fail(Errorf(form.Items[1].Span, "the %s sets cannot be given another meaning", s.Name))
	}
	if from.Open != nil {
		s.Open = new(*from.Open)
	}
	for _, arg := range args {
		c.edit(s, arg.Value)
	}
	return s
}

func (c *checker) edit(s *Sets, edit *Node) {
	tree := edit.Head()
	if dimension, isVisual := Dimension(tree); !isVisual && tree != EFI && tree != everyTree || dimension == Intensity {
		c.fail(Errorf(edit.Span, "each change to the sets begins with a tree: %s, or a new EVO_ name", text.List(append(s.Trees(), everyTree), "or")).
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
		names := []*Node{arg.Value}
		if arg.Value.Kind == ListNode {
			names = arg.Value.Items
		}
		for _, name := range names {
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
	case !ok || like.Name == EFI || !isVisual:
		c.fail(Errorf(model.Span, ":like makes one EVO_ tree like another that the sets have").Hinted(Suggest(model.Text, s.Trees())))
	case s.listed(edit.Head()) == nil:
		s.addDimension(edit.Head(), like)
	default:
		like.Name = edit.Head()
		*s.listed(like.Name) = like
	}
}

// edited returns the roles that a change to the named tree applies to. A new dimension starts as the sets' open role, or empty.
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
			*list = append(slices.Clip(*list), name.Text)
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
	case isView && inEFI && (dimension == Intensity || s.listed(TreePrefix+dimension) != nil), IsBand(name.Text) && !inEFI:
		return true, true
	case isMapName(name.Text):
		c.fail(Errorf(name.Span, "%s cannot be a terminal here", name).Hinted("EVO_ trees take bands, and the EFI takes the maps of the sets' trees"))
	case f == nil:
		c.fail(Errorf(name.Span, "unknown operator %s", name).Hinted(Suggest(name.Text, append(c.scope.Functions(), bandNames()...))))
	default:
		c.tryOnMaps(s, f, name, inEFI)
		isLeaf = f.Arity() == 0
	}
	return isLeaf, c.faults == faults
}

// tryOnMaps checks a call of f in which every argument is a map, since evolution makes no other.
func (c *checker) tryOnMaps(s *Sets, f *Signature, name *Node, inEFI bool) {
	if slices.ContainsFunc(f.Params, func(p Param) bool { return !p.Optional && !p.Accepts(MapType) }) && FindOperator(f.Name) != nil {
		c.fail(Errorf(name.Span, "%s needs a number, which evolution cannot choose", name).Hinted("fix the number in a defn, and add that"))
		return
	}
	call := &Node{Kind: ListNode, Span: name.Span, Items: append([]*Node{name}, slices.Repeat([]*Node{Sym("I_v")}, f.Arity())...)}
	c.program = &programContext{&Program{Name: s.Name, Sets: s}, inEFI}
	for _, r := range s.Visual {
		c.program.Trees = append(c.program.Trees, Tree{r.Name, call})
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
				*list, found = slices.Delete(slices.Clone(*list), i, i+1), true
			}
		}
	}
	if !found {
		c.fail(Errorf(name.Span, "%s has no %s to remove", roles[0].Name, name).Hinted(roles[0].Describe()))
	}
}
