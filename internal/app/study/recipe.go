package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/parser"
)

// A savedRecipe is all that a worker needs to make a recipe again.
type savedRecipe struct {
	Settings    json.RawMessage `json:"settings"`
	Sets        string          `json:"sets"`
	Definitions string          `json:"definitions"`     // a script that declares the sets, and their defns
	Start       []string        `json:"start,omitempty"` // a script for each program
}

// settings are a recipe's words and numbers. All are saved, so that
// a study keeps its own when a later release has other defaults.
type settings struct {
	*recipe.Recipe
	Sets, Uses, Start struct{} `json:",omitzero"` // hide the fields that are saved as scripts
}

func saveRecipe(r recipe.Recipe) (savedRecipe, error) {
	plain, err := json.Marshal(settings{Recipe: &r})
	return savedRecipe{plain, r.Sets.Name, definitions(r), lists.Map(r.Start, (*lang.Program).Script)}, err
}

// definitions returns a script of the recipe's own defns and sets, with their comments.
func definitions(r recipe.Recipe) string {
	forms := append(lists.Map(r.Uses, func(d *lang.Definition) *lang.Node { return d.Form }), r.Sets.Forms()...)
	return lang.Format(&lang.File{Forms: lists.Map(forms, func(form *lang.Node) *lang.Node {
		return form.Commented(lang.Comments{Above: append([]string{""}, form.Preface()...)})
	})})
}

func restoreRecipes(saved []savedRecipe) (recipes []recipe.Recipe, err error) {
	for _, s := range saved {
		r, err := s.restore()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(recipes, func(other recipe.Recipe) bool { return strings.EqualFold(Slug(other.Name), Slug(r.Name)) }) {
			return nil, fmt.Errorf("two recipes would both be filed as %s; give each a name of its own", Slug(r.Name))
		}
		recipes = append(recipes, r)
	}
	return recipes, nil
}

func (s savedRecipe) restore() (r recipe.Recipe, err error) {
	if json.Unmarshal(s.Settings, &settings{Recipe: &r}) != nil || r.Method != recipe.Paper && r.Method != recipe.Terms {
		return r, errors.New("a recipe has settings that this dorsal does not know")
	}
	r = recipe.Builtin(r.Method) // for settings that are newer than the study
	if err := json.Unmarshal(s.Settings, &settings{Recipe: &r}); err != nil {
		return r, err
	}
	scope, _, err := declare("the definitions of "+r.Name, s.Definitions)
	if err != nil {
		return r, err
	}
	sets := scope.FindSets(s.Sets)
	if sets == nil {
		return r, fmt.Errorf("the recipe %s has lost its sets, %s", r.Name, s.Sets)
	}
	r.Sets, r.Uses = sets.Sets, scope.Needs(sets.Sets.Forms()...)
	for _, script := range s.Start {
		p, err := parseProgram("a program that "+r.Name+" starts from", script)
		if err != nil {
			return r, err
		}
		r.Start = append(r.Start, p)
	}
	return r, r.Check()
}

// script returns a file that --recipe takes.
func (s savedRecipe) script(r recipe.Recipe) string {
	parts := slices.Concat(
		[]string{"; A copy of the recipe. The study goes by " + planFile + ", and never reads this file.\n"},
		s.Start, []string{s.Definitions, fmt.Sprintf("(recipe %s-copy :from %s)\n", r.Name, r)})
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), "\n")
}

// declare checks a script of declarations. It returns the names that they bind, and the last of them.
func declare(name, script string) (scope *lang.Scope, last *lang.Definition, err error) {
	file, err := parser.Parse(name, script)
	if err != nil {
		return nil, nil, err
	}
	scope = eval.NewScope()
	statements, err := lang.Declarations(file, scope, func(string, *lang.Source) (string, *lang.File, error) {
		return "", nil, errors.New("a study's scripts import nothing")
	})
	for _, s := range statements {
		for _, last = range s.Binds {
			scope.Define(last)
		}
	}
	return scope, last, err
}

func parseProgram(name, script string) (*lang.Program, error) {
	_, last, err := declare(name, script)
	if err != nil {
		return nil, err
	}
	if last == nil || last.Program == nil {
		return nil, fmt.Errorf("%s holds no program", name)
	}
	return last.Program, nil
}

// Slug returns a recipe's name as it stands in the names of files.
func Slug(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
}
