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
	{
		Name:     "def",
		Usage:    "(def NAME EXPR)",
		Summary:  "Computes a value now, and names it.",
		Example:  "(def redness (- I_r I_g))",
		TopLevel: true,
		header:   1,
	},
	{
		Name:     "defn",
		Usage:    "(defn NAME (PARAM… :option DEFAULT…) BODY…)",
		Summary:  "Defines a function. It is checked at each call, is inlined in programs, and cannot recurse.",
		Example:  "(defn slope (m :sigma 1) (blur (|+| (D_x m) (D_y m)) sigma))",
		TopLevel: true,
		header:   2,
	},
	{
		Name:    "let",
		Usage:   "(let ((NAME EXPR)…) BODY…)",
		Summary: "Names values for its body. Each may use those before it.",
		Example: "(let ((m (G2 I_m))) (- m (mean m)))",
		header:  1,
	},
	{
		Name:  "for",
		Usage: "(for (NAME LIST) BODY…)",
		Summary: "Runs its body for each item of a list, image file of a folder, fixation, detection or object, " +
			"and gives the list of the results.",
		Example: "(for (sigma (list 1 2 4)) (highest (blur I_m sigma)))",
		header:  1,
	},
	{
		Name:    "if",
		Usage:   "(if NUMBER THEN [ELSE])",
		Summary: "Gives THEN unless the number is 0.",
		Example: `(if (> (mean I_v) 0.5) "bright" "dark")`,
		header:  1,
	},
	{
		Name:  "ads",
		Usage: "(ads NAME :sets paper :size 640 (EVO_O TREE) (EVO_C TREE) (EFI TREE))",
		Summary: "Defines a program as an artificial dorsal stream. Each EVO_ tree (evolved visual operator) makes " +
			"a map of the image, and the EFI (evolved feature integration) combines them. With trees such as " +
			`(EFI_cell :class "cell" TREE) in place of the EFI, it outlines.`,
		Example:  "(ads magenta (EVO_C I_m) (EFI (G1 CM_C)))",
		TopLevel: true,
		header:   1,
	},
	{
		Name:  "model",
		Usage: "(model NAME :size 640 EXPR)",
		Summary: "Makes any expression of an image a program that attend and score accept. " +
			":size own leaves the image as it is.",
		Example:  "(model redness (positive (- I_r I_g)))",
		TopLevel: true,
		header:   1,
	},
	{
		Name:  "sets",
		Usage: "(sets NAME :from paper (TREE :like TREE :add (NAME…) :remove (NAME…))…)",
		Summary: "Defines which operators and bands each tree of a program may use. Naming a new EVO_ tree adds " +
			"it, and EVO alone means every such tree.",
		Example:  "(sets mine (EVO_C :add (min) :remove (log2 I_h)) (EVO_S :like EVO_O :add (dilate erode)))",
		TopLevel: true,
		header:   1,
	},
	{
		Name:  "import",
		Usage: `(import "FILE")`,
		Summary: "Takes in the programs, functions, sets, recipes and constants that a file defines, and runs " +
			"nothing else of it. The path starts from this script's folder.",
		TopLevel: true,
		header:   1,
	},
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
