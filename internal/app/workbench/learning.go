package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/lang"
)

const (
	// keptCandidates is how far a tab may lag behind the search.
	keptCandidates = 256
	// scoreInterval is the least time between two scores while the search goes on.
	scoreInterval = time.Second
	noPhoto       = -1
)

// learning runs the learner behind the page, a step at a time. A request only says what has changed.
type learning struct {
	labels  *labelStore
	layers  *layers
	changes *changes
	learner *action.Learner // only run's goroutine uses it
	wake    chan struct{}

	mu         sync.Mutex
	candidates []*candidate // the last is the latest
	current    *candidate   // nil if there is none
	adopt      *candidate   // which the learner has yet to be given
	stale      bool         // the labels have changed since the last fit began
	fitting    bool
	touched    int  // the photo whose labels changed last
	fitted     int  // the photos that the learner has; 0 until a fit succeeds
	paused     bool // new labels change only the weights
	more       bool // the search has further to go
	generation int
	problem    error // why nothing can be learnt
	score      scoreView
	scoredAt   time.Time
	interrupt  context.CancelFunc // ends the step under way
}

type scoreView struct {
	Formula int     `json:"formula"`
	Dice    float64 `json:"dice"`
	Problem string  `json:"problem"`
}

func newLearning(labels *labelStore, layers *layers, env action.Env, changes *changes) *learning {
	return &learning{
		labels: labels, layers: layers, changes: changes, learner: action.NewLearner(env),
		wake: make(chan struct{}, 1), stale: true, touched: noPhoto, interrupt: func() {},
	}
}

// update makes a change under the lock, and has the loop and the page look again.
func (l *learning) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	l.changes.note()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// relabel says that the labels have changed, of one photo or of [noPhoto] in particular.
func (l *learning) relabel(photo int) {
	l.update(func() {
		l.stale = true
		l.touched = photo
		if !l.fitting { // or quick strokes on a large photo would never see a fit end
			l.interrupt()
		}
	})
}

// edit makes a user's program the present one. The search pauses, since it would soon undo the edit.
func (l *learning) edit(c *candidate) {
	l.update(func() {
		l.interrupt()
		l.publish(c)
		l.adopt = c
		l.paused = true
	})
}

func (l *learning) pause(paused bool) {
	l.update(func() {
		if paused && !l.paused {
			l.interrupt()
			l.adopt = l.current
		}
		l.paused = paused
		l.more = true
		l.generation = 0
	})
}

func (l *learning) publish(c *candidate) {
	c.id = 1
	if n := len(l.candidates); n > 0 {
		c.id += l.candidates[n-1].id
	}
	l.candidates = append(l.candidates[max(len(l.candidates)-keptCandidates+1, 0):], c)
	l.current = c
}

// candidate returns the one with an id, or nil if it is forgotten.
func (l *learning) candidate(id int) *candidate {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.candidates, func(c *candidate) bool { return c.id == id }); i >= 0 {
		return l.candidates[i]
	}
	return nil
}

// run learns until the context ends.
func (l *learning) run(ctx context.Context) {
	for ctx.Err() == nil {
		stepCtx, cancel := context.WithCancel(ctx)
		if step := l.nextStep(cancel); step != nil {
			l.survive(stepCtx, step)
		} else {
			select {
			case <-l.wake:
			case <-ctx.Done():
			}
		}
		cancel()
	}
}

// nextStep returns what is most pressing, or nil if there is nothing to do.
func (l *learning) nextStep(cancel context.CancelFunc) func(context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.interrupt = cancel
	if l.adopt != nil {
		l.learner.Adopt(l.adopt.program.Effective())
		l.adopt = nil
	}
	c := l.current
	isSearching := l.more && !l.paused
	switch {
	case l.stale:
		l.stale = false
		l.fitting = true
		return l.fit
	case l.fitted == 0 || c == nil:
		return nil
	case l.score.Formula != c.id && (!isSearching || time.Since(l.scoredAt) > scoreInterval):
		return func(ctx context.Context) { l.crossValidate(ctx, c) }
	case isSearching:
		return l.improve
	}
	return nil
}

// survive makes a problem of a fault in dorsal itself, so that it does not cost the user the session.
func (l *learning) survive(ctx context.Context, step func(context.Context)) {
	defer func() {
		if cause := recover(); cause != nil {
			l.update(func() {
				l.problem = fmt.Errorf("internal error: %v\nThis is a bug in dorsal. Your labels are saved", cause)
				l.fitting = false
				l.fitted = 0
			})
		}
	}()
	step(ctx)
}

func (l *learning) fit(ctx context.Context) {
	var p *lang.Program
	set, photos, err := l.labels.trainingSet()
	if err == nil {
		p, err = l.learner.Relabel(ctx, set)
	}
	again := err != nil && !isWaiting(err) && l.findsBroken(ctx, photos)
	var c *candidate
	touched := noPhoto
	l.update(func() {
		l.fitting = false
		switch {
		case ctx.Err() != nil || again:
			l.stale = true
		case err != nil:
			l.fail(err)
		default:
			c = newCandidate(p, nil)
			touched = l.touched
			l.publish(c)
			l.problem = nil
			l.fitted = len(photos)
			l.more = true
			l.generation = 0
		}
	})
	if touched != noPhoto { // the search would slow the overlay that the user is waiting for
		_, _ = l.layers.outlines(ctx, c, touched) // the page's own request reports a failure
	}
}

// fail drops a formula whose labels are gone, unless it is the user's.
func (l *learning) fail(err error) {
	l.problem = err
	l.fitted = 0
	if isWaiting(err) && !l.paused {
		l.current = nil
	}
}

// isWaiting reports whether an error only says that more must be painted.
func isWaiting(err error) bool {
	return errors.Is(err, errNoTarget) || errors.Is(err, recipe.ErrNoGround)
}

// findsBroken reads some photos, which marks those that fail, and reports whether any did.
func (l *learning) findsBroken(ctx context.Context, photos []int) (found bool) {
	for _, i := range photos {
		_, err := l.labels.folder.read(ctx, i)
		found = found || err != nil
	}
	return found
}

func (l *learning) improve(ctx context.Context) {
	p, more, err := l.learner.Improve(ctx)
	l.update(func() {
		switch {
		case ctx.Err() != nil:
		case err != nil:
			l.problem = err
			l.more = false
		default:
			l.more = more
			l.generation++
			if p.Script() != l.current.script {
				l.publish(newCandidate(p, nil))
			}
		}
	})
}

func (l *learning) crossValidate(ctx context.Context, c *candidate) {
	dice, err := l.learner.CrossValidate(ctx, c.program.Effective())
	l.update(func() {
		switch {
		case ctx.Err() != nil:
		case err != nil:
			l.score = scoreView{Formula: c.id, Problem: err.Error()}
		default:
			l.score = scoreView{Formula: c.id, Dice: dice}
		}
		l.scoredAt = time.Now()
	})
}
