package video

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os/exec"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/ops/imagefile"
)

// muxer returns ffmpeg's options for the container that a name asks for, or "".
func muxer(path string) string {
	return map[string]string{
		".mp4": "-f mp4", ".mov": "-f mov", ".mkv": "-f matroska", ".webm": "-f webm", ".avi": "-q:v 2 -f avi",
	}[extension(path)]
}

// A Writer makes a video of pictures. They all take the size of the first.
type Writer struct {
	path, ffmpeg string
	rate         float64

	// These are set by the first picture.
	size   image.Point
	draft  *fileio.Draft
	cmd    *exec.Cmd
	frames io.WriteCloser
	log    bytes.Buffer
}

// NewWriter returns the writer of a video of so many frames a second. It makes no file until it has a picture.
func NewWriter(path string, rate float64) (*Writer, error) {
	if muxer(path) == "" {
		return nil, fmt.Errorf("cannot write %s: a video's name must end in .mp4, .mov, .mkv, .webm or .avi", path)
	}
	ffmpeg, err := find("ffmpeg", path)
	return &Writer{path: path, ffmpeg: ffmpeg, rate: rate}, err
}

// Write adds a frame.
func (w *Writer) Write(picture image.Image) error {
	if w.cmd == nil {
		if err := w.start(picture.Bounds().Size()); err != nil {
			return err
		}
	}
	rgba, ok := picture.(*image.RGBA)
	if !ok || rgba.Rect.Size() != w.size || len(rgba.Pix) != 4*w.size.X*w.size.Y {
		rgba = imagefile.FromImage(picture).Resize(w.size.X, w.size.Y).RGBA()
	}
	if _, err := w.frames.Write(rgba.Pix); err != nil {
		return cmp.Or(w.Close(), err) // ffmpeg's own words say more than a broken pipe
	}
	return nil
}

func (w *Writer) start(size image.Point) (err error) {
	w.draft, err = fileio.Begin(w.path)
	if err != nil {
		return err
	}
	// Players want colour at half the resolution, and so sides of even length.
	const format = "-f rawvideo -pix_fmt rgba -s %dx%d -framerate %g -i pipe:0 " +
		"-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p %s -y"
	args := strings.Fields(fmt.Sprintf(format, size.X, size.Y, w.rate, muxer(w.path)))
	// The file is finished even after Ctrl-C, which is how a camera's stream ends.
	cmd := command(context.Background(), w.ffmpeg, append(args, url(w.draft.Name()))...)
	cmd.Stderr = &w.log
	w.frames, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		w.draft.Discard()
		return fmt.Errorf("cannot write %s: %w", w.path, err)
	}
	w.cmd = cmd
	w.size = size
	return nil
}

// Close finishes the file, and gives it its name.
func (w *Writer) Close() error {
	cmd := w.cmd
	if cmd == nil {
		return nil
	}
	w.cmd = nil
	w.frames.Close()
	if err := cmd.Wait(); err != nil {
		w.draft.Discard()
		return fmt.Errorf("cannot write %s: ffmpeg failed (%s)", w.path, cmp.Or(complaint(w.log.String()), err.Error()))
	}
	return w.draft.Commit()
}

// Discard stops ffmpeg, and leaves any old file as it was.
func (w *Writer) Discard() {
	if w.cmd != nil {
		_ = w.cmd.Process.Kill() // it may have ended
		_ = w.cmd.Wait()
		w.draft.Discard()
		w.cmd = nil
	}
}
