package lang

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Digest returns eight hexadecimal digits that stand for what the program computes. It is a Merkle hash of the
// working size, the range and the body, with trees, defns and lets put in their places. So names, layout, comments and
// the order of a sum or a product play no part. Saved scripts hold digests, so the method must never change.
func (p *Program) Digest() string {
	d := digester{Program: p, trees: map[*Node]string{}}
	parts := []string{strconv.Itoa(p.Size), d.node(p.Body, nil)}
	if !p.Range.IsZero() {
		parts = append(parts, p.Range.String())
	}
	return hash(parts...)[:8]
}

func hash(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, " "))))
}

type digester struct {
	*Program
	trees map[*Node]string // the hashes of those met so far
}

func (d digester) node(n *Node, locals *Locals[string]) string {
	switch {
	case n.Kind == NumberNode:
		return strconv.FormatFloat(n.Number, 'g', -1, 64)
	case n.Kind == SymbolNode:
		return d.symbol(n.Text, locals)
	case n.Kind == KeywordNode:
		return ":" + n.Text
	case n.Kind != ListNode:
		return n.Text
	case n.Head() == "let":
		for _, pair := range n.Items[1].Items {
			locals = locals.With(pair.Head(), d.node(pair.Items[1], locals))
		}
		return d.node(n.Items[len(n.Items)-1], locals)
	}
	return d.call(n, locals)
}

func (d digester) symbol(name string, locals *Locals[string]) string {
	if value, ok := locals.Find(name); ok {
		return value
	}
	switch def := d.Uses.Find(name); {
	case def != nil && def.Defn != nil:
		return d.call(Call(name), nil)
	case def != nil && def.Literal != nil:
		return d.node(def.Literal, nil)
	}
	if body := d.Named(name); body != nil {
		return d.tree(body)
	}
	kind, dimension, isView := SplitView(name)
	if !isView || d.Visual(dimension) == nil {
		return name
	}
	return hash(kind, d.tree(d.Visual(dimension)))
}

func (d digester) tree(body *Node) string {
	if d.trees[body] == "" {
		d.trees[body] = d.node(body, nil)
	}
	return d.trees[body]
}

func (d digester) call(n *Node, locals *Locals[string]) string {
	if def := d.Uses.Find(n.Head()); def != nil && def.Defn != nil {
		args, _ := def.Defn.Bind(n) // the checker has bound it already
		var params *Locals[string]
		for _, arg := range args {
			params = params.With(arg.Name, d.node(arg.Value, locals))
		}
		return d.node(def.Defn.Body[len(def.Defn.Body)-1], params)
	}
	parts := []string{n.Head()}
	for _, arg := range n.Args() {
		parts = append(parts, d.node(arg, locals))
	}
	if n.Head() == "+" || n.Head() == "*" {
		slices.Sort(parts[1:])
	}
	return hash(parts...)
}
