package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// condition describes the map that is 1 where a clause holds.
func condition(clause string) description {
	return description{
		text: "places where " + clause, shape: compound, plural: true, clause: clause,
		scale: lang.Scale{High: "common", Low: "rare"},
	}
}

// clausesOf returns those of some conditions, such that joined by spaces they say that all hold.
func clausesOf(conditions []description) []string {
	clauses := lists.Map(conditions, func(d description) string { return d.clause })
	for i := 1; i < len(clauses); i++ {
		clauses[i-1] += ","
		clauses[i] = "and " + clauses[i]
	}
	return clauses
}

// A span is that of a soft threshold, which is 0 at from and 1 at to.
type span struct{ from, to float64 }

func (s span) rises() bool { return s.from <= s.to }

func (s span) words(unit string) string {
	words := shortNumber(s.from) + " to " + shortNumber(s.to)
	if s.from == s.to {
		words = "over " + shortNumber(s.from)
	}
	return "(" + strings.TrimSpace(words+" "+unit) + ")"
}

func (d description) adjective(isHigh bool) string {
	if isHigh {
		return cmp.Or(d.scale.High, "high")
	}
	return cmp.Or(d.scale.Low, "low")
}

// clauseFor says where a soft threshold on the measurement is passed.
func (d description) clauseFor(s span) string {
	if d.call != nil {
		if clause := cmp.Or(d.call.comparison(s), d.call.plainClause(s)); clause != "" {
			return clause
		}
	}
	return fmt.Sprintf("%s %s %s %s", d.subject(), d.agreeing("is", "are"), d.adjective(s.rises()), s.words(""))
}

// comparison is the clause for a call that compares its argument with something, and else "".
func (c *call) comparison(s span) string {
	against := c.op.Phrase.Against
	if against.Text == "" {
		return ""
	}
	subject := c.args[0]
	adjective := subject.adjective(s.rises())
	// A threshold on the far side of equality lets the ordinary pass too.
	middle := (s.from + s.to) / 2
	if s.rises() && middle < against.Equal || !s.rises() && middle > against.Equal {
		adjective = "not " + subject.adjective(!s.rises())
	}
	return fmt.Sprintf("%s %s %s compared with %s %s", subject.subject(), subject.agreeing("is", "are"),
		adjective, c.fill(against.Text, description.bracketed), s.words(against.Unit))
}

// plainClause is the clause for a greatest or least value, where it can be put in terms of the arguments; else "".
func (c *call) plainClause(s span) string {
	template := c.op.Phrase.IfLow
	if s.rises() {
		template = c.op.Phrase.IfHigh
	}
	if where, ok := strings.CutPrefix(template, "#1 #verdict"); ok {
		inner := c.args[0].clauseFor(s)
		if strings.Contains(inner, "where within") {
			return "" // two of them in a row would not say which comes first
		}
		return inner + c.fill(where, description.bracketed)
	}
	isIntricate := func(arg description) bool { return arg.shape != simple || arg.level == 0 }
	if template == "" || slices.ContainsFunc(c.args, isIntricate) {
		return ""
	}
	verdict := description{}.adjective(s.rises()) + " " + s.words("")
	template = strings.NewReplacer("#verdicts", "are "+verdict, "#verdict", "is "+verdict).Replace(template)
	return c.fill(template, description.bracketed)
}
