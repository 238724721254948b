package label

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"dorsal/internal/base/text"
)

const maxProjectSize = 1 << 20

// A Project is what YOLO's data.yaml, or a list of class names, says of a whole set.
type Project struct {
	Names            map[string]string // by class number
	Train, Val, Test []string          // folders of photos, or files that list them
}

// IsProjectName reports whether a file of that name might be a [Project].
func IsProjectName(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	return isYAML(name) || name == "classes.txt" || name == "labels.txt" || filepath.Ext(name) == ".names" || name == "_darknet.labels"
}

func isYAML(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// ReadProject reads a YAML file, or a file of one class name to a line.
// YAML that is about something else gives an empty project.
func ReadProject(path string) (Project, error) {
	contents, err := text.ReadFile(path, maxProjectSize)
	project := Project{Names: map[string]string{}}
	switch {
	case err != nil:
		return project, err
	case !isYAML(path):
		for _, name := range Lines(contents) {
			project.Names[strconv.Itoa(len(project.Names))] = name
		}
	case strings.Contains(contents, "names") || strings.Contains(contents, "train"):
		if err := project.decode(contents); err != nil {
			return project, fmt.Errorf("%s: %w", path, err)
		}
	}
	return project, nil
}

func (p *Project) decode(contents string) error {
	var doc struct {
		Names, Train, Val, Valid, Test yaml.Node
		Keypoints                      []int `yaml:"kpt_shape"`
	}
	if err := yaml.Unmarshal([]byte(contents), &doc); err != nil {
		return fmt.Errorf("not valid YAML: %s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml:")), " "))
	}
	if doc.Keypoints != nil {
		return fmt.Errorf("the labels hold keypoints (kpt_shape %v), which cannot be read; export boxes or polygons", doc.Keypoints)
	}
	p.Train, p.Val, p.Test = scalars(doc.Train), append(scalars(doc.Val), scalars(doc.Valid)...), scalars(doc.Test)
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
