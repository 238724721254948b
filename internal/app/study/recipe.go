package study

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/parser"
)

func storeRecipe(r recipe.Recipe) storedRecipe {
	return storedRecipe{
		Name:        r.Name,
		Stored:      r.Store(),
		Definitions: definitions(r),
		Start:       lists.Map(r.Start, (*lang.Program).Script),
		Records:     r.Records,
	}
}

// definitions returns a script of the recipe's own defns and sets, with their comments.
func definitions(r recipe.Recipe) string {
	forms := r.Forms()
	for i, form := range forms {
		forms[i] = form.Commented(lang.Comments{Above: append([]string{""}, form.Preface()...)})
	}
	return lang.Format(&lang.File{Forms: forms})
}

func restoreRecipes(stored []storedRecipe) (recipes []recipe.Recipe, err error) {
	for _, s := range stored {
		r, err := s.restore()
		if err != nil {
			return nil, err
		}
		collides := func(other recipe.Recipe) bool { return strings.EqualFold(Slug(other.Name), Slug(r.Name)) }
		if slices.ContainsFunc(recipes, collides) {
			return nil, fmt.Errorf("two recipes would both be filed as %s; give each a name of its own", Slug(r.Name))
		}
		recipes = append(recipes, r)
	}
	return recipes, nil
}

func (s storedRecipe) restore() (recipe.Recipe, error) {
	scope, _, err := declare("the definitions of "+s.Name, s.Definitions)
	if err != nil {
		return recipe.Recipe{}, err
	}
	r, err := s.Restore(scope)
	if err != nil {
		return r, fmt.Errorf("the recipe %s has %w", s.Name, err)
	}
	r.Name = s.Name
	r.Records = s.Records
	if err := checkRecords(r.Records); err != nil {
		return r, err
	}
	for _, script := range s.Start {
		p, err := parseProgram("a program that "+r.Name+" starts from", script)
		if err != nil {
			return r, err
		}
		r.Start = append(r.Start, p)
	}
	return r, nil
}

// checkRecords keeps the files that a recipe names within each run's own folder, and off those that are there.
func checkRecords(records recipe.Records) error {
	for _, record := range records.Files() {
		name := strings.ToLower(record.File)
		isOwn := slices.Contains([]string{runFile, winnerFile, checkpointFile, failureFile}, name)
		if isOwn || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
			return fmt.Errorf("each run of an experiment writes its %s in its own folder, beside %s, "+
				"so give it a plain name of its own, and not %q", record.Option, winnerFile, record.File)
		}
	}
	return nil
}

// recipeScript returns a file that --recipe takes.
func recipeScript(r recipe.Recipe) string {
	parts := []string{"; A copy of the recipe. The study goes by " + planFile + ", and never reads this file.\n"}
	parts = append(parts, lists.Map(r.Start, (*lang.Program).Script)...)
	if own := definitions(r); strings.TrimSpace(own) != "" {
		parts = append(parts, own)
	}
	parts = append(parts, lang.Pretty(r.Declaration(r.Name+"-copy"))+"\n")
	return strings.Join(parts, "\n")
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
		for _, d := range s.Binds {
			scope.Define(d)
			last = d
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
