package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dorsal/eval"
	"dorsal/lang"
)

// Stored is a recipe's options as a checkpoint or an experiment's folder
// holds them: each in full under its own name, whatever the defaults are.
type Stored struct {
	Method  string            `json:"method"`
	Options map[string]string `json:"options"`
	Given   []string          `json:"given"` // the options that the user chose; the rest were the defaults of the day
}

// Store returns the recipe's options. One that was changed without [Recipe.Set] counts as given too.
func (r Recipe) Store() Stored { return newStored(r.Method, r.values(), r.defaults) }

func newStored(method string, values, defaults map[string]string) Stored {
	s := Stored{Method: method, Options: values, Given: []string{}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != defaults[name] {
			s.Given = append(s.Given, name)
		}
	}
	return s
}

func (s Stored) gives(option string) bool { return slices.Contains(s.Given, option) }

// Restore returns a recipe with the stored options, and nothing of today's defaults.
// The scope is where to find the sets and a user's fitness.
func (s Stored) Restore(scope *lang.Scope) (Recipe, error) {
	s, err := s.completed()
	if err != nil {
		return Recipe{}, err
	}
	r := Recipe{Name: s.Method, Method: s.Method}
	if err := r.setAll(s.Options, scope); err != nil {
		return Recipe{}, err
	}
	r.Uses = scope.Needs(r.Sets.Forms()...)
	r.defaults = r.values()
	maps.DeleteFunc(r.defaults, func(name, _ string) bool { return s.gives(name) })
	return r, r.Check()
}

// Continuing returns the recipe as it goes on with stored work. An option that the user gave neither
// then nor now takes its stored value, so that the same command goes on after a default has changed.
// Any other option must have that value already.
//
// The error completes a sentence such as "the checkpoint has".
func (r Recipe) Continuing(was Stored) (Recipe, error) {
	if was.Method != r.Method {
		return r, fmt.Errorf("the recipe %s, not %s", was.Method, r.Method)
	}
	was, err := was.completed()
	if err != nil {
		return r, err
	}
	now := r.Store()
	inherited := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(was.Options)) {
		switch value := was.Options[name]; {
		case value == now.Options[name]:
		case was.gives(name) || now.gives(name):
			return r, fmt.Errorf("%s %s, not %s", name, value, now.Options[name])
		default:
			inherited[name] = value
		}
	}
	// Sets that nobody gave are built in, so an empty scope finds them.
	if err := r.setAll(inherited, lang.NewScope(nil, nil)); err != nil {
		return r, err
	}
	r.defaults = maps.Clone(r.defaults)
	maps.Copy(r.defaults, inherited)
	return r, r.Check()
}

// completed returns s with the options that are newer than its file. It refuses what this dorsal does not know.
func (s Stored) completed() (Stored, error) {
	if builtins[s.Method] == nil {
		return s, fmt.Errorf("the method %q, which this dorsal does not know", s.Method)
	}
	all := map[string]string{setsOption: s.Options[setsOption]}
	for _, o := range optionsOf(s.Method) {
		all[o.Name] = cmp.Or(s.Options[o.Name], o.before)
		if all[o.Name] == "" {
			return s, errors.New("no value for " + o.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		if _, known := all[name]; !known {
			return s, fmt.Errorf("the option %q, which this dorsal does not know", name)
		}
	}
	s.Options = all
	return s, nil
}

// setAll sets the options that values has.
func (r *Recipe) setAll(values map[string]string, scope *lang.Scope) error {
	if name, ok := values[setsOption]; ok {
		found := scope.FindSets(name)
		if found == nil {
			return fmt.Errorf("the sets %q, which are not defined", name)
		}
		r.Sets = found.Sets
	}
	for _, o := range options {
		value, ok := values[o.Name]
		if !ok {
			continue
		}
		if o.Callback != nil && !slices.Contains(o.Words, value) && scope.FindDefn(value) != nil {
			if err := r.UseFitness(eval.FunctionOf(value, scope)); err != nil {
				return fmt.Errorf("a fitness that this dorsal refuses: %w", err)
			}
			continue
		}
		literal, kind := parseValue(value)
		if !o.Accepts(kind) || o.Admit(literal) != nil {
			return fmt.Errorf("%s %q, where this dorsal takes %s", o.Name, value, o.Wanted())
		}
		o.set(r, literal)
	}
	return nil
}

func parseValue(value string) (*lang.Node, lang.Type) {
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		return lang.Num(number), lang.NumberType
	}
	return lang.Str(value), lang.StringType
}
