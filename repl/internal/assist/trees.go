package assist

import (
	"slices"

	"dorsal/lang"
)

// sets returns those that an option of the top-level form names, or else the paper's.
func (s *site) sets(keyword string) *lang.Sets {
	if d := s.scope.FindSets(option(s.path[0], keyword).Text); d != nil {
		return d.Sets
	}
	return lang.PaperSets()
}

func (s *site) extraBands() (names []string) {
	for n := range option(s.path[0], "bands").All() {
		if n.Kind == lang.SymbolNode && !slices.Contains(s.path, n) {
			names = append(names, n.Text)
		}
	}
	return names
}

// role returns what the tree around the word may be made of, and whether there is such a tree.
func (s *site) role() (role lang.Role, inTree bool) {
	i := slices.IndexFunc(s.path, func(n *lang.Node) bool { return isTree(n.Head()) })
	if i < 0 {
		return role, false
	}
	sets := s.sets("sets")
	role, _ = sets.Role(s.path[i].Head())
	if role.Name == lang.EFI {
		role.Leaves = s.views(role, sets)
	} else {
		if lang.IsPixelTree(role.Name) {
			role.Leaves = s.views(role, sets)
		}
		role.Leaves = slices.Concat(role.Leaves, s.extraBands(), s.earlierTrees(sets))
	}
	return role, true
}

// earlierTrees returns the names of the trees before the word's, if the sets let a tree name another.
func (s *site) earlierTrees(sets *lang.Sets) (names []string) {
	for _, tree := range s.path[0].Items {
		if sets.Open == nil || slices.Contains(s.path, tree) {
			break
		}
		if isTree(tree.Head()) {
			names = append(names, tree.Head())
		}
	}
	return names
}

// views returns the EFI's terminals. Once the program has visual trees, it leaves out those of any that it lacks.
func (s *site) views(efi lang.Role, sets *lang.Sets) []string {
	leaves := slices.Clone(efi.Leaves)
	present := []string{lang.Intensity}
	for _, tree := range s.path[0].Items {
		if dimension, ok := lang.Dimension(tree.Head()); ok {
			present = append(present, dimension)
			if sets.Open != nil && !slices.Contains(sets.Trees(), tree.Head()) {
				leaves = append(leaves, sets.Views(dimension)...)
			}
		}
	}
	return slices.DeleteFunc(leaves, func(leaf string) bool {
		_, dimension, isView := lang.SplitView(leaf)
		return isView && len(present) > 1 && !slices.Contains(present, dimension)
	})
}

// treeHeads returns what may be called in a tree, as an argument of parent.
func treeHeads(role lang.Role, parent string) []string {
	if slices.Contains(role.Wrappers, parent) && !slices.Contains(role.Functions, parent) {
		return nil // it takes only a terminal
	}
	called := slices.DeleteFunc(role.Leaves, func(leaf string) bool {
		return lang.IsBand(leaf) || lang.IsView(leaf) || isTree(leaf)
	})
	return slices.Concat(role.Functions, role.Wrappers, called)
}

func (s *site) missingTrees(ads *lang.Node) []string {
	sets := s.sets("sets")
	names := sets.Trees()
	if sets.Open != nil {
		names = append(names, lang.PixelPrefix)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(ads.Items, func(tree *lang.Node) bool { return tree.Head() == name })
	})
}

// inSets returns the candidates within (sets NAME :from SETS (TREE :like TREE :add (NAME…) :remove (NAME…))…).
func (s *site) inSets() []string {
	const inForm, inEdit = 2, 3
	list, index := s.up(1)
	if len(s.path) == inEdit && index == 0 {
		return append(s.sets("from").Trees(), "EVO")
	}
	p, _ := s.param(max(1, len(s.path)-inEdit+1))
	switch {
	case p == nil || !p.Keyword:
		return s.options(list)
	case len(s.path) == inForm:
		return s.values(p)
	case p.Name == "like":
		return slices.DeleteFunc(s.sets("from").Trees(), func(name string) bool { return name == lang.EFI })
	case p.Name == "remove":
		return s.members()
	}
	members := s.members()
	return slices.DeleteFunc(s.primitives(), func(name string) bool { return slices.Contains(members, name) })
}

// members returns what the tree that is being changed starts with.
func (s *site) members() (names []string) {
	from := s.sets("from")
	edit := s.path[1]
	roles := from.Visual
	if edit.Head() != "EVO" {
		role, listed := from.Role(option(edit, "like").Text)
		if !listed {
			role, _ = from.Role(edit.Head())
		}
		roles = []lang.Role{role}
	}
	for _, r := range roles {
		names = slices.Concat(names, r.Functions, r.Wrappers, r.Leaves)
	}
	return names
}

// primitives returns what may be added to a tree.
func (s *site) primitives() []string {
	names := slices.DeleteFunc(s.scope.Functions(), func(name string) bool {
		op := lang.FindOperator(name)
		return s.scope.FindDefn(name) == nil && (op == nil || op.Result != lang.MapType)
	})
	if s.path[1].Head() == lang.EFI {
		return names
	}
	for _, band := range lang.Bands() {
		names = append(names, band.Name)
	}
	return names
}
