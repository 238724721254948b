package lang

import "strings"

// The limits keep a check quick, and any script within them inside 2 GB of memory.
const (
	// MaxScriptBytes bounds the text of a script, together with the files that it imports.
	MaxScriptBytes = 16 << 20
	// MaxScriptItems bounds their atoms, lists and comments. It leaves 300 to each of 10,000 programs.
	MaxScriptItems = 3_000_000
	// MaxExpansion bounds the nodes that a defn stands for.
	MaxExpansion = 100_000

	maxOperands    = 200_000    // of the operators in one top-level form, which may become one graph
	maxWork        = 20_000_000 // nodes of a whole script, with defns expanded
	maxErrors      = 200
	maxNames       = 1000    // in a list that is searched from end to end
	maxListNesting = 32      // the name of a list's type grows with it
	maxSpelled     = 200_000 // names that are compared with misspelt ones
)

// count adds a file to the size of the script, and reports whether that is within the limits.
func (c *checker) count(file *File) bool {
	if file.Source != nil {
		c.bytes += len(file.Source.Text)
	}
	for _, form := range file.Forms {
		for range form.All() {
			c.items++
		}
	}
	return c.bytes <= MaxScriptBytes && c.items <= MaxScriptItems
}

// stop ends the check with an error at n, or at the call that n is being expanded for.
func (c *checker) stop(n *Node, format string, args ...any) {
	if c.halt != nil {
		return
	}
	if c.outermost != nil {
		n = c.outermost.place()
	}
	c.halt = Errorf(n.Span, format, args...)
}

// spend counts work as so many nodes, and reports whether the check goes on.
func (c *checker) spend(at *Node, work int) bool {
	c.work += work
	if c.work > maxWork {
		c.stop(at, "by here the script expands to more than the limit of %d nodes", maxWork)
	}
	return c.halt == nil
}

// countOperands counts the arguments of an operator's call towards [maxOperands].
func (c *checker) countOperands(call *Node) {
	c.operands += len(call.Args())
	if c.operands > maxOperands {
		c.stop(call, "by here this form gives operators more than the limit of %d arguments", maxOperands)
	}
}

// expandsTooFar reports a defn that has expanded past [MaxExpansion].
func (c *checker) expandsTooFar() bool {
	call := c.outermost
	if call == nil || c.nodes-call.start <= MaxExpansion {
		return false
	}
	c.fail(Errorf(call.place().Span, "%s expands to more than the limit of %d nodes", call.defn.Name, MaxExpansion))
	return true
}

// tooMany reports a count that is over [maxNames].
func (c *checker) tooMany(at *Node, count int, what string) bool {
	if count > maxNames {
		c.fail(Errorf(at.Span, "there are more than the limit of %d %s", maxNames, what))
	}
	return count > maxNames
}

// boundNesting returns n's type, unless its lists nest deeper than [maxListNesting].
func (c *checker) boundNesting(n *Node, t Type) Type {
	if strings.Count(string(t), listOf) > maxListNesting {
		return c.fail(Errorf(n.Span, "lists nest deeper than the limit of %d", maxListNesting))
	}
	return t
}
