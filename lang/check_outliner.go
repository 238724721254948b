package lang

import "slices"

const outlinerExample = `(EFI_spot :class "spot" (chance (* 20 (- I_m 0.5))))`

// pixelTree reads an outliner's (EFI_NAME OPTIONS… TREE), and reports whether it is well formed.
func (c *checker) pixelTree(p *Program, form *Node) (Tree, bool) {
	t := Tree{Name: form.Head()}
	faults := c.faults
	switch {
	case p.Sets.Open == nil:
		c.fail(Errorf(form.Items[0].Span, "the %s sets have no tree %s", p.Sets.Name, t.Name).
			Hinted("a program that outlines needs :sets extended, or sets that come from them"))
	case c.program.hasBand(t.Name) || c.isCarried(t.Name):
		c.fail(Errorf(form.Items[0].Span, "%s already has a meaning in this script", t.Name).
			Hinted("give the tree another name"))
	case c.foreignItems(form.Args(), nil):
	default:
		args, err := ClassOptions(t.Name).Bind(form)
		if err != nil {
			c.fail(err)
			break
		}
		t.Body = commentedLike(args[len(args)-1].Value, form)
		t.Class = c.class(p, form, args[:len(args)-1])
	}
	return t, c.faults == faults
}

// isCarried reports whether a name is that of a definition which a program may use.
func (c *checker) isCarried(name string) bool {
	d := c.scope.own(name)
	return d != nil && (d.Defn != nil || d.Literal != nil)
}

// class reads the options of a tree. It returns nil if there are none.
func (c *checker) class(p *Program, form *Node, options []Argument) *Class {
	if len(options) == 0 {
		return nil
	}
	if options[0].Name != "class" {
		c.fail(Errorf(options[0].Value.Span, "%s is for a tree that has a :class", options[0].Label()).
			Hinted("write " + outlinerExample))
		return nil
	}
	faults := c.faults
	class := &Class{}
	for _, arg := range options {
		switch arg.Name {
		case "class":
			class.Name = c.literal(form, arg).Text
		case "number":
			class.Number = int(c.literal(form, arg).Number)
		case "cores":
			class.Cores = c.cores(p, arg.Value)
		case "least-area":
			class.LeastArea = c.literal(form, arg).Number
		case "holes":
			class.FillHoles = c.literal(form, arg).Text == "fill"
		case "threshold":
			class.Threshold = c.literal(form, arg).Number
		}
	}
	if c.faults == faults {
		c.distinctClass(p, *class, options[0].Value)
	}
	return class
}

func (c *checker) cores(p *Program, name *Node) string {
	if name.Kind != SymbolNode || p.Tree(name.Text) == nil {
		c.fail(Errorf(name.Span, ":cores takes the name of an earlier tree, and %s is none", name).
			Hinted(Suggest(name.Text, TreeNames(p.Trees))))
	}
	return name.Text
}

// distinctClass checks that a class could be told from those before it, by name and in a mask.
func (c *checker) distinctClass(p *Program, class Class, at *Node) {
	earlier := p.Classes()
	if class.Number == 0 {
		class.Number = len(earlier) + 1
	}
	if class.Name == "" {
		c.fail(Errorf(at.Span, "a class needs a name"))
	}
	if len(earlier) >= MaxClasses {
		c.fail(Errorf(at.Span, "a program may have at most %d classes", MaxClasses))
		return
	}
	for _, other := range earlier {
		switch {
		case other.Name == class.Name:
			c.fail(Errorf(at.Span, "%s has two trees for the class %s", p.Name, Str(class.Name)))
		case other.Number == class.Number:
			c.fail(Errorf(at.Span, "the classes %s and %s both have the number %d",
				Str(other.Name), Str(class.Name), class.Number).Hinted("give one of them another :number"))
		}
	}
}

// outliner checks what a program with EFI_ trees must have and lack, and gives it its body.
func (c *checker) outliner(p *Program, form *Node) {
	name := form.Items[1]
	switch {
	case p.Body != nil:
		c.fail(Errorf(name.Span, "%s has both an EFI and EFI_ trees", name).
			Hinted("a program that outlines has no EFI: give that tree a name and a class, as in " + outlinerExample))
	case !p.IsOutliner():
		c.fail(Errorf(name.Span, "%s needs a tree with a :class", name).Hinted("write " + outlinerExample))
	case p.Calibration != nil:
		c.fail(Errorf(name.Span, "%s gives chances, so it takes no calibration such as :gain or :threshold", name).
			Hinted("a class's :threshold stands in its tree, after its :class"))
	}
	p.SetTrees(p.Trees)
}

// namesTree reports whether a symbol here is the name of one of the program's trees.
func (c *checker) namesTree(name string) bool {
	return c.program != nil && c.program.Tree(name) != nil && !c.isCarried(name)
}

// treeName checks a tree's name that stands as a terminal.
func (c *checker) treeName(n *Node) Type {
	switch {
	case c.outermost != nil:
		return c.fail(Errorf(n.Span, "a defn cannot name the tree %s", n).Hinted("pass it as an argument"))
	case c.program.current == EFI:
		dimension, _ := Dimension(n.Text)
		views := c.program.Sets.Views(dimension)
		return c.fail(Errorf(n.Span, "the EFI lies on the cells, so it cannot name the tree %s", n).
			Hinted("write " + views[len(views)-1]))
	case !c.program.isEarlier(n.Text):
		return c.laterTree(n, n.Text)
	}
	return MapType
}

func (c *checker) laterTree(at *Node, tree string) Type {
	return c.fail(Errorf(at.Span, "%s can use only the trees before it, and %s is not one", c.program.current, tree))
}

// earlier returns the trees that the present one may use.
func (p *programContext) earlier() []Tree {
	if p == nil {
		return nil
	}
	if i := slices.IndexFunc(p.Trees, func(t Tree) bool { return t.Name == p.current }); i >= 0 {
		return p.Trees[:i]
	}
	return p.Trees
}

func (p *programContext) isEarlier(tree string) bool {
	return slices.ContainsFunc(p.earlier(), func(t Tree) bool { return t.Name == tree })
}

// TreeNames returns the name of each tree, in order.
func TreeNames(trees []Tree) (names []string) {
	for _, t := range trees {
		names = append(names, t.Name)
	}
	return names
}
