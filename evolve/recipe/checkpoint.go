package recipe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"dorsal/internal/base/fileio"
)

const (
	checkpointFormat = 1
	// checkpointEvery is the most work that a crash loses, beyond one generation.
	checkpointEvery = time.Second
)

// An envelope is a checkpoint file.
type envelope struct {
	Format int             `json:"dorsal_checkpoint"`
	SHA256 string          `json:"sha256"` // of Run, without white space
	Run    json.RawMessage `json:"run"`
}

type checkpoint struct {
	Identity identity        `json:"identity"`
	History  []Generation    `json:"history"`
	State    json.RawMessage `json:"state"`
}

// An identity is what a run must share with a checkpoint to resume from it.
// The number of generations is not part of it, so that a run can be made longer.
type identity struct {
	Recipe      string `json:"recipe"`
	Definitions string `json:"definitions"`
	Seed        uint64 `json:"seed"`
	Data        string `json:"data"`
}

// A keeper writes checkpoints. Its zero value writes none.
type keeper struct {
	path     string
	identity identity
	written  time.Time
}

// resume restores m from the run's checkpoint, if it has one, and returns the generations so far.
func (run Run) resume(ctx context.Context, m method) (*keeper, []Generation, error) {
	if run.Checkpoint == "" {
		return &keeper{}, nil, nil
	}
	data, err := Fingerprint(ctx, run.Train.Set)
	bands, bandErr := BandsFingerprint(ctx, run.Train.Bands, run.Train.Set.Items)
	if err = cmp.Or(err, bandErr); err != nil {
		return nil, nil, err
	}
	endless := run.Recipe
	endless.Generations = Builtin(endless.Method).Generations
	k := &keeper{path: run.Checkpoint, identity: identity{endless.String(), endless.Definitions(), run.Seed, data + bands}}
	saved, err := readCheckpoint(k.path)
	if errors.Is(err, fs.ErrNotExist) {
		return k, nil, fileio.CheckReplace(k.path)
	}
	if err == nil {
		err = saved.fits(k.identity, run.Recipe.Generations)
	}
	if err == nil {
		err = m.restore(ctx, saved.State)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w; the file is left as it is", fileio.Error(k.path, err))
	}
	return k, saved.History, fileio.CheckReplace(k.path)
}

func readCheckpoint(path string) (c checkpoint, err error) {
	raw, err := fileio.ReadFile(path)
	if err != nil {
		return c, err
	}
	var e envelope
	var compact bytes.Buffer
	switch err := json.Unmarshal(raw, &e); {
	case e.Format > checkpointFormat:
		return c, fmt.Errorf("this checkpoint has format %d, from a later dorsal; this one reads format %d", e.Format, checkpointFormat)
	case err != nil || e.Format < 1 || json.Compact(&compact, e.Run) != nil || digest(compact.Bytes()) != e.SHA256:
		return c, errors.New("this is a damaged checkpoint, or none at all")
	}
	return c, json.Unmarshal(e.Run, &c)
}

func (c checkpoint) fits(run identity, generations int) error {
	switch was := c.Identity; {
	case was.Data != run.Data:
		return errors.New("this checkpoint is from other photos or labels")
	case was.Recipe != run.Recipe:
		return fmt.Errorf("this checkpoint is from the recipe %q, not %q", was.Recipe, run.Recipe)
	case was.Definitions != run.Definitions:
		return errors.New("this checkpoint is from other sets, defns or programs to start from")
	case was.Seed != run.Seed:
		return fmt.Errorf("this checkpoint is from seed %d, not %d", was.Seed, run.Seed)
	case len(c.History) > generations:
		return fmt.Errorf("this checkpoint has run %d generations, more than the %d asked for", len(c.History), generations)
	}
	return nil
}

// keep writes a checkpoint, if one is due or this is the last.
func (k *keeper) keep(m method, history []Generation, last bool) error {
	if k.path == "" || !last && time.Since(k.written) < checkpointEvery {
		return nil
	}
	state, err := m.save()
	if err != nil {
		return err
	}
	run, err := json.Marshal(checkpoint{k.identity, history, state})
	if err != nil {
		return err
	}
	k.written = time.Now()
	return fileio.Replace(k.path, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(envelope{checkpointFormat, digest(run), run})
	})
}

func digest(b []byte) string { return fmt.Sprintf("%x", sha256.Sum256(b)) }
