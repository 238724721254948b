// Package stentiford is the attention estimator of F. W. M. Stentiford's "An
// Evolutionary Programming Approach to the Simulation of Visual Attention" (2001).
//
// A pixel x holds a fork: m offsets drawn at random. A trial draws a pixel y at
// least eps from the border. If x matches y, and x + o matches y + o for each o
// of the fork, x draws a new fork. Otherwise it counts a mismatch and keeps the
// fork. Its score is the share of mismatches in t trials. On request forks also
// mutate, as the paper's discussion proposes.
//
// Here the whole image shares one sequence of trials, each a y and the fork that
// a match earns. That leaves every pixel's distribution as it was, and makes its
// score independent of how the work is cut up. So pixels are sorted into groups
// of like colour, one pixel to a vector lane, and a group runs only those trials
// whose y is near its colours: the rest are mismatches for all of it.
package stentiford

import (
	"context"
	"fmt"
	"image"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/limit"
	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

//go:generate go -C ../../internal/tools run ./stentifordgen ../../ops/stentiford

// Estimate scores each pixel of subject from 0 to 1. Beyond the border the edge pixel repeats.
//
// Given normals, which are known-good pictures of any sizes, the trials draw
// evenly from all of their pixels in place of the subject's own.
func Estimate(ctx context.Context, subject Colours, normals []Colours, o Options) (ops.Map, error) {
	return estimate(ctx, subject, normals, o, kernel.Path())
}

// estimate runs on the instructions that path names, in the words of [kernel.Path].
func estimate(ctx context.Context, subject Colours, normals []Colours, o Options, path string) (ops.Map, error) {
	if err := check(subject, normals, o); err != nil {
		return ops.Map{}, err
	}
	if len(normals) == 0 {
		normals = []Colours{subject}
	}
	method := choose(path, o)
	trials := newTrials(normals, o, method)
	scores := ops.NewMap(subject.W, subject.H)
	blocks := cut(subject.W, subject.H, o.Grid)
	workers := make([]*worker, parallel.Workers())
	err := parallel.For(ctx, len(blocks), func(w, i int) error {
		if workers[w] == nil {
			workers[w] = &worker{
				Options: o, subject: subject, scores: scores, trials: trials, runner: method.newRunner(),
			}
		}
		return workers[w].scoreBlock(ctx, blocks[i])
	})
	if err != nil {
		return ops.Map{}, err
	}
	return scores, nil
}

func check(subject Colours, normals []Colours, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	for i, normal := range normals {
		if err := o.checkSize(fmt.Sprint("known-good image ", i+1), normal); err != nil {
			return err
		}
	}
	return o.checkSize("the image", subject)
}

// blockSide bounds the pixels that are sorted together. More would sort little better, and leave the cache.
// A block must hold a whole square of the grid.
const blockSide = limit.Grid

// cut divides an image into enough blocks to keep every core busy, without splitting a square of the grid.
func cut(w, h, grid int) (blocks []image.Rectangle) {
	side := blockSide
	for side > blockSide/4 && w*h < 4*parallel.Workers()*side*side {
		side /= 2
	}
	side = max(side/grid, 1) * grid
	for y := 0; y < h; y += side {
		for x := 0; x < w; x += side {
			blocks = append(blocks, image.Rect(x, y, min(x+side, w), min(y+side, h)))
		}
	}
	return blocks
}
