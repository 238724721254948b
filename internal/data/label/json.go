package label

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// parseJSON tells the format by its keys, so that a damaged file is still recognised.
func parseJSON(contents string) (file File, err error) {
	has := func(key string) bool { return hasKey(contents, key) }
	switch {
	case has("images") && (has("file_name") || has("annotations") && has("categories")):
		return parseCOCO(contents)
	case has("shapes"):
		return parseLabelMe(contents)
	case has("regions") && has("filename"):
		return parseVIA(contents)
	case has("result") && has("data") && (has("annotations") || has("completions")):
		return parseLabelStudio(contents)
	case has("original_width") && has("annotation_id"):
		return File{Format: LabelStudio, Many: true}, errors.New("this is Label Studio's JSON-MIN; export it as JSON")
	}
	if _, err := decodeJSON[json.RawMessage](contents); err != nil {
		return File{}, err
	}
	return File{}, errors.New("this JSON is not COCO, LabelMe, Label Studio or VIA; export the labels as one of them")
}

func hasKey(contents, key string) bool {
	for found := true; found; {
		_, contents, found = strings.Cut(contents, `"`+key+`"`)
		if strings.HasPrefix(strings.TrimLeft(contents, " \t\r\n"), ":") {
			return true
		}
	}
	return false
}

func decodeJSON[T any](contents string) (value T, err error) {
	err = json.Unmarshal([]byte(contents), &value)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return value, fmt.Errorf("%s: not valid JSON: %w", lineName(1+strings.Count(contents[:e.Offset], "\n")), e)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return value, fmt.Errorf("found a JSON %s, which does not belong at %q", e.Value, e.Field)
	}
	return value, err
}

// A number is a coordinate. Some tools put it in quotes.
type number float64

func (n *number) UnmarshalJSON(raw []byte) error {
	v, err := parseNumber(strings.Trim(string(raw), `"`))
	if err != nil {
		return fmt.Errorf("in a shape's coordinates, %w", err)
	}
	*n = number(v)
	return nil
}

// A word is a name or an id, written as a string or as a number.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	s := string(raw)
	if s == "null" {
		return nil
	}
	if raw[0] == '"' {
		if err := json.Unmarshal(raw, &s); err != nil {
			return err
		}
	} else {
		s = strings.TrimSuffix(s, ".0")
	}
	*w = word(strings.TrimSpace(s))
	return nil
}

func (w word) isTrue() bool {
	s := strings.TrimSpace(string(w))
	return s == "1" || strings.EqualFold(s, "true")
}

// wordOf returns an id as a word, so that 7 and "7" are equal.
func wordOf(id ID) word {
	w, _ := decodeJSON[word](string(id))
	return w
}
