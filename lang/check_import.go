package lang

import (
	"slices"
	"strings"
)

type importStep struct{ key, name string }

// importForm returns the statements that bind an imported file's names. Their form is the import.
func (c *checker) importForm(form *Node) []Statement {
	if len(form.Items) != 2 || form.Items[1].Kind != StringNode {
		c.misshapen(form, form, "takes the name of a file, in quotes")
		return nil
	}
	name := form.Items[1]
	key, file, err := c.importer(name.Text, form.Span.Source)
	if err != nil {
		c.fail(At(name, err))
		return nil
	}
	if start := slices.IndexFunc(c.importing, func(s importStep) bool { return s.key == key }); start >= 0 {
		var cycle []string
		for _, step := range c.importing[start:] {
			cycle = append(cycle, step.name)
		}
		c.fail(Errorf(name.Span, "these imports form a cycle: %s → %s", strings.Join(cycle, " → "), name.Text))
		return nil
	}
	if _, done := c.imported[key]; !done {
		outer := c.scope
		c.scope, c.importing = NewScope(outer.Builtins, outer.library), append(c.importing, importStep{key, name.Text})
		c.imported[key] = lastOfEach(c.declarations(file))
		c.scope, c.importing = outer, c.importing[:len(c.importing)-1]
	}
	statements := slices.Clone(c.imported[key])
	for i := range statements {
		statements[i].Form = form
		c.bind(statements[i])
	}
	return statements
}

// lastOfEach drops the earlier copies of statements that came by more than one way,
// so that files which import each other's imports do not multiply them.
func lastOfEach(statements []Statement) (kept []Statement) {
	seen := map[*Definition]bool{}
	for _, s := range slices.Backward(statements) {
		if len(s.Binds) > 0 && !seen[s.Binds[0]] {
			seen[s.Binds[0]], kept = true, append(kept, s)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (c *checker) declarations(file *File) (statements []Statement) {
	for _, form := range file.Forms {
		switch {
		case IsDeclaration(form):
			statements = append(statements, c.script([]*Node{form})...)
		case form.Head() == "def" && len(form.Items) > 1:
			// It is not run, but a program that mentions it must be told why it cannot.
			c.scope.Define(&Definition{Name: form.Items[1].Text, Type: AnyType, Form: form})
		}
	}
	return statements
}
