package workbench

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/repl"
)

const (
	// formulaName is what the prompt calls the formula that the page shows.
	formulaName = "painted"
	// keptFigures is how many pictures of the prompt can still be looked at.
	keptFigures = 24
	// maxOutput bounds what is kept of one entry's text, in bytes.
	maxOutput = 1 << 20
)

// A prompt is the REPL's session, with a page in the place of the terminal.
type prompt struct {
	turn     turn // guards the fields down to mu
	session  *builtin.Session
	repl     *repl.Prompt
	output   []block
	written  int
	photo    string     // that the page last had the session use
	formula  *candidate // that was last given its name
	pictures *cache[*figure, *image.RGBA]

	mu        sync.Mutex
	figures   []*figure
	interrupt context.CancelFunc
}

// A block is a part of the answer to an entry: some text, or a picture.
type block struct {
	Text   string  `json:"text,omitempty"`
	IsNote bool    `json:"isNote,omitempty"` // a terminal would have it on standard error
	Figure *figure `json:"figure,omitempty"`
}

// A figure is the picture of a value.
type figure struct {
	ID     int       `json:"id"`
	Width  int       `json:"width"`
	Height int       `json:"height"`
	Key    *draw.Key `json:"key"` // nil unless the value is a map
	IsPage bool      `json:"isPage"`

	draw   console.Drawer
	values ops.Map
}

func newPrompt(env action.Env) *prompt {
	p := &prompt{turn: newTurn(), interrupt: func() {}}
	p.session = builtin.NewSession(transcript{p, false}, transcript{p, true})
	p.session.Resources = env.Resources
	p.session.ShowFigure = p.figure
	p.repl = repl.NewPrompt(p.session)
	p.pictures = newCache[*figure](env.Memory, 4, func(picture *image.RGBA) int64 { return int64(len(picture.Pix)) })
	return p
}

// A transcript is one of the session's two outputs.
type transcript struct {
	*prompt
	isNote bool
}

func (t transcript) Write(b []byte) (int, error) {
	last := len(t.output) - 1
	t.written += len(b)
	switch {
	case t.written-len(b) > maxOutput:
	case t.written > maxOutput:
		t.output = append(t.output, block{Text: "… the rest is too long to show; save it to a file", IsNote: true})
	case last >= 0 && t.output[last].IsNote == t.isNote && t.output[last].Figure == nil && t.written < 1<<16:
		t.output[last].Text += string(b)
	default:
		t.output = append(t.output, block{Text: string(b), IsNote: t.isNote})
	}
	return len(b), nil
}

func (p *prompt) figure(v eval.Value, drawer console.Drawer) {
	e := &figure{draw: drawer}
	picture, err := p.picture(context.Background(), e)
	if err != nil {
		p.session.Note("%v", err)
		return
	}
	e.Width = picture.Rect.Dx()
	e.Height = picture.Rect.Dy()
	switch v := v.(type) {
	case eval.Map:
		e.values = v.Value().Map.Clone() // the session may use its memory again
		e.Key = new(draw.KeyOf(e.values))
		e.draw = func(image.Point) (image.Image, error) { return draw.Map(e.values), nil }
	case builtin.Picture:
		e.IsPage = v.Large
	}
	p.keep(e)
	p.output = append(p.output, block{Figure: e})
}

// keep gives a figure its id, and forgets the oldest beyond their number or a quarter of the memory.
func (p *prompt) keep(e *figure) {
	const pixelBytes = 6 // of an image, which is more than of a map
	p.mu.Lock()
	defer p.mu.Unlock()
	e.ID = 1
	bytes := pixelBytes * int64(e.Width*e.Height)
	for i, old := range slices.Backward(p.figures) {
		e.ID = max(e.ID, old.ID+1)
		bytes += pixelBytes * int64(old.Width*old.Height)
		if len(p.figures)-i >= keptFigures || bytes > p.session.Memory.Size()/4 {
			p.figures = slices.Delete(p.figures, 0, i+1)
			break
		}
	}
	p.figures = append(p.figures, e)
}

func (p *prompt) findFigure(id int) *figure {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.figures, func(e *figure) bool { return e.ID == id }); i >= 0 {
		return p.figures[i]
	}
	return nil
}

func (p *prompt) picture(ctx context.Context, e *figure) (*image.RGBA, error) {
	return p.pictures.get(ctx, e, func() (*image.RGBA, error) {
		picture, err := e.draw(action.FullSize())
		if err != nil {
			return nil, err
		}
		return draw.Scale(picture, picture.Bounds().Size()), nil
	})
}

// An answer is what came of an entry.
type answer struct {
	Blocks []block `json:"blocks"`
	Next   string  `json:"next"` // to stand at the prompt: the tour's next step
}

// enter runs an entry. The session first takes up the page's photo and formula, if those have changed.
func (p *prompt) enter(ctx context.Context, entry, photo string, formula *candidate) (answer, error) {
	if err := p.turn.take(ctx); err != nil {
		return answer{}, err
	}
	defer p.turn.give()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p.setInterrupt(cancel)
	p.output = []block{}
	p.written = 0
	if photo != p.photo {
		p.photo = photo
		p.repl.Prepare(ctx, lang.Call("use", lang.Str(photo)))
		p.output = slices.DeleteFunc(p.output, func(b block) bool { return !b.IsNote }) // the page shows the photo
	}
	if formula != nil && formula != p.formula {
		p.formula = formula
		p.session.Define(formulaName, eval.Program{Program: formula.program.Effective()})
	}
	next, quits := p.repl.Enter(ctx, entry)
	if quits {
		p.session.Note("the session lasts as long as the workbench; Ctrl-C in its terminal ends both")
	}
	return answer{p.output, next}, nil
}

func (p *prompt) setInterrupt(cancel context.CancelFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interrupt = cancel
}

// stop interrupts the entry that is running, as Ctrl-C does.
func (p *prompt) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interrupt()
}

// assistance is what the editor would know at the cursor.
type assistance struct {
	Hint     string   `json:"hint"`
	Word     string   `json:"word"` // before the cursor, which a choice replaces
	Choices  []string `json:"choices"`
	Finished bool     `json:"finished"`
	Indent   string   `json:"indent"` // of a new line
}

func (p *prompt) assist(ctx context.Context, before, after string) (assistance, error) {
	if err := p.turn.take(ctx); err != nil {
		return assistance{}, err
	}
	defer p.turn.give()
	entry := before + after
	start, choices := p.repl.Complete(entry, len(before))
	return assistance{
		Hint:     p.repl.Hint(entry, len(before)),
		Word:     before[start:],
		Choices:  append([]string{}, choices...),
		Finished: p.repl.Finished(entry),
		Indent:   strings.Repeat(" ", p.repl.Indent(before)),
	}, nil
}
