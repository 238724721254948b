package label

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"dorsal/internal/base/text"
)

const maxProjectSize = 1 << 20

// A Project is what YOLO's data.yaml, or a list of class names, says of a whole set.
type Project struct {
	Names            map[string]string // by class number
	Path             string            // the folder that the splits start from, if not the file's own
	Train, Val, Test []string          // folders of photos, or files that list them
}

// IsProjectName reports whether a file of that name might be a [Project].
func IsProjectName(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	lists := []string{"classes.txt", "labels.txt", "_darknet.labels"}
	return isYAML(name) || slices.Contains(lists, name) || filepath.Ext(name) == ".names"
}

func isYAML(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// ReadProject reads a YAML file, or a file of one class name to a line.
// YAML that is about something else gives an empty project.
func ReadProject(path string) (Project, error) {
	contents, err := text.ReadFile(path, maxProjectSize)
	if err != nil {
		return Project{}, err
	}
	project := Project{Names: map[string]string{}}
	if isYAML(path) && !strings.Contains(contents, "names") && !strings.Contains(contents, "train") {
		return project, nil
	}
	if err := project.decode(path, contents); err != nil {
		return Project{}, fmt.Errorf("%s: %w", path, err)
	}
	return project, nil
}

func (p *Project) decode(path, contents string) error {
	if err := text.CheckUTF8(contents); err != nil {
		return err
	}
	if isYAML(path) {
		return p.decodeYAML(contents)
	}
	for _, name := range Lines(contents) {
		p.Names[strconv.Itoa(len(p.Names))] = name
	}
	return nil
}

func (p *Project) decodeYAML(contents string) error {
	var doc struct {
		Path, Names, Train, Val, Valid, Validation, Test yaml.Node
		Keypoints                                        []int `yaml:"kpt_shape"`
	}
	if err := yaml.Unmarshal([]byte(contents), &doc); err != nil {
		cause := strings.Fields(strings.TrimPrefix(err.Error(), "yaml:"))
		return fmt.Errorf("not valid YAML: %s", strings.Join(cause, " "))
	}
	if doc.Keypoints != nil {
		return fmt.Errorf("it has a kpt_shape, so the set %w", ErrKeypoints)
	}
	p.Path = strings.Join(scalars(doc.Path), "")
	p.Train = scalars(doc.Train)
	p.Val = slices.Concat(scalars(doc.Val), scalars(doc.Valid), scalars(doc.Validation))
	p.Test = scalars(doc.Test)
	if doc.Names.Kind == yaml.MappingNode {
		return doc.Names.Decode(&p.Names)
	}
	for i, name := range scalars(doc.Names) {
		p.Names[strconv.Itoa(i)] = name
	}
	return nil
}

// scalars returns a list's values, or a single value as a list.
func scalars(node yaml.Node) (values []string) {
	switch {
	case node.Kind == yaml.AliasNode:
		return scalars(*node.Alias)
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
	case node.Kind == yaml.ScalarNode && node.Tag != "!!null":
		values = []string{node.Value}
	}
	return values
}

// ReadList returns the lines of a file such as train.txt, which lists photos.
func ReadList(path string) (lines []string, err error) {
	contents, err := text.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	if err := text.CheckUTF8(contents); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, line := range Lines(contents) {
		lines = append(lines, line)
	}
	return lines, nil
}
