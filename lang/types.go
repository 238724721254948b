package lang

import "strings"

// A Type is the type of a value, named as the user sees it.
type Type string

const (
	NumberType   Type = "number"
	StringType   Type = "string"
	ImageType    Type = "image"
	MapType      Type = "map"
	ProgramType  Type = "program"
	DatasetType  Type = "dataset"
	SetsType     Type = "sets"
	RecipeType   Type = "recipe"
	PathType     Type = "scan path"
	ObjectsType  Type = "objects"
	TableType    Type = "table"
	PictureType  Type = "picture"
	FunctionType Type = "function" // a defn that is passed by name: see [Callback]
	NothingType  Type = "nothing"

	// AnyType fits everywhere. It is also the type of an expression
	// with an error in it, so that one mistake gives one message.
	AnyType Type = "value"
)

const listOf = "list of "

// List returns the type of a list of t.
func (t Type) List() Type { return listOf + t }

// Element returns the type of a list's items, and whether t is a list.
func (t Type) Element() (Type, bool) {
	element, ok := strings.CutPrefix(string(t), listOf)
	return Type(element), ok
}

// Fits reports whether a value of type t may stand where want is wanted.
func (t Type) Fits(want Type) bool {
	element, isList := t.Element()
	if wanted, wantsList := want.Element(); isList && wantsList {
		return element.Fits(wanted)
	}
	return t == want || t == AnyType || want == AnyType && t != NothingType
}

// Join returns the one type that values of t and of other both have, if there is one.
// An empty list says nothing of its items, so it takes the type of the other list.
func (t Type) Join(other Type) (Type, bool) {
	a, isList := t.Element()
	if b, otherIsList := other.Element(); isList && otherIsList {
		element, ok := a.Join(b)
		return element.List(), ok
	}
	if t == AnyType {
		return other, true
	}
	return t, t == other || other == AnyType
}

// Phrase returns the type with its article: "an image", "a list of maps".
func (t Type) Phrase() string {
	if element, ok := t.Element(); ok {
		if _, nested := element.Element(); nested || element == AnyType {
			return "a list"
		}
		return "a list of " + strings.TrimSuffix(string(element), "s") + "s"
	}
	switch t {
	case NothingType, SetsType, ObjectsType:
		return string(t)
	case ImageType:
		return "an image"
	}
	return "a " + string(t)
}
