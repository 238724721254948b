package stream_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/lang"
	"dorsal/ops"
)

func pixel(r, g, b byte) string { return "P6 1 1 255\n" + string([]byte{r, g, b}) }

func sequenceOf(source io.Reader) stream.Sequence {
	return stream.Sequence{Name: "camera", Source: source, WithMotion: true, Time: func(int) time.Duration { return 0 }}
}

// motionOf returns the motion of a photo of one pixel, in 255ths, or its error.
func motionOf(photo stream.Photo) string {
	var m ops.Map
	_, err := photo.Load()
	if err == nil {
		m, err = photo.Band(lang.MotionBand)
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(math.Round(255 * float64(m.Pix[0])))
}

func TestFramesAreAnsweredWhileTheSourceIsSilent(t *testing.T) {
	source, camera := io.Pipe()
	defer camera.Close()
	frames := []string{pixel(10, 10, 10), pixel(40, 10, 4), "P2 1 1 255\nx\n", pixel(40, 19, 4)}
	send := func(i int) { go io.WriteString(camera, frames[i]) }
	job := stream.Job[string]{Copies: 1}
	job.Do = func(_ context.Context, _ int, photo stream.Photo) (string, error) { return motionOf(photo), nil }

	var got []string
	send(0)
	for answer := range stream.EachFrom(t.Context(), memory.Default(), sequenceOf(source).Frames, job) {
		got = append(got, answer)
		if len(got) == len(frames) {
			break // which must not wait for the camera either
		}
		send(len(got))
	}
	if want := []string{"0", "12", "camera, frame 2: the frame is cut short", "3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMotionOfNumberedFrames(t *testing.T) {
	folder := t.TempDir()
	frames := []struct {
		name string
		grey byte
		want string
	}{
		{"cam1-9.ppm", 10, "0"},
		{"cam1-10.ppm", 30, "20"},
		{"cam1-12.ppm", 90, "needs the frame before"},
		{"cam2-010.ppm", 200, "0"},
		{"cam2-011.ppm", 195, "5"},
		{"lone-7.ppm", 0, "needs the frame before"},
		{"still.ppm", 0, "has no number"},
	}
	for _, f := range frames {
		frame := pixel(f.grey, f.grey, f.grey)
		if err := os.WriteFile(filepath.Join(folder, f.name), []byte(frame), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var bands stream.Bands
	if err := bands.Add(lang.MotionBand, folder); err != nil {
		t.Fatal(err)
	}
	for _, f := range frames {
		photo, _ := stream.Open(filepath.Join(folder, f.name))
		got := motionOf(bands.Attach(photo))
		if got != f.want && (len(f.want) < 4 || !strings.Contains(got, f.want)) {
			t.Errorf("%s: got %s, want %s", f.name, got, f.want)
		}
	}
}
