package video

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"dorsal/internal/base/fileio"
)

// printTimes is the filter that logs each frame's time, in microseconds, before the frame is sent.
const printTimes = `settb=AVTB,metadata=add:key=timed:value=1,metadata=print:key=timed:direct=1:file=pipe\\:2`

var timeLine = regexp.MustCompile(`frame:\d+ +pts:(\S+)`)

// A Reader gives the frames of a video, upright, as one Netpbm picture after another.
type Reader struct {
	io.Reader
	path  string
	cmd   *exec.Cmd
	stop  context.CancelFunc
	times chan time.Duration // closed when the log ends

	complaint string // ffmpeg's first
	decoded   int    // how many frames there were
	damagedAt int    // how many there were before the complaint
}

// Check reports now what would stop [Open] later.
func Check(path string) error {
	f, err := fileio.Open(path)
	if err != nil {
		return fileio.Error(path, err)
	}
	defer f.Close()
	_, err = find("ffmpeg", path)
	return err
}

// Open starts to decode a video. The caller must close the reader.
func Open(ctx context.Context, path string) (*Reader, error) {
	ffmpeg, err := find("ffmpeg", path)
	if err != nil {
		return nil, err
	}
	const ahead = 1024 // far more frames than ffmpeg holds between its filter and its output
	r := &Reader{path: path, times: make(chan time.Duration, ahead)}
	ctx, r.stop = context.WithCancel(ctx)
	output := strings.Fields("-map 0:V:0 -fps_mode passthrough -vf " + printTimes +
		",setpts=N/TB -flush_packets 1 -c:v ppm -f image2pipe pipe:1")
	r.cmd = command(ctx, ffmpeg, slices.Concat([]string{"-nostdin"}, input(path), output)...)
	frames, errFrames := r.cmd.StdoutPipe()
	log, errLog := r.cmd.StderrPipe()
	if err := errors.Join(errFrames, errLog, r.cmd.Start()); err != nil {
		r.stop()
		return nil, fileio.Error(path, err)
	}
	r.Reader = frames
	go r.readLog(log)
	return r, nil
}

func (r *Reader) readLog(log io.Reader) {
	defer close(r.times)
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		if match := timeLine.FindStringSubmatch(line); match != nil {
			microseconds, _ := strconv.ParseInt(match[1], 10, 64) // 0 for a frame with no time
			r.times <- time.Duration(microseconds) * time.Microsecond
			r.decoded++
		} else if r.complaint == "" && !strings.HasPrefix(line, "timed=") {
			r.complaint = complaint(line)
			r.damagedAt = r.decoded
		}
	}
}

// Time returns when the next frame is shown, from the start of the video. Call it once after reading each frame.
func (r *Reader) Time() time.Duration { return <-r.times }

// Wait returns, once all has been read, what was wrong with the video.
func (r *Reader) Wait() error {
	for range r.times {
	}
	err := r.cmd.Wait()
	switch {
	case r.decoded == 0:
		return fmt.Errorf("%s: ffmpeg finds no video in it (%s)", r.path, cmp.Or(r.complaint, "there are no frames"))
	case r.complaint != "":
		const format = "%s: the video is damaged near frame %d (%s), so frames from there on may be wrong or missing"
		return fmt.Errorf(format, r.path, r.damagedAt, r.complaint)
	case err != nil:
		return fmt.Errorf("%s: ffmpeg stopped after frame %d: %w", r.path, r.decoded-1, err)
	}
	return nil
}

// Close stops ffmpeg, if it is still running.
func (r *Reader) Close() {
	r.stop()
	_ = r.Wait() // it was killed, or has been waited for
}

// Rate returns a video's mean number of frames a second, or 0 if it does not say.
func Rate(ctx context.Context, path string) (float64, error) {
	ffprobe, err := find("ffprobe", path)
	if err != nil {
		return 0, err
	}
	query := strings.Fields("-select_streams V:0 -show_entries stream=avg_frame_rate -of default=nw=1:nk=1")
	// A video that cannot be read is reported when it is opened.
	printed, _ := command(ctx, ffprobe, append(query, input(path)...)...).Output()
	first, _, _ := strings.Cut(string(printed), "\n")
	fraction, ok := new(big.Rat).SetString(strings.TrimSpace(first))
	if !ok {
		return 0, nil
	}
	rate, _ := fraction.Float64()
	return rate, nil
}
