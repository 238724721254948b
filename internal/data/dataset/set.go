// Package dataset reads photos with their labels, from the folders that labelling tools write.
//
// [Open] reads and checks every label at once and keeps it as runs of pixels.
// Photos stay on disk until [Item.Image] is called.
package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dorsal/internal/base/text"
)

// A Set is photos with labels. Its names come from the data: print them through [text.Line].
type Set struct {
	Name     string
	Layout   string   // one of [Layouts], or the name of a generator
	Items    []Item   // in name order
	Painted  bool     // some of its labels, or of those of the set that it is part of, are from the workbench
	Strays   []Stray  // the files that were left out
	Warnings []string // what was read, but may not be what was meant
}

// A Stray is a file that was left out, such as a photo with no label.
type Stray struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// A Class counts the targets of one kind.
type Class struct {
	Name    string `json:"name"`
	Objects int    `json:"objects"`
	Images  int    `json:"images"`
}

// New returns a set of items made in memory.
func New(name, layout string, items []Item) *Set {
	return &Set{Name: name, Layout: layout, Items: items}
}

// WithTarget returns how many items have a target.
func (s *Set) WithTarget() int { return len(s.targetShares()) }

// WithIgnored returns how many items have pixels to ignore.
func (s *Set) WithIgnored() (n int) {
	for _, it := range s.Items {
		n += count(len(it.Ignore.Runs) > 0)
	}
	return n
}

// Objects returns how many separate targets the items have.
func (s *Set) Objects() (n int) {
	for _, it := range s.Items {
		n += len(it.Objects)
	}
	return n
}

// MedianTargetShare returns how much of the picture is target, from 0 to 1, over the items that have one.
func (s *Set) MedianTargetShare() float64 {
	shares := s.targetShares()
	if len(shares) == 0 {
		return 0
	}
	slices.Sort(shares)
	return (shares[(len(shares)-1)/2] + shares[len(shares)/2]) / 2
}

func (s *Set) targetShares() []float64 {
	var shares []float64
	for _, it := range s.Items {
		if it.HasTarget() {
			shares = append(shares, float64(it.Mask.Area())/float64(it.Mask.W*it.Mask.H))
		}
	}
	return shares
}

// Classes returns the classes of the set's objects, in name order.
func (s *Set) Classes() []Class {
	objects := map[string]int{}
	images := map[string]int{}
	for _, it := range s.Items {
		seen := map[string]bool{"": true}
		for _, o := range it.Objects {
			objects[o.Class]++
			if !seen[o.Class] {
				seen[o.Class] = true
				images[o.Class]++
			}
		}
	}
	classes := []Class{}
	for _, name := range slices.SortedFunc(maps.Keys(images), compareNames) {
		classes = append(classes, Class{name, objects[name], images[name]})
	}
	return classes
}

// Summary says in one printable line what was understood.
func (s *Set) Summary() string {
	parts := []string{text.Count(len(s.Items), "image"), fmt.Sprint(s.WithTarget(), " with a target")}
	if s.WithTarget() > 0 {
		parts = append(parts, fmt.Sprintf("median target %s of the picture", percent(s.MedianTargetShare())))
	}
	switch classes := s.Classes(); {
	case s.Layout == Masks && len(classes) == 1: // a mask's one number says nothing
	case len(classes) == 1:
		parts = append(parts, "class "+classes[0].Name)
	case len(classes) > 1:
		parts = append(parts, fmt.Sprint(len(classes), " classes"))
	}
	if n := s.WithIgnored(); n > 0 {
		parts = append(parts, fmt.Sprint(n, " with regions to ignore"))
	}
	if len(s.Strays) > 0 {
		parts = append(parts, text.Count(len(s.Strays), "stray")+" left out")
	}
	if len(s.Warnings) > 0 {
		parts = append(parts, text.Count(len(s.Warnings), "warning"))
	}
	return text.Line(fmt.Sprintf("%s (%s): %s", s.Name, s.Layout, strings.Join(parts, ", ")))
}

func percent(share float64) string {
	if share >= 0.1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
