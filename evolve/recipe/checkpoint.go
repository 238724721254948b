package recipe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"time"

	"dorsal/internal/base/fileio"
)

const (
	checkpointFormat = 2
	// checkpointEvery is the most work that a crash loses, beyond one generation, while the file is quick to write.
	checkpointEvery = time.Second
	// workPerWrite is how many times as long as its last write a run works before the next, since a lineage grows.
	workPerWrite = 10
)

// A checkpointFile is the same in every format.
type checkpointFile struct {
	Format int             `json:"dorsal_checkpoint"`
	SHA256 string          `json:"sha256"` // of Run, without white space
	Run    json.RawMessage `json:"run"`
}

// A checkpoint is a run as it is stored.
type checkpoint struct {
	Recipe      Stored          `json:"recipe"`
	Definitions string          `json:"definitions"` // see [Recipe.Definitions]
	Seed        uint64          `json:"seed"`
	Data        string          `json:"data"` // a fingerprint
	History     []Generation    `json:"history"`
	State       json.RawMessage `json:"state"` // the method's own
}

var errDamaged = errors.New("this is a damaged checkpoint, or none at all")

// readCheckpoint reads a checkpoint of any format.
func readCheckpoint(path string) (*checkpoint, error) {
	raw, err := fileio.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file checkpointFile
	err = json.Unmarshal(raw, &file)
	if file.Format > checkpointFormat {
		return nil, fmt.Errorf("this checkpoint has format %d, from a later dorsal; this one reads up to format %d",
			file.Format, checkpointFormat)
	}
	if err != nil || !file.isIntact() {
		return nil, errDamaged
	}
	if file.Format == 1 {
		var old format1Checkpoint
		err = json.Unmarshal(file.Run, &old)
		return old.migrate(), err
	}
	c := new(checkpoint)
	return c, json.Unmarshal(file.Run, c)
}

func (f checkpointFile) isIntact() bool {
	var compact bytes.Buffer
	return f.Format >= 1 && json.Compact(&compact, f.Run) == nil && digest(compact.Bytes()) == f.SHA256
}

func (c *checkpoint) write(path string) error {
	run, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return fileio.Replace(path, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(checkpointFile{Format: checkpointFormat, SHA256: digest(run), Run: run})
	})
}

// continued returns the recipe with which a run goes on from c.
func (c *checkpoint) continued(run Run) (Recipe, error) {
	was := c.Recipe
	// A run may be made longer, so only a count that nobody ever gave is taken from the checkpoint.
	if now := run.Recipe.Store(); now.gives("generations") || was.gives("generations") {
		was.Options = maps.Collect(maps.All(was.Options)) // a copy that is never nil
		was.Options["generations"] = now.Options["generations"]
	}
	r, err := run.Recipe.Continuing(was)
	if err == nil {
		err = r.CheckDefinitions(c.Definitions)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("this checkpoint has %w", err)
	case c.Seed != run.Seed:
		return r, fmt.Errorf("this checkpoint is from seed %d, not %d", c.Seed, run.Seed)
	case len(c.History) > r.Generations:
		return r, fmt.Errorf("this checkpoint has run %d generations, more than the %d asked for",
			len(c.History), r.Generations)
	}
	return r, nil
}

// A CheckpointError says why a checkpoint lacks a run's last generations.
type CheckpointError struct{ Cause error }

func (e *CheckpointError) Error() string {
	return "the checkpoint is not up to date: " + e.Cause.Error()
}

func (e *CheckpointError) Unwrap() error { return e.Cause }

// A checkpointer resumes a run from its file, and keeps that up to date. Its zero value does neither.
type checkpointer struct {
	path  string
	found *checkpoint // what the file held at the start; nil if there was none
	next  checkpoint  // what is written, but for the history and the state

	written int       // the generations that the file holds
	due     time.Time // when to write it next
	failure error     // of the last attempt
}

// openCheckpoint reads the run's checkpoint if there is one, and gives the run the options that it inherits.
func (run *Run) openCheckpoint() (*checkpointer, error) {
	c := &checkpointer{path: run.Checkpoint}
	if c.path == "" {
		return c, nil
	}
	found, err := readCheckpoint(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, fileio.CheckReplace(c.path) // a slip in the path is best found before any work
	}
	if err != nil {
		return nil, c.refusal(err)
	}
	if run.Recipe, err = found.continued(*run); err != nil {
		return nil, c.refusal(err)
	}
	c.found = found
	return c, nil
}

func (c *checkpointer) refusal(cause error) error {
	return fmt.Errorf("%w; the file is left as it is", fileio.Error(c.path, cause))
}

// resume restores m from the checkpoint that was found, if any, and returns the generations so far.
func (c *checkpointer) resume(ctx context.Context, run Run, m method) ([]Generation, error) {
	if c.path == "" {
		return nil, nil
	}
	photos, err := Fingerprint(ctx, run.Train.Set)
	if err != nil {
		return nil, err
	}
	bands, err := BandsFingerprint(ctx, run.Train.Bands, run.Train.Set.Items)
	if err != nil {
		return nil, err
	}
	fixations, err := FixationsFingerprint(ctx, run.Train.Set.Items, run.Recipe)
	if err != nil {
		return nil, err
	}
	c.next = checkpoint{
		Recipe:      run.Recipe.Store(),
		Definitions: run.Recipe.Definitions(),
		Seed:        run.Seed,
		Data:        photos + bands + fixations,
	}
	if c.found == nil {
		return nil, nil
	}
	if c.found.Data != c.next.Data {
		return nil, c.refusal(errors.New("this checkpoint is from other photos or labels"))
	}
	if err := m.restore(ctx, c.found.State); err != nil {
		return nil, cmp.Or(context.Cause(ctx), c.refusal(err))
	}
	c.written = len(c.found.History)
	return c.found.History, nil
}

func (c *checkpointer) isDue() bool { return !time.Now().Before(c.due) }

// update brings the file up to date. A failure is only recorded: the run is worth more than its checkpoint.
func (c *checkpointer) update(m method, history []Generation) {
	if c.path == "" || c.written == len(history) {
		return
	}
	start := time.Now()
	latest := c.next
	latest.History = history
	latest.State, c.failure = m.save()
	if c.failure == nil {
		c.failure = latest.write(c.path)
	}
	c.due = time.Now().Add(max(checkpointEvery, workPerWrite*time.Since(start)))
	if c.failure == nil {
		c.written = len(history)
	}
}
