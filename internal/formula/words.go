package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// commentWidth is the most columns of a comment, so that with its indentation it stays within 100.
const commentWidth = 92

// Sentence says in plain English what points a term of one of the program's [Sums] gives, and where:
// "+5.1 where 2-pixel edges of magenta are strong (0.02 to 0.1)".
func Sentence(p *lang.Program, t Term) string {
	return strings.Join(newDescriber(p).sentence(t), " ")
}

// sentence returns a term's, broken before each further condition.
func (d *describer) sentence(t Term) []string {
	var conditions []description
	var amounts []string
	for _, factor := range t.Factors {
		described := d.describe(factor, scope{})
		switch {
		case described.clause != "":
			conditions = append(conditions, described)
		case len(t.Factors) == 1:
			amounts = append(amounts, "times "+described.text)
		default:
			amounts = append(amounts, "times "+described.bracketed())
		}
	}
	opening := strings.Join(append([]string{Points(t.Weight)}, amounts...), " ")
	parts := []string{opening}
	if len(conditions) > 0 {
		parts = clausesOf(conditions)
		parts[0] = opening + " where " + parts[0]
	}
	return lists.Map(parts, text.Line)
}

// Points writes a weight with its sign.
func Points(weight float64) string {
	if weight < 0 {
		return shortNumber(weight)
	}
	return "+" + shortNumber(weight)
}

// Legend returns the sentences that say how to read a program's terms.
func Legend(p *lang.Program) []string {
	place := "Each cell of 16 × 16 pixels adds up the points below. The highest sum wins."
	if p.IsOutliner() || p.Sets == nil {
		place = "Each pixel adds up the points below."
	}
	if p.IsOutliner() {
		place += " A chance is over a half where its sum is over 0."
	}
	sizes := fmt.Sprintf("Sizes are in pixels, with the photo's longer side at %d.", p.Size)
	if p.Size == lang.OwnSize {
		sizes = "Sizes are in the photo's own pixels."
	}
	if !p.Mentions()["ramp"] {
		return []string{place, sizes}
	}
	return []string{place, "A range (a to b) gives no points at a, and all of them from b on.", sizes}
}

// generated matches the comments that [Annotate] writes, and those that the first release wrote beside its terms.
var generated = regexp.MustCompile(`^; (Each (cell|pixel) .*adds up the points below|A range \(a to b\) |` +
	`Sizes are in .*pixels|[+-][0-9.]+ (where|times) |without it: loss )`)

// continued begins the further lines of a sentence.
const continued = ";    "

// Annotate returns the program with a sentence above each term of its [Sums], and a legend above the first.
// They replace those of an earlier call, and other comments stay. worth gives what follows the sentence of a
// tree's term, counted from 0, such as "Worth 31%." It may be nil.
func Annotate(p *lang.Program, worth func(tree string, term int) string) *lang.Program {
	d := newDescriber(p)
	annotated := p
	for i, tree := range Sums(p) {
		terms := 0
		body := mapTerms(p, withoutGenerated(tree.Body), func(n *lang.Node, t Term) *lang.Node {
			if len(t.Factors) == 0 {
				return n
			}
			var remark string
			if worth != nil {
				remark = text.Line(worth(tree.Name, terms))
			}
			terms++
			return withNotes(n, append(commentOf(d.sentence(t), remark), t.Notes...))
		})
		if i == 0 {
			legend := lists.Map(Legend(p), func(line string) string { return "; " + line })
			body = withNotes(body, append(legend, notesOf(body)...))
		}
		annotated = WithTree(annotated, tree.Name, body)
	}
	return annotated
}

// withoutGenerated returns an expression without the comments that [Annotate] wrote.
func withoutGenerated(n *lang.Node) *lang.Node {
	n = mapArgs(n, withoutGenerated)
	if notes := notesOf(n); slices.ContainsFunc(notes, generated.MatchString) {
		return withNotes(n, handWritten(notes))
	}
	return n
}

// IsAnnotated reports whether the program has sentences from [Annotate].
func IsAnnotated(p *lang.Program) bool {
	for _, tree := range Sums(p) {
		for n := range tree.Body.All() {
			if slices.ContainsFunc(notesOf(n), generated.MatchString) {
				return true
			}
		}
	}
	return false
}

// handWritten returns the comments that [Annotate] did not write.
func handWritten(notes []string) (kept []string) {
	isGenerated := false
	for _, line := range notes {
		isGenerated = generated.MatchString(line) || isGenerated && strings.HasPrefix(line, continued)
		if !isGenerated {
			kept = append(kept, line)
		}
	}
	return kept
}

// word matches what a line is not broken in: a range, or a word.
var word = regexp.MustCompile(`\([^()]* to [^()]*\)\S*|\S+`)

// commentOf returns the parts of a sentence, each on a new line, and a remark after them.
func commentOf(parts []string, remark string) (lines []string) {
	for i, part := range parts {
		words := word.FindAllString(part, -1)
		if i == len(parts)-1 {
			words[len(words)-1] += "."
		}
		if i == len(parts)-1 && remark != "" {
			words = append(words, remark)
		}
		lines = append(lines, text.Wrap(words, func(line string) bool { return len(continued+line) < commentWidth })...)
	}
	for i := range lines {
		if i == 0 {
			lines[i] = "; " + lines[i]
		} else {
			lines[i] = continued + " " + lines[i]
		}
	}
	return lines
}

// IsRule reports whether each of a term's factors is a condition, so that it gives from none to all of its weight.
func IsRule(p *lang.Program, t Term) bool {
	d := newDescriber(p)
	return !slices.ContainsFunc(t.Factors, func(n *lang.Node) bool { return d.describe(n, scope{}).clause == "" })
}
