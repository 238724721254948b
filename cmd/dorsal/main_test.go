package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dorsal/internal/data/sample"
	pictures "dorsal/internal/render/draw"
	"dorsal/ops/imagefile"
)

var update = flag.Bool("update", false, "rewrite the files that the transcripts compare with")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dorsal": main}) }

// TestTranscripts runs each testdata/*.txtar in a folder of its own. Beside testscript's commands, there are:
//
//	scenes FOLDER N [SEED]      write N generated scenes as FOLDER/images/scene-SEED.png, and their masks
//	flat FILE W H [GREY]        write a picture of one grey, 128 unless given
//	spots FOLDER N BITS C PEAK  write N TIFFs of C channels, with a spot in the last, and masks; 32 BITS are floats
//	replace FILE OLD NEW        edit a file
//	belt FOLDER                 write three frames in FOLDER/belt, and labelled parts in FOLDER/parts
//	join FILE PART…             write the parts one after another; half:PART is the first half of one
//	size FILE W H               the picture has this size
//	await FILE                  wait for a command in the background to write this file
//	status N PROGRAM [ARG…]     exec, which must exit with this status
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"scenes":  scriptCommand(2, writeScenes),
			"flat":    scriptCommand(3, writeFlat),
			"spots":   scriptCommand(5, writeSpots),
			"replace": scriptCommand(3, replaceText),
			"belt":    scriptCommand(1, writeBelt),
			"join":    scriptCommand(2, joinFiles),
			"size":    scriptCommand(3, expectSize),
			"await":   scriptCommand(1, awaitFile),
			"status":  scriptCommand(2, expectStatus),
		},
	})
}

// A scriptLine is the arguments of one command of a transcript.
type scriptLine struct {
	*testscript.TestScript
	args []string
}

func scriptCommand(least int, do func(scriptLine)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command needs %d arguments, and takes no !", least)
		}
		do(scriptLine{ts, args})
	}
}

func (l scriptLine) number(i, fallback int) int {
	if i >= len(l.args) {
		return fallback
	}
	n, err := strconv.Atoi(l.args[i])
	l.Check(err)
	return n
}

func (l scriptLine) write(picture image.Image, path ...string) {
	file := l.MkAbs(filepath.Join(path...))
	l.Check(os.MkdirAll(filepath.Dir(file), 0o777))
	l.Check(imagefile.Write(file, picture))
}

func writeScenes(l scriptLine) {
	for i := range l.number(1, 0) {
		seed := l.number(2, 1) + i
		scene, name := sample.Scene(uint64(seed)), fmt.Sprintf("scene-%d.png", seed)
		l.write(scene.Paint(), l.args[0], "images", name)
		l.write(pictures.Grey(scene.Mask.Map()), l.args[0], "masks", name)
	}
}

func writeFlat(l scriptLine) {
	picture := image.NewGray(image.Rect(0, 0, l.number(1, 0), l.number(2, 0)))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{uint8(l.number(3, 128))}), image.Point{}, draw.Src)
	l.write(picture, l.args[0])
}

func replaceText(l scriptLine) {
	edited := strings.ReplaceAll(l.ReadFile(l.args[0]), l.args[1], l.args[2])
	l.Check(os.WriteFile(l.MkAbs(l.args[0]), []byte(edited), 0o666))
}

func expectSize(l scriptLine) {
	header, err := imagefile.ReadHeader(l.MkAbs(l.args[0]))
	l.Check(err)
	if want := image.Pt(l.number(1, 0), l.number(2, 0)); header.Size() != want {
		l.Fatalf("%s is %v, want %v", l.args[0], header.Size(), want)
	}
}

func awaitFile(l scriptLine) {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(l.MkAbs(l.args[0])); err == nil {
			return
		}
	}
	l.Fatalf("%s has not appeared", l.args[0])
}

func expectStatus(l scriptLine) {
	status := 0
	err := l.Exec(l.args[1], l.args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
		err = nil
	}
	l.Check(err)
	if want := l.number(0, 0); status != want {
		l.Fatalf("exit status %d, want %d", status, want)
	}
}
