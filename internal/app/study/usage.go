package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// everyTree is the one role of all visual trees under the terms recipe, where their names mean nothing.
const everyTree = "EVO"

// A Usage is what the winners' trees of one role are made of: the paper's Figure 11.
type Usage struct {
	Role                 string
	Winners              int // how many have such a tree that their EFI uses
	Functions, Terminals []Use
}

// A Use counts one function or terminal.
type Use struct {
	Name    string
	Winners int // in how many it occurs
	Nodes   int // how often in all
}

// Usage counts what the winners use, role by role. All that the sets offer is listed, used or not.
// A tree counts only if the EFI uses it, and a derivative or a blur inside a terminal counts as a function.
func (g Group) Usage() (all []Usage) {
	for _, role := range g.roles() {
		unused := func(name string) Use { return Use{Name: g.primitive(name)} }
		u := Usage{
			Role:      role.Name,
			Functions: distinct(lists.Map(slices.Concat(role.Functions, role.Wrappers), unused)),
			Terminals: distinct(lists.Map(role.Leaves, unused)),
		}
		for _, run := range g.Runs {
			g.count(&u, run.Program)
		}
		all = append(all, u)
	}
	return all
}

func (g Group) roles() []lang.Role {
	sets := g.Recipe.Sets
	if g.Recipe.Method != recipe.Terms {
		return append(slices.Clip(sets.Visual), sets.EFI)
	}
	merged := lang.Role{Name: everyTree}
	visual := sets.Visual
	if sets.Open != nil {
		visual = append(slices.Clip(visual), *sets.Open)
	}
	for _, r := range visual {
		merged.Functions = append(merged.Functions, r.Functions...)
		merged.Leaves = append(merged.Leaves, r.Leaves...)
		merged.Wrappers = append(merged.Wrappers, r.Wrappers...)
	}
	return []lang.Role{merged, sets.EFI}
}

func (g Group) roleOf(tree string) string {
	if lang.IsPixelTree(tree) {
		return lang.EFI
	}
	if g.Recipe.Method == recipe.Terms && tree != lang.EFI {
		return everyTree
	}
	return tree
}

// primitive returns the name that a symbol is counted under: CM for every tree's CM_ under the terms recipe.
// The name of an earlier tree counts under its prefix.
func (g Group) primitive(name string) string {
	if _, isTree := lang.Dimension(name); isTree {
		return lang.TreePrefix
	}
	if lang.IsPixelTree(name) {
		return lang.PixelPrefix
	}
	view, dimension, ok := lang.SplitView(name)
	if ok && g.Recipe.Method == recipe.Terms && dimension != lang.Intensity {
		return view
	}
	return name
}

func (g Group) count(u *Usage, p *lang.Program) {
	functions := map[string]int{}
	terminals := map[string]int{}
	var visit func(n *lang.Node)
	visit = func(n *lang.Node) {
		switch name := g.primitive(n.Name()); {
		case name == "": // a number or an option
		case n.Kind == lang.SymbolNode || find(u.Terminals, name) >= 0:
			terminals[name]++
		default:
			functions[name]++
		}
		for _, arg := range n.Args() {
			visit(arg)
		}
	}
	for _, t := range p.Effective().Written() {
		if g.roleOf(t.Name) == u.Role {
			visit(t.Body)
		}
	}
	if len(terminals) > 0 {
		u.Winners++
	}
	u.Functions = tally(u.Functions, functions)
	u.Terminals = tally(u.Terminals, terminals)
}

func find(uses []Use, name string) int {
	return slices.IndexFunc(uses, func(u Use) bool { return u.Name == name })
}

// tally adds one winner's counts.
func tally(uses []Use, counts map[string]int) []Use {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if find(uses, name) < 0 {
			uses = append(uses, Use{Name: name})
		}
		u := &uses[find(uses, name)]
		u.Winners++
		u.Nodes += counts[name]
	}
	return uses
}

func distinct[T comparable](values []T) (kept []T) {
	for _, v := range values {
		if !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// Discarded returns what the reduced sets lose of a role: all that no winner uses. As in the paper's
// Tables 9 to 11, the EFI keeps its terminals. A role that gives no evidence stays whole.
func (g Group) Discarded(u Usage) []string {
	roles := g.roles()
	role := roles[slices.IndexFunc(roles, func(r lang.Role) bool { return r.Name == u.Role })]
	if u.Role == lang.EFI && g.Recipe.Method == recipe.Terms {
		return nil // the method writes that formula itself
	}
	names := unused(role.Functions, u.Functions)
	if u.Role != lang.EFI {
		names = append(names, unused(role.Leaves, u.Terminals)...)
	}
	return names
}

// unused returns the names that no winner uses, unless that is all of them.
func unused(names []string, uses []Use) []string {
	idle := slices.DeleteFunc(distinct(names), func(name string) bool { return uses[find(uses, name)].Winners > 0 })
	if len(idle) == len(distinct(names)) {
		return nil
	}
	return idle
}

// Reduced returns a script of the reduced sets, and of the recipe on them, for --sets or --recipe.
func (g Group) Reduced() string {
	r := g.Recipe
	name := r.Name + "-reduced"
	form := lang.Call("sets", lang.Sym(name), lang.Key("from"), lang.Sym(r.Sets.Name))
	for _, u := range g.Usage() {
		if names := g.Discarded(u); len(names) > 0 {
			removal := lang.Call(u.Role, lang.Key("remove"), lang.Group(lang.Symbols(names)...))
			form.Items = append(form.Items, removal)
		}
	}
	before := definitions(r)
	r.Sets = &lang.Sets{Name: name}
	r.Start = nil
	script := fmt.Sprintf("%s\n; Without what no winner uses, of %s.\n%s\n\n%s",
		before, text.Count(len(g.Runs), "run"), lang.Pretty(form), lang.Pretty(r.Declaration(name)))
	return strings.TrimSpace(script) + "\n"
}

// Dimensions names the visual dimensions that a winner's EFI uses.
func (g Group) Dimensions(p *lang.Program) string {
	if p.IsOutliner() {
		return "outlines"
	}
	var names []string
	trees := p.Effective().Trees
	for _, t := range trees {
		switch dimension, _ := lang.Dimension(t.Name); dimension {
		case "O":
			names = append(names, "orientation")
		case "C":
			names = append(names, "colour")
		default:
			names = append(names, t.Name)
		}
	}
	if g.Recipe.Method == recipe.Terms && len(trees) > 0 {
		names = []string{text.Count(len(trees), "evolved dimension")}
	}
	used := p.Mentions()
	if slices.ContainsFunc(p.Sets.Views(lang.Intensity), func(view string) bool { return used[view] }) {
		names = append(names, "intensity")
	}
	if names == nil {
		return "no dimension"
	}
	return text.List(names, "and")
}
