package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
)

// A reading is one way to label a tree's photos: batches of one layout that do not compete for any.
type reading struct {
	layout  string
	batches []*batch
	claims  map[*file][]claim // by photo
}

// readings returns the ways to label the photos, the most informative first.
func (p *pairing) readings(layout string) (all []*reading) {
	for _, b := range p.batches {
		if layout != "" && b.layout != layout {
			continue
		}
		i := slices.IndexFunc(all, func(r *reading) bool { return r.accepts(b) })
		if i < 0 {
			i = len(all)
			all = append(all, &reading{layout: b.layout, claims: map[*file][]claim{}})
		}
		all[i].batches = append(all[i].batches, b)
		for _, c := range b.claims {
			all[i].claims[c.photo] = append(all[i].claims[c.photo], c)
		}
	}
	slices.SortStableFunc(all, func(a, b *reading) int {
		byLayout := slices.Index(Layouts(), a.layout) - slices.Index(Layouts(), b.layout)
		return cmp.Or(byLayout, len(b.batches)-len(a.batches))
	})
	return all
}

// accepts lets a photo be claimed twice only by different splits, or for its fixations and their density.
func (r *reading) accepts(b *batch) bool {
	competes := func(c claim) bool {
		return slices.ContainsFunc(r.claims[c.photo], func(d claim) bool {
			return c.split == d.split || c.split == "" || d.split == ""
		})
	}
	return b.layout == r.layout && (b.layout == label.Fixations || !slices.ContainsFunc(b.claims, competes))
}

// loadAgreed loads the only reading, or the first of several that give the same masks.
func (s *scan) loadAgreed(ctx context.Context) (*draft, error) {
	all := s.readings(s.opts.Layout)
	if all == nil {
		return nil, s.nothingFound()
	}
	first, err := s.load(ctx, all[0])
	if len(all) == 1 {
		return first, err
	}
	differs := func(r *reading) bool {
		other, err := s.load(ctx, r)
		return err != nil || !first.agrees(other)
	}
	if err != nil || slices.ContainsFunc(all[1:], differs) {
		return nil, cmp.Or(context.Cause(ctx), s.ambiguous(all))
	}
	return first, nil
}

func (d *draft) agrees(other *draft) bool {
	all := choice{allDifficult: true}
	return slices.EqualFunc(d.entries, other.entries, func(a, b entry) bool {
		return a.Path == b.Path && slices.Equal(a.item(all).Mask.Runs, b.item(all).Mask.Runs)
	})
}

func (s *scan) ambiguous(all []*reading) error {
	var choices []string
	for _, r := range all {
		flag := "--labels " + text.ShellWord(r.batches[0].selector)
		sameLayout := func(other *reading) bool { return other != r && other.layout == r.layout }
		if len(r.batches) > 1 && !slices.ContainsFunc(all, sameLayout) {
			flag = "--layout " + r.layout
		}
		choices = append(choices, fmt.Sprintf("%s (%s, %s)", flag, r.layout, text.Count(len(r.claims), "photo")))
	}
	return fmt.Errorf("%s: holds %d sets of labels, which differ; choose with %s",
		s.name, len(all), text.List(atMost(8, choices), "or"))
}

func atMost(n int, words []string) []string {
	if len(words) <= n {
		return words
	}
	return append(words[:n:n], fmt.Sprint(len(words)-n, " more"))
}

// nothingFound explains why no label fits any photo.
func (s *scan) nothingFound() error {
	const advice = "give the folder that holds both photos and labels, or name them with --images and --labels"
	if others := s.readings(""); others != nil {
		return fmt.Errorf("%s: has no %s labels for --layout, but it has %s", s.name, s.opts.Layout, others[0].layout)
	}
	photo := slices.IndexFunc(s.photos, func(f *file) bool { return !f.role.isLabel() && !f.givenAsLabel })
	if len(s.photos) == 0 || s.opts.Images == "" && len(s.photos) == len(s.unpaired) && s.unread == nil {
		return fmt.Errorf("%s: no photos found; %s", s.name, advice)
	}
	if len(s.unread) > 0 && s.opts.Labels != "" {
		return s.unread[0]
	}
	if orphan := s.anOrphan(); orphan != "" {
		return fmt.Errorf("%s: no pairs: no label has a photo of its name (a label is %s, a photo is %s); %s",
			s.name, orphan, s.photos[max(photo, 0)].name, advice)
	}
	if len(s.unread) > 0 {
		return fmt.Errorf("%s: no labels that can be read: %w; to paint some, run dorsal workbench %s",
			s.name, s.unread[0], text.ShellWord(s.name))
	}
	if s.tree.matlab {
		return fmt.Errorf("%s: labels in .mat files cannot be read; save them as PNG, .npy or CSV", s.name)
	}
	return fmt.Errorf("%s: no labels found for its %s; to paint some, run dorsal workbench %s; or %s",
		s.name, text.Count(len(s.photos), "photo"), text.ShellWord(s.name), advice)
}

func (p *pairing) anOrphan() string {
	for _, layout := range Layouts() {
		if orphans := p.orphans[layout]; orphans != nil {
			return orphans[0].Name
		}
	}
	if p.unpaired != nil {
		return p.unpaired[0].name
	}
	return ""
}
