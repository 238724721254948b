package imagefile

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A stack is what a TIFF's description says that its pages are. A count is 0 where it says nothing.
type stack struct {
	channels, slices, times, series int
	channelOfPage                   map[int]int // where they are not in order
	fromArray                       bool        // written from an array, by the Python package tifffile
	fromMicroscope                  bool        // in the form of ImageJ or of OME
}

func parseStack(description string) stack {
	switch {
	case strings.HasPrefix(description, "ImageJ="):
		return parseImageJ(description)
	case strings.HasPrefix(description, "{"):
		return parseShape(description)
	case strings.HasSuffix(strings.TrimSpace(description), "OME>"):
		return parseOME(description)
	}
	return stack{}
}

// parseImageJ reads lines such as "channels=2".
func parseImageJ(description string) stack {
	counts := map[string]int{}
	for line := range strings.Lines(description) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		counts[key], _ = strconv.Atoi(value)
	}
	s := stack{channels: counts["channels"], slices: counts["slices"], times: counts["frames"], fromMicroscope: true}
	if max(s.channels, s.slices, s.times) <= 1 {
		s.slices = counts["images"]
	}
	return s
}

// parseShape reads tifffile's description, such as {"shape": [2, 480, 640], "axes": "CYX"}.
func parseShape(description string) stack {
	var array struct {
		Shape []int
		Axes  string
	}
	if json.Unmarshal([]byte(description), &array) != nil || array.Shape == nil {
		return stack{}
	}
	along := func(axis string) int {
		if i := strings.Index(array.Axes, axis); 0 <= i && i < len(array.Shape) {
			return array.Shape[i]
		}
		return 0
	}
	return stack{channels: along("C"), slices: along("Z"), times: along("T"), fromArray: true}
}

// parseOME reads the XML of the Open Microscopy Environment.
func parseOME(description string) stack {
	var ome struct {
		Pixels []struct {
			SizeC    int `xml:",attr"`
			SizeZ    int `xml:",attr"`
			SizeT    int `xml:",attr"`
			TiffData []struct {
				IFD    int `xml:",attr"`
				FirstC int `xml:",attr"`
			}
		} `xml:"Image>Pixels"`
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(description, "")))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // only numbers are read
	if decoder.Decode(&ome) != nil || len(ome.Pixels) == 0 {
		return stack{}
	}
	first := ome.Pixels[0]
	s := stack{channels: first.SizeC, slices: first.SizeZ, times: first.SizeT, series: len(ome.Pixels)}
	s.fromMicroscope = true
	s.channelOfPage = map[int]int{}
	for _, data := range first.TiffData {
		s.channelOfPage[data.IFD] = data.FirstC
	}
	return s
}

// check refuses several pages, unless they are the channels of one image.
func (s stack) check(pages, samples int) error {
	// Past 4 GB, ImageJ writes a directory for the first page alone. OME may keep each page in a file of its own.
	if pages == 1 && (!s.fromMicroscope || s.series > 0) {
		return nil
	}
	switch {
	case s.slices > 1:
		return stackError(s.slices, "slices")
	case s.times > 1:
		return stackError(s.times, "time points")
	case s.series > 1:
		return stackError(s.series, "series")
	case pages == 1 && s.channels > samples:
		return unsupported("channels that have no page of their own")
	case pages == 1 || s.channels == pages || s.channels == pages*samples:
		return nil
	}
	count := strconv.Itoa(pages)
	if pages > maxChannels {
		count = fmt.Sprint("over ", maxChannels)
	}
	return refusal(fmt.Sprintf("holds %s pages, and does not say that they are channels; "+
		"save each as a file of its own, or save channels as an ImageJ hyperstack or as OME-TIFF", count))
}

func stackError(n int, kind string) error {
	return refusal(fmt.Sprintf(
		"is a stack of %d %s, not one image; save each as a file of its own, or save a projection", n, kind))
}
