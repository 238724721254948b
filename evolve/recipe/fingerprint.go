package recipe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
)

// Fingerprint returns a digest of a set's photos and labels, in their order. Where they lie plays no part.
func Fingerprint(ctx context.Context, set *dataset.Set) (string, error) {
	digests := make([][]byte, len(set.Items))
	err := parallel.For(ctx, len(set.Items), func(_, i int) error {
		h := sha256.New()
		err := writeItem(h, set.Items[i])
		digests[i] = h.Sum(nil)
		return err
	})
	return digest(bytes.Join(digests, nil)), err
}

// writeItem writes the bytes that stand for an item. Stored fingerprints depend on them.
func writeItem(w io.Writer, item dataset.Item) error {
	for _, o := range append([]dataset.Object{{Mask: item.Mask}}, item.Objects...) {
		fmt.Fprintln(w, len(o.Mask.Runs))
		if err := binary.Write(w, binary.LittleEndian, o.Mask.Runs); err != nil {
			return err
		}
	}
	if len(item.Ignore.Runs) > 0 {
		fmt.Fprintln(w, "ignore", item.Ignore.Runs)
	}
	if item.Path == "" {
		_, err := io.WriteString(w, item.Name) // a generated photo follows from its name
		return err
	}
	return copyFile(w, item.Path)
}

// BandsFingerprint returns a digest of the items' extra bands, or "" if there are none.
func BandsFingerprint(ctx context.Context, bands stream.Bands, items []dataset.Item) (string, error) {
	if len(bands) == 0 {
		return "", nil
	}
	h := sha256.New()
	for _, band := range bands.Names() {
		for _, file := range bands.Files(band, score.Photos(items, nil)) {
			fmt.Fprintln(h, band)
			if err := cmp.Or(context.Cause(ctx), copyFile(h, file)); err != nil {
				return "", err
			}
		}
	}
	return digest(h.Sum(nil)), nil
}

// FixationsFingerprint returns a digest of the items' fixations and their densities. Only a
// user's fitness reads those, so it is "" unless one of the recipes has such.
func FixationsFingerprint(ctx context.Context, items []dataset.Item, recipes ...Recipe) (string, error) {
	if !slices.ContainsFunc(recipes, func(r Recipe) bool { return r.Own != nil }) {
		return "", nil
	}
	h := sha256.New()
	for _, item := range items {
		fmt.Fprintln(h, item.Points)
		if !item.HasDensity() {
			continue
		}
		if err := cmp.Or(context.Cause(ctx), copyFile(h, item.DensityFile.Path)); err != nil {
			return "", err
		}
	}
	return digest(h.Sum(nil)), nil
}

func copyFile(w io.Writer, path string) error {
	f, err := fileio.Open(path)
	if err != nil {
		return fileio.Error(path, err)
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}

func digest(b []byte) string { return fmt.Sprintf("%x", sha256.Sum256(b)) }
