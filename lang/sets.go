package lang

import (
	"slices"
	"strings"
	"sync"
)

const (
	// EFI names the tree that joins the visual dimensions.
	EFI = "EFI"
	// TreePrefix begins the name of each dimension's tree.
	TreePrefix = "EVO_"
	// Intensity is the dimension that needs no tree.
	Intensity = "Int"
)

// Sets say what each tree of a program may be made of.
type Sets struct {
	Name   string
	Visual []Role // the EVO trees
	EFI    Role
	Open   *Role // for any other EVO tree; nil unless these are, or come from, the extended sets

	form *Node // nil for the two that the language itself defines
	from *Sets
}

// A Role is what one tree may be made of.
type Role struct {
	Name      string
	Functions []string
	Leaves    []string // bands, conspicuity maps, and functions of no argument
	Wrappers  []string // one of these around a band or a conspicuity map is a terminal too
}

// PaperSets returns Tables 1 to 3 of Dozal, Olague, Clemente and Hernández.
var PaperSets = sync.OnceValue(func() *Sets {
	const common = "+ - * / |+| |-| sqrt sq "
	const derivatives = " D_x D_y D_xx D_yy D_xy"
	words := strings.Fields
	bands := bandNames()[:10:10]
	return &Sets{
		Name: "paper",
		Visual: []Role{
			{"EVO_O", words(common + "log2 G1 G2 abs half D_x D_y"), bands, words("G1 G2" + derivatives)},
			{"EVO_C", words(common + "log2 exp complement"), bands, nil},
		},
		EFI: Role{EFI, words(common + "exp G1 G2 abs D_x D_y EQ"), words("CM_O CM_C CM_Int"), words(derivatives)},
	}
})

// ExtendedSets returns the sets that allow any number of trees, numbers, and more operators.
var ExtendedSets = sync.OnceValue(func() *Sets {
	const common = "+ - * / |+| |-| sqrt sq log2 exp abs half complement neg positive min max > < " +
		"G1 G2 blur detail relative D_x D_y D_xx D_yy D_xy dilate erode EQ stretch x-position y-position " +
		"excess ratio local-max local-min top-hat bottom-hat standardise ramp chance distance "
	const coarsening = "smooth edges ridges valleys peaks pits texture "
	visual := Role{
		Functions: strings.Fields(common + coarsening + "gabor reduce"),
		Leaves:    append(bandNames(), "stentiford"),
	}
	efi := Role{Name: EFI, Functions: strings.Fields(common + "fade compete promote")}
	s := &Sets{Name: "extended", Open: &visual, EFI: efi}
	s.addDimension("EVO_O", visual)
	s.addDimension("EVO_C", visual)
	s.EFI.Leaves = append(s.EFI.Leaves, s.Views(Intensity)...)
	return s
})

// Views returns the terminals that a dimension gives the EFI.
func (s *Sets) Views(dimension string) []string {
	if s.Open == nil {
		return []string{"CM_" + dimension}
	}
	return []string{"CM_" + dimension, "CS_" + dimension, "VM_" + dimension}
}

// SplitView splits a terminal such as "CM_O" into "CM" and "O".
func SplitView(terminal string) (view, dimension string, ok bool) {
	view, dimension, _ = strings.Cut(terminal, "_")
	return view, dimension, dimension != "" && (view == "CM" || view == "CS" || view == "VM")
}

// IsView reports whether name is that of a terminal of the EFI.
func IsView(name string) bool {
	_, _, ok := SplitView(name)
	return ok
}

// Dimension returns the "O" of "EVO_O", and whether tree is named like that.
func Dimension(tree string) (string, bool) {
	dimension, ok := strings.CutPrefix(tree, TreePrefix)
	return dimension, ok && dimension != ""
}

func (s *Sets) addDimension(tree string, like Role) {
	dimension, _ := Dimension(tree)
	like.Name = tree
	s.Visual = append(slices.Clip(s.Visual), like)
	s.EFI.Leaves = append(slices.Clip(s.EFI.Leaves), s.Views(dimension)...)
}

// listed returns the role that the sets name, or nil.
func (s *Sets) listed(tree string) *Role {
	if tree == EFI {
		return &s.EFI
	}
	if i := slices.IndexFunc(s.Visual, func(r Role) bool { return r.Name == tree }); i >= 0 {
		return &s.Visual[i]
	}
	return nil
}

// Role returns what the named tree may be made of, and whether the sets have such a tree.
func (s *Sets) Role(tree string) (Role, bool) {
	if r := s.listed(tree); r != nil {
		return *r, true
	}
	if IsPixelTree(tree) && s.Open != nil {
		return Role{
			Name:      tree,
			Functions: union(s.Open.Functions, s.EFI.Functions),
			Leaves:    union(s.Open.Leaves, s.EFI.Leaves),
		}, true
	}
	if dimension, ok := Dimension(tree); !ok || dimension == Intensity || s.Open == nil {
		return Role{}, false
	}
	r := *s.Open
	r.Name = tree
	return r, true
}

// union returns a, and then the names that only b has.
func union(a, b []string) []string {
	isInA := func(name string) bool { return slices.Contains(a, name) }
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), isInA))
}

// Forms returns the declarations that make these sets, those they come from first.
func (s *Sets) Forms() (forms []*Node) {
	for ; s.form != nil; s = s.from {
		forms = append(forms, s.form)
	}
	slices.Reverse(forms)
	return forms
}

// Trees returns the names of the trees that the sets list, the EFI last.
func (s *Sets) Trees() (names []string) {
	for _, r := range s.Visual {
		names = append(names, r.Name)
	}
	return append(names, EFI)
}

// Describe lists what each tree may be made of.
func (s *Sets) Describe() string {
	roles := s.Visual
	if s.Open != nil {
		roles = slices.DeleteFunc(slices.Clone(roles), s.Open.sameAs)
		open, _ := s.Role(TreePrefix + "…")
		roles = append(roles, open)
	}
	var lines []string
	for _, r := range append(slices.Clip(roles), s.EFI) {
		lines = append(lines, r.Describe())
	}
	return strings.Join(lines, "\n")
}

func (r Role) sameAs(other Role) bool {
	return slices.Equal(r.Functions, other.Functions) && slices.Equal(r.Leaves, other.Leaves)
}

// Describe lists what the tree may be made of.
func (r Role) Describe() string {
	s := r.Name + " allows\n  functions: " + strings.Join(r.Functions, " ") +
		"\n  terminals: " + strings.Join(r.Leaves, " ")
	if len(r.Wrappers) > 0 {
		s += ", and " + strings.Join(r.Wrappers, " ") + " of one of these"
	}
	return s
}

// isMapName reports whether a leaf is a band or a view, as opposed to a function of no argument.
func isMapName(name string) bool { return IsView(name) || IsBand(name) }

// Terminals returns every terminal of the role.
func (r Role) Terminals() (terminals []*Node) {
	for _, name := range r.Leaves {
		if FindOperator(name) == nil {
			terminals = append(terminals, Sym(name))
		} else {
			terminals = append(terminals, Call(name))
		}
	}
	for _, wrapper := range r.Wrappers {
		for _, name := range r.Leaves {
			if isMapName(name) {
				terminals = append(terminals, Call(wrapper, Sym(name)))
			}
		}
	}
	return terminals
}

// IsTerminal reports whether a subtree has the shape of a terminal, however it arose.
func (r Role) IsTerminal(n *Node) bool {
	if len(n.Items) == 2 && n.Items[1].Kind == SymbolNode && slices.Contains(r.Wrappers, n.Head()) {
		return isMapName(n.Items[1].Text)
	}
	return n.Kind != ListNode || slices.Contains(r.Leaves, n.Head())
}

// Depth returns the number of levels in a tree. A terminal has one.
func (r Role) Depth(n *Node) int {
	deepest := 0
	if !r.IsTerminal(n) {
		for _, arg := range n.Args() {
			deepest = max(deepest, r.Depth(arg))
		}
	}
	return deepest + 1
}
