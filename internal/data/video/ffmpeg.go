// Package video reads and writes video files by running ffmpeg, release 5.1 or later.
package video

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// demuxers are the containers that are read. Playlists, which name other files and addresses, are not among them.
const demuxers = "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,nut,mxf,dv,m4v," +
	"yuv4mpegpipe,mjpeg,jpeg_pipe,h264,hevc"

// IsName reports whether a file's name is that of a video.
func IsName(path string) bool {
	switch extension(path) {
	case ".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts",
		".wmv", ".flv", ".ogv", ".nut", ".mxf", ".dv", ".y4m", ".mjpg", ".mjpeg", ".h264", ".h265", ".hevc":
		return true
	}
	return false
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// url returns a file's name in a form that ffmpeg cannot take for an option, or for another protocol's address.
func url(path string) string { return "file:" + path }

// input returns the arguments that open one local file, and nothing that it may name.
func input(path string) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", demuxers, "-i", url(path)}
}

// find returns where one of ffmpeg's programs is installed. The error names the video that needs it.
func find(program, path string) (string, error) {
	installed, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s: video needs the program %s, which was not found; install ffmpeg", path, program)
	}
	return installed, nil
}

// command returns one that prints only errors. Ctrl-C does not reach it, so that dorsal decides how it ends.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, append([]string{"-loglevel", "error"}, args...)...)
	cmd.SysProcAttr = ownProcessGroup()
	return cmd
}

var logPrefix = regexp.MustCompile(`^(\[[^\]]* @ [^\]]*\] )+`)

// complaint returns the first line of a log, without the name and address of the part that wrote it.
func complaint(log string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(log), "\n")
	return logPrefix.ReplaceAllString(strings.TrimSpace(line), "")
}
