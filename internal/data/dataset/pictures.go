package dataset

import (
	"path"
	"slices"

	"dorsal/ops/imagefile"
)

// sortPictures tells photos from masks, by where they lie and how they are named.
func sortPictures(files []*file, opts Options) (photos, masks []*file) {
	var likely, doubtful []*file
	pictures := keep(files, (*file).isPicture)
	twins := maskLikeTwins(pictures)
	decreed := slices.ContainsFunc(pictures, func(f *file) bool { return !f.givenAsLabel && f.mayBePhoto(opts) })
	// The folder that --images names holds photos, even if it is called face_masks.
	misnamed := !slices.ContainsFunc(pictures, func(f *file) bool { return f.givenAsPhoto && !f.role.isLabel() })
	for _, f := range pictures {
		inMaskFolder := f.role.isLabel() && !(f.givenAsPhoto && misnamed)
		switch {
		case inMaskFolder, decreed && f.givenAsLabel, imagefile.IsNPY(f.base):
			masks = append(masks, f)
		case twins[f] || nameRole(f).isLabel():
			doubtful = append(doubtful, f)
		case f.mayBePhoto(opts):
			likely = append(likely, f)
		}
	}
	confirmed, rest := confirmMasks(doubtful, newAlbum(likely))
	rest = keep(rest, func(f *file) bool { return f.mayBePhoto(opts) })
	return append(likely, rest...), append(masks, confirmed...)
}

// nameRole returns what a word at either end of a file's name says that it is.
func nameRole(f *file) role {
	found := noRole
	for _, t := range trimmings(stemOf(f.base)) {
		found = max(found, t.role())
	}
	return found
}

// maskLikeTwins finds the pictures that lie beside one of the same stem in a format more usual for photos.
func maskLikeTwins(pictures []*file) map[*file]bool {
	rank := func(f *file) int {
		return slices.Index([]string{".tif", ".tiff", ".ppm", ".bmp", ".png", ".gif", ".pgm", ".pbm", ".npy"}, fold(path.Ext(f.base)))
	}
	lowest := map[string]int{}
	for _, f := range pictures {
		if other, seen := lowest[fold(stemOf(f.name))]; !seen || rank(f) < other {
			lowest[fold(stemOf(f.name))] = rank(f)
		}
	}
	twins := map[*file]bool{}
	for _, f := range pictures {
		other, named := lowest[fold(stemOf(stemOf(f.name)))] // ID.jpg.png
		twins[f] = rank(f) > lowest[fold(stemOf(f.name))] || named && rank(f) > other && imagefile.IsImageName(stemOf(f.base))
	}
	return twins
}

// confirmMasks keeps the doubtful pictures that have a photo, or are named like others that have.
func confirmMasks(doubtful []*file, photos *album) (masks, rest []*file) {
	paired, patterns := map[*file]bool{}, map[string]bool{}
	for _, f := range doubtful {
		if found, affix := photos.namedLike(f, false); found != nil {
			paired[f], patterns[affix.pattern] = true, true
		}
	}
	for _, f := range doubtful {
		if paired[f] || slices.ContainsFunc(trimmings(stemOf(f.base)), func(t trimming) bool { return patterns[t.pattern] }) {
			masks = append(masks, f)
		} else {
			rest = append(rest, f)
		}
	}
	return masks, rest
}
