package action

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/intmath"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxPlaces is how many a page has room for, beside the one that is asked about.
const maxPlaces = 4

// A PlaceKind says why a place is explained.
type PlaceKind string

const (
	Found    PlaceKind = "found"     // a detection, or a pixel of an object
	NearMiss PlaceKind = "near miss" // the best place where nothing was found
	Fixation PlaceKind = "fixation"  // of a program that has no calibration
	Asked    PlaceKind = "asked"
)

// A Place is a point of the photo, in its own pixels, and what the program decided there.
type Place struct {
	Label      string    `json:"label"`
	Kind       PlaceKind `json:"kind"`
	X          float64   `json:"x"`
	Y          float64   `json:"y"`
	Class      string    `json:"class,omitempty"`
	Confidence *float64  `json:"confidence,omitempty"` // of what was found
	Verdict    string    `json:"verdict"`

	region []image.Rectangle
	within *Place // what was found around an asked place, if anything
}

func (p Place) pixel() image.Point { return image.Pt(int(p.X+0.5), int(p.Y+0.5)) }

func (p Place) covers(other Place) bool { return slices.ContainsFunc(p.region, other.pixel().In) }

func (p *Points) choosePlaces(program *lang.Program, look *Look, at *image.Point) error {
	if at != nil && !at.In(image.Rectangle{Max: look.Size}) {
		const format = "%s is %d × %d, so the place %d,%d lies outside it"
		return fmt.Errorf(format, look.Photo.Name, look.Size.X, look.Size.Y, at.X, at.Y)
	}
	choose := finderPlaces
	if program.IsOutliner() {
		choose = outlinerPlaces
	}
	found, others, err := choose(program, look)
	if err != nil {
		return err
	}
	if detect.Check(program) == nil {
		p.Found = new(len(found))
	}
	p.Places = append(spreadOverClasses(found, maxPlaces-len(others)), others...)
	for i := range p.Places {
		p.Places[i].Label = strconv.Itoa(i + 1)
	}
	if at == nil {
		return nil
	}
	asked := Place{Label: "?", Kind: Asked, X: float64(at.X), Y: float64(at.Y)}
	if i := slices.IndexFunc(found, func(f Place) bool { return f.covers(asked) }); i >= 0 {
		asked.within = &found[i]
	}
	p.Places = append(p.Places, asked)
	return nil
}

// spreadOverClasses is [spread] with an even share for each class.
func spreadOverClasses(places []Place, most int) (chosen []Place) {
	var classes []string
	byClass := map[string][]Place{}
	for _, place := range places {
		if byClass[place.Class] == nil {
			classes = append(classes, place.Class)
		}
		byClass[place.Class] = append(byClass[place.Class], place)
	}
	for i, class := range classes {
		classesLeft := len(classes) - i
		share := intmath.CeilDiv(most-len(chosen), classesLeft)
		chosen = append(chosen, spread(byClass[class], share)...)
	}
	return chosen
}

// spread returns at most so many places, evenly from the first to the last: the surest, and the most doubtful.
func spread(places []Place, most int) (chosen []Place) {
	if len(places) <= most {
		return slices.Clone(places)
	}
	for i := range most {
		chosen = append(chosen, places[i*(len(places)-1)/max(most-1, 1)])
	}
	return chosen
}

func placeOf(f stream.Fixation, kind PlaceKind) Place { return Place{Kind: kind, X: f.X, Y: f.Y} }

// finderPlaces returns the detections and the nearest miss, or with no calibration the first fixations.
func finderPlaces(p *lang.Program, look *Look) (found, others []Place, err error) {
	if p.Calibration == nil {
		for _, f := range look.Fixations(maxPlaces, focus.Proto) {
			others = append(others, placeOf(f, Fixation))
		}
		return nil, others, nil
	}
	targets, err := look.Targets(nil)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range targets {
		place := placeOf(f, Found)
		place.Confidence = f.Confidence
		place.region = f.Region
		found = append(found, place)
	}
	for _, f := range look.Fixations(len(found)+focus.Attempts, focus.Disk) {
		miss := placeOf(f, NearMiss)
		isFound := slices.ContainsFunc(found, func(target Place) bool { return target.covers(miss) })
		if !isFound && *f.Confidence < p.Calibration.Threshold {
			return found, []Place{miss}, nil
		}
	}
	return found, nil, nil
}

// outlinerPlaces returns a pixel of each object, the most confident first; or with none, the likeliest pixel.
func outlinerPlaces(_ *lang.Program, look *Look) (found, others []Place, err error) {
	outlines, err := look.Outlines(nil)
	if err != nil {
		return nil, nil, err
	}
	for _, object := range outlines.Objects {
		place := Place{Kind: Found, Class: object.Class, Confidence: new(object.Confidence)}
		for _, run := range object.Mask.Runs {
			place.region = append(place.region, image.Rect(int(run.X0), int(run.Y), int(run.X1), int(run.Y)+1))
		}
		at := middlePixel(object.Mask, look.Raw.Map)
		place.X = float64(at.X)
		place.Y = float64(at.Y)
		found = append(found, place)
	}
	slices.SortStableFunc(found, func(a, b Place) int { return cmp.Compare(*b.Confidence, *a.Confidence) })
	if len(found) > 0 {
		return found, nil, nil
	}
	chances := look.Raw
	best := slices.Index(chances.Pix, slices.Max(chances.Pix))
	x, y := best%chances.W*look.Size.X/chances.W, best/chances.W*look.Size.Y/chances.H
	return nil, []Place{{Kind: NearMiss, X: float64(x), Y: float64(y)}}, nil
}

// middlePixel returns the middle of an object's longest stretch, on its middle row, of chances
// over a half. So it lies in no hole that was filled, where the terms would speak against the object.
func middlePixel(object ops.Mask, chances ops.Map) image.Point {
	middle := object.Runs[len(object.Runs)/2]
	at := image.Pt(int(middle.X0+middle.X1)/2, int(middle.Y))
	row := chances.Row(at.Y * chances.H / object.H)
	longest := 0
	for _, run := range object.Runs {
		length := 0
		for x := int(run.X0); run.Y == middle.Y && x < int(run.X1); x++ {
			length++
			if row[x*chances.W/object.W] <= 0.5 {
				length = 0
			}
			if length > longest {
				longest = length
				at.X = x - (length-1)/2
			}
		}
	}
	return at
}
