package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/video"
	"dorsal/lang"
)

// StandardInput is the input that stands for [Batch.Stdin].
const StandardInput = "-"

// defaultRate is the frames a second of a video that is made from a source which does not say.
const defaultRate = 25

// namesSequence reports whether an input is the standard input or a video.
func namesSequence(input string) bool {
	return input == StandardInput || video.IsName(input) && !isFolder(input)
}

// sequenceOf returns the one input if that is a sequence, or else "".
func sequenceOf(inputs []string) (string, error) {
	i := slices.IndexFunc(inputs, namesSequence)
	switch {
	case i < 0:
		return "", nil
	case len(inputs) > 1:
		return "", fmt.Errorf("%s must be the only input: give each video or stream a command of its own", inputs[i])
	case inputs[i] == StandardInput:
		fileio.Protect("/dev/stdin") // the shell may have opened a file for it
		return StandardInput, nil
	}
	return inputs[i], video.Check(inputs[i])
}

func sequenceName(input string) string {
	if input == StandardInput {
		return "standard input"
	}
	return input
}

// compileForFrames is [compile] for a sequence, whose only extra band is its motion.
func compileForFrames(p *lang.Program) (*stream.Stream, error) {
	for _, band := range p.Effective().Bands {
		if band != lang.MotionBand {
			return nil, fmt.Errorf("%s needs the extra band %s, which frames cannot have", p.Name, band)
		}
	}
	return stream.Compile(p)
}

// frames yields those of the batch's sequence. What is wrong with the whole comes last, as a photo that cannot be read.
func (b *openBatch) frames(ctx context.Context) iter.Seq[stream.Photo] {
	path := b.outputs.photos.sequence
	sequence := stream.Sequence{
		Path:       path,
		Name:       sequenceName(path),
		WithMotion: slices.Contains(b.Program.Effective().Bands, lang.MotionBand),
	}
	read := b.readVideo
	if path == StandardInput {
		read = b.readStdin
	}
	return func(yield func(stream.Photo) bool) {
		if err := read(ctx, sequence, yield); err != nil {
			yield(stream.Photo{}.Failing(err))
		}
	}
}

func (b *openBatch) readStdin(ctx context.Context, s stream.Sequence, yield func(stream.Photo) bool) error {
	var first time.Time
	s.Source = b.Stdin
	s.Time = func(frame int) time.Duration {
		switch {
		case frame == 0:
			first = time.Now()
			return 0
		case b.Rate > 0:
			return time.Duration(float64(frame) * float64(time.Second) / b.Rate)
		}
		return time.Since(first)
	}
	for photo := range s.Frames(ctx) {
		if lone := b.outputs.lone; lone != "" && photo.Moment.Frame > 0 {
			return fmt.Errorf("there are several frames, and %s holds the first: for them all, name a folder", lone)
		}
		if !yield(photo) {
			return nil
		}
	}
	if first.IsZero() {
		return errors.New("standard input: it holds no image")
	}
	return nil
}

func (b *openBatch) readVideo(ctx context.Context, s stream.Sequence, yield func(stream.Photo) bool) error {
	reader, err := video.Open(ctx, s.Path)
	if err != nil {
		return err
	}
	defer reader.Close()
	s.Source = reader
	s.Time = func(int) time.Duration { return reader.Time() }
	for photo := range s.Frames(ctx) {
		if !yield(photo) {
			return nil
		}
	}
	return reader.Wait()
}

// addFrames is [photoOutputs.add] for a sequence, whose files in a folder are numbered.
func (p *photoOutputs) addFrames(path string, t lang.Type, extension, noun string) (photoFiles, error) {
	source := p.photos.sequence
	if namesFile(path) && (CheckFormat(t, path) == nil || video.IsName(path)) {
		if err := claim(&p.outputs, t, path, "the "+noun); err != nil {
			return nil, err
		}
		if source != StandardInput {
			return nil, fmt.Errorf("cannot write %s: a video has many frames, so name a folder for them", path)
		}
		p.lone = path
		return func(int) string { return path }, nil
	}
	if err := fileio.MakeFolder(path); err != nil {
		return nil, err
	}
	stem := "frame"
	if source != StandardInput {
		stem = fileio.Stem(source)
	}
	files := func(frame int) string { return filepath.Join(path, fmt.Sprintf("%s-%06d%s", stem, frame, extension)) }
	return files, p.outputs.Claim(files(0), "the "+noun+" of the first frame")
}

// planOverlays returns each photo's file for its overlay, or none if they are to be the frames of a video.
func (b *openBatch) planOverlays(ctx context.Context, path string, t lang.Type) (photoFiles, error) {
	if !video.IsName(path) || !namesFile(path) {
		return b.outputs.add(ctx, path, t, ".png", "overlay")
	}
	err := b.outputs.outputs.Claim(path, "the video")
	if err != nil {
		return nil, err
	}
	rate := b.Rate
	if source := b.outputs.photos.sequence; rate == 0 && video.IsName(source) {
		rate, err = video.Rate(ctx, source)
		if err != nil {
			return nil, err
		}
	}
	b.video, err = video.NewWriter(path, cmp.Or(rate, defaultRate))
	return nil, err
}
