package lang

import (
	"slices"

	"dorsal/internal/base/text"
)

// A Callback describes the defn that a parameter takes by name. The defn is called away from the
// session, so it may use its arguments, literal defs, operators and other defns, and no band.
type Callback struct {
	Signature          // its name is what messages call the defn, such as "a fitness"
	Builtins  []string // that it may call too
}

// Calling returns p taking the name of a defn too.
func (p Param) Calling(callback *Callback) Param {
	p.Types = append(slices.Clip(p.Types), FunctionType)
	p.Callback = callback
	return p
}

// Check checks the defn that d binds in a scope.
func (callback *Callback) Check(d *Definition, scope *Scope) error {
	c := newChecker(scope, nil)
	c.passed(d.Defn, callback, d.Form.Items[1])
	return c.result()
}

// passed checks a defn whose name is given for a callback. The defn may leave out the optional parameters.
func (c *checker) passed(f *Defn, callback *Callback, name *Node) Type {
	if f.Arity() < callback.Arity() || f.Arity() > len(callback.Params) {
		usage := callback.Signature
		usage.Name = f.Name
		return c.fail(Errorf(name.Span, "%s has %s, so it cannot be %s", f.Name,
			text.Count(f.Arity(), "parameter"), callback.Name).Hinted("it is called as " + usage.Usage()))
	}
	var params *Locals[local]
	given := callback.Params
	for _, p := range f.Params {
		if p.Keyword {
			params = params.With(p.Name, c.local(p.Default, nil))
			continue
		}
		params = params.With(p.Name, local{Type: given[0].Types[0], nodes: 1})
		given = given[1:]
	}
	if c.called[f] == expanding {
		return c.recursion(f, name)
	}
	c.callback = callback
	result := c.expand(f, name, params)
	c.callback = nil
	if !result.Fits(callback.Result) {
		return c.fail(Errorf(name.Span, "%s gives %s, and %s must give %s",
			f.Name, result.Phrase(), callback.Name, callback.Result.Phrase()))
	}
	return FunctionType
}

// needsSession reports whether a name that is not local stands for something that only a session has.
func (c *checker) needsSession(name string) bool {
	if d := c.scope.Find(name); d != nil {
		return d.Defn == nil && d.Literal == nil
	}
	return IsBand(name) || ChannelOf(name) > 0 || name == MotionBand
}

// mayCall reports whether the defn of a callback may call an operator or a built-in.
func (callback *Callback) mayCall(name string) bool {
	if op := FindOperator(name); op != nil {
		return !op.ReadsImage
	}
	return slices.Contains(callback.Builtins, name)
}

func (c *checker) notInCallback(name *Node) Type {
	allowed := append([]string{"its parameters", "numbers", "operators", "defns"}, c.callback.Builtins...)
	return c.fail(Errorf(name.Span, "%s cannot use %s", c.callback.Name, name).
		Hinted("it may use " + text.List(allowed, "and")))
}
