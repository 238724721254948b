package lang

import "slices"

// A SpecialForm is a list that the language reads by a rule of its own.
type SpecialForm struct {
	Name, Usage, Summary, Example string

	TopLevel bool // it may not stand inside another form
	header   int  // how many items the printer keeps on the line of its name
}

// SpecialForms returns them all, in the order of the manual.
func SpecialForms() []SpecialForm { return specialForms[:] }

var specialForms = [...]SpecialForm{
	{"def", "(def NAME EXPR)", "Computes a value now, and names it.", "(def redness (- I_r I_g))", true, 1},
	{"defn", "(defn NAME (PARAM… :option DEFAULT…) BODY…)", "Defines a function. It is checked at each call, is inlined in programs, and cannot recurse.",
		"(defn edges (m :sigma 1) (blur (|+| (D_x m) (D_y m)) sigma))", true, 2},
	{"let", "(let ((NAME EXPR)…) BODY…)", "Names values for its body. Each may use those before it.", "(let ((m (G2 I_m))) (- m (mean m)))", false, 1},
	{"for", "(for (NAME LIST) BODY…)", "Runs its body for each item of a list, or each image file of a folder, and gives the list of the results.",
		"(for (sigma (list 1 2 4)) (highest (blur I_m sigma)))", false, 1},
	{"if", "(if NUMBER THEN [ELSE])", "Gives THEN unless the number is 0.", `(if (> (mean I_v) 0.5) "bright" "dark")`, false, 1},
	{"ads", "(ads NAME :sets paper :size 640 (EVO_O TREE) (EVO_C TREE) (EFI TREE))", "Defines an artificial dorsal stream. Each tree is checked against its set.",
		"(ads magenta (EVO_C I_m) (EFI (G1 CM_C)))", true, 1},
	{"model", "(model NAME :size 640 EXPR)", "Makes any expression of an image a program that attend and score accept. :size own leaves the image as it is.",
		"(model redness (positive (- I_r I_g)))", true, 1},
	{"sets", "(sets NAME :from paper (TREE :like TREE :add (NAME…) :remove (NAME…))…)", "Defines what each tree may be made of. A new EVO_ tree is a new visual dimension, and EVO means every one.",
		"(sets mine (EVO_C :add (min) :remove (log2 I_h)) (EVO_S :like EVO_O :add (dilate erode)))", true, 1},
	{"import", `(import "FILE")`, "Binds the programs, functions, sets, recipes and literal defs of a file, found relative to this script. It runs nothing else.", "", true, 1},
}

// recipeForm is declared like the others, but its options are those of the built-in of that name.
const recipeForm = "recipe"

// FindSpecialForm returns the form of that name, or nil.
func FindSpecialForm(name string) *SpecialForm {
	if i := slices.IndexFunc(specialForms[:], func(f SpecialForm) bool { return f.Name == name }); i >= 0 {
		return &specialForms[i]
	}
	return nil
}

func specialNames() (names []string) {
	for _, form := range specialForms {
		names = append(names, form.Name)
	}
	return names
}

// IsDeclaration reports whether a form binds names and computes nothing, so that import takes it.
func IsDeclaration(form *Node) bool {
	switch form.Head() {
	case "defn", "ads", "model", "sets", "import", recipeForm:
		return true
	case "def":
		return len(form.Items) == 3 && form.Items[2].IsLiteral()
	}
	return false
}
