package lang

import (
	"slices"
	"strings"
)

type importStep struct{ key, name string }

// importForm returns the statements that bind an imported file's names. Their form is the import.
func (c *checker) importForm(form *Node) (statements []Statement) {
	const cost = 20
	faults := c.faults
	for _, s := range c.exports(form) {
		if !c.spend(form, cost) || len(s.Binds) == 0 || c.scope.binds(s.Binds[0]) {
			continue // so files that import each other's imports do not multiply them
		}
		if s.Expr != nil && s.Binds[0].Type == RecipeType && c.faults == faults {
			c.recipe(s.Binds[0]) // it will run among this script's names
		}
		s.Form = form
		statements = append(statements, c.bind(s))
	}
	return statements
}

// exports checks the file that an import names, once, and returns its declarations.
func (c *checker) exports(form *Node) []Statement {
	key, file := c.open(form)
	if file == nil {
		c.importFailed = true
		return nil
	}
	if _, done := c.imported[key]; !done {
		if !c.count(file) {
			c.stop(form, "with this file, the script and its imports are over the limit of %d MB, "+
				"or of %d atoms and lists", MaxScriptBytes>>20, MaxScriptItems)
			return nil
		}
		outer := c.scope
		c.scope = NewScope(outer.Builtins, outer.library)
		c.importing = append(c.importing, importStep{key, form.Items[1].Text})
		c.imported[key] = c.declarations(file)
		c.scope = outer
		c.importing = c.importing[:len(c.importing)-1]
	}
	return c.imported[key]
}

// open returns the file that an import names, or nil once it has reported why not.
func (c *checker) open(form *Node) (key string, file *File) {
	if len(form.Items) != 2 || form.Items[1].Kind != StringNode {
		c.malformed(form, form, "takes the name of a file, in quotes")
		return "", nil
	}
	name := form.Items[1]
	key, file, err := c.importer(name.Text, form.Span.Source)
	if err != nil {
		c.fail(At(name, err))
		return "", nil
	}
	start := slices.IndexFunc(c.importing, func(s importStep) bool { return s.key == key })
	if start < 0 {
		return key, file
	}
	var cycle []string
	for _, step := range c.importing[start:] {
		cycle = append(cycle, step.name)
	}
	c.fail(Errorf(name.Span, "these imports form a cycle: %s → %s", strings.Join(cycle, " → "), name.Text))
	return "", nil
}

func (c *checker) declarations(file *File) (statements []Statement) {
	for i, form := range file.Forms {
		switch {
		case IsDeclaration(form):
			statements = append(statements, c.script(file.Forms[i:i+1])...)
		case form.Head() == "def" && len(form.Items) > 1:
			// It is not run, but a program that mentions it must be told why it cannot.
			c.scope.Define(&Definition{Name: form.Items[1].Text, Type: AnyType, Form: form, passedOver: true})
		}
	}
	return statements
}
