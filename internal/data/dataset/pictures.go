package dataset

import (
	"path"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/ops/imagefile"
)

// sortPictures tells photos from masks, by where they lie and how they are named.
func sortPictures(files []*file, opts Options) (photos, masks []*file) {
	var maybeMasks []*file
	mayBePhoto := func(f *file) bool { return f.mayBePhoto(opts) }
	pictures := keep(files, (*file).isPicture)
	twins := maskLikeTwins(pictures)
	// If --labels names every picture, as a folder that has both does, it does not say which are masks.
	labelsAreApart := slices.ContainsFunc(pictures, func(f *file) bool { return !f.givenAsLabel && mayBePhoto(f) })
	// The folder that --images names holds photos, even if it is called face_masks.
	misnamed := !slices.ContainsFunc(pictures, func(f *file) bool { return f.givenAsPhoto && !f.role.isLabel() })
	for _, f := range pictures {
		inMaskFolder := f.role.isLabel() && !(f.givenAsPhoto && misnamed)
		switch {
		case inMaskFolder, labelsAreApart && f.givenAsLabel, imagefile.IsNPY(f.base):
			masks = append(masks, f)
		case twins[f] || nameRole(f).isLabel():
			maybeMasks = append(maybeMasks, f)
		case mayBePhoto(f):
			photos = append(photos, f)
		}
	}
	if maybeMasks == nil {
		return photos, masks
	}
	confirmed, rest := confirmMasks(maybeMasks, newPhotoIndex(photos))
	return append(photos, keep(rest, mayBePhoto)...), append(masks, confirmed...)
}

// nameRole returns what a word near either end of a file's name says that it is.
func nameRole(f *file) role {
	found := noRole
	for _, t := range trimmings(stemOf(f.base)) {
		found = max(found, t.role())
	}
	return found
}

// maskLikeness ranks the formats from the most usual for photos, which is JPEG at -1, to the most usual for masks.
func maskLikeness(f *file) int {
	return slices.Index(strings.Fields(".tif .tiff .ppm .bmp .png .gif .pgm .pbm .npy"), fold(path.Ext(f.base)))
}

// maskLikeTwins finds the pictures that lie beside one of the same stem in a format more usual for photos.
func maskLikeTwins(pictures []*file) map[*file]bool {
	lowest := map[string]int{}
	for _, f := range pictures {
		stem := fold(stemOf(f.name))
		if other, seen := lowest[stem]; !seen || maskLikeness(f) < other {
			lowest[stem] = maskLikeness(f)
		}
	}
	twins := map[*file]bool{}
	for _, f := range pictures {
		stem := fold(stemOf(f.name))
		twins[f] = maskLikeness(f) > lowest[stem]
		if other, seen := lowest[stemOf(stem)]; seen && imagefile.IsImageName(path.Base(stem)) { // ID.jpg.png
			twins[f] = twins[f] || maskLikeness(f) > other
		}
	}
	return twins
}

// confirmMasks keeps the pictures that have a photo, or are named like others that have.
func confirmMasks(pictures []*file, photos *photoIndex) (masks, rest []*file) {
	paired := map[*file]bool{}
	patterns := map[string]bool{}
	for _, inFolder := range byFolder(pictures) {
		for f, m := range photos.matchMasks(inFolder) {
			if !m.loose || maskLikeness(f) >= 0 { // face_with_mask.jpg is no mask of face.jpg
				paired[f] = true
				patterns[m.affix.pattern] = true
			}
		}
	}
	isKnown := func(t trimming) bool { return patterns[t.pattern] }
	for _, f := range pictures {
		if paired[f] || slices.ContainsFunc(trimmings(stemOf(f.base)), isKnown) {
			masks = append(masks, f)
		} else {
			rest = append(rest, f)
		}
	}
	return masks, rest
}

// dropIllustrations takes out the pictures that belong to a README. They are a minority, in a folder whose
// name says nothing, and either the README shows half of them, or they lie beside it while a folder
// named for photos lies beneath.
func (t *tree) dropIllustrations() (dropped []Stray) {
	const maxReadmeSize = 1 << 20
	var readmes strings.Builder
	hasReadme := map[*folder]bool{}
	for _, f := range t.readmes {
		contents, _ := text.ReadFile(f.path, maxReadmeSize) // the set does not depend on it
		readmes.WriteString(strings.ReplaceAll(contents, "%20", " "))
		hasReadme[f.folder] = true
	}
	if len(hasReadme) == 0 {
		return nil
	}
	pictures := keep(t.files, (*file).isPicture)
	isIllustration := map[*file]bool{}
	for _, inFolder := range byFolder(pictures) {
		at := inFolder[0].folder
		if at.role != noRole || at.split != "" || 2*len(inFolder) > len(pictures) {
			continue
		}
		shown := keep(inFolder, func(f *file) bool { return shows(readmes.String(), f) })
		abovePhotos := hasReadme[at] && slices.ContainsFunc(pictures, func(f *file) bool {
			return f.role == photoRole && (at.dir == "" || strings.HasPrefix(f.dir, at.dir+"/"))
		})
		if 2*len(shown) < len(inFolder) && !abovePhotos {
			continue
		}
		for _, f := range inFolder {
			isIllustration[f] = true
			dropped = append(dropped, Stray{f.name, illustration})
		}
	}
	t.files = slices.DeleteFunc(t.files, func(f *file) bool { return isIllustration[f] })
	return dropped
}

// shows reports whether Markdown or HTML links to a picture.
func shows(readme string, picture *file) bool {
	name := path.Join(path.Base(picture.dir), picture.base)
	return strings.Contains(readme, name+")") || strings.Contains(readme, name+`"`)
}
