package lang

import (
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/interval"
)

// The numbers of the channels that an image file may have after r, g and b.
const (
	FirstExtraChannel = 4
	lastExtraChannel  = 256
)

// MotionBand is the extra band that holds the change since the last frame of a sequence.
const MotionBand = "I_motion"

// ChannelBand returns the name of the extra band that is a file's channel n.
func ChannelBand(n int) string { return "I_" + strconv.Itoa(n) }

// ChannelOf returns the number of the channel that a name such as I_4 stands for, or 0.
func ChannelOf(band string) int {
	n, err := strconv.Atoi(strings.TrimPrefix(band, "I_"))
	if err != nil || n < FirstExtraChannel || n > lastExtraChannel || band != ChannelBand(n) {
		return 0
	}
	return n
}

// A Range is the stored values that stand for black and for white. Its zero value means that none is given.
type Range = interval.Range

// RangeOption returns the option that sets a [Range], which is written LO:HI. It takes the words too.
func RangeOption(words ...string) Param {
	option := Option("range", "the stored values that are black and white, as LO:HI", StringType).OneOf(words...)
	return option.Vetted(func(written string) (err error) {
		if !slices.Contains(words, written) {
			_, err = interval.Parse(written)
		}
		return err
	})
}

// RangeOf returns the range that was written for a [RangeOption]. It is zero for a word.
func RangeOf(written string) Range {
	r, _ := interval.Parse(written)
	return r
}

// isRatio reports whether an atom is two numbers around a colon, as in 0:4095 or 16:9.
func isRatio(atom string) bool {
	first, second, _ := strings.Cut(atom, ":")
	_, errFirst := strconv.ParseFloat(first, 64)
	_, errSecond := strconv.ParseFloat(second, 64)
	return errFirst == nil && errSecond == nil
}
