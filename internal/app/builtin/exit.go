package builtin

import (
	"context"
	"fmt"

	"dorsal/eval"
	"dorsal/lang"
)

// An Exit ends a script or a session with its status. It travels as an error, and is no fault.
type Exit int

func (e Exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// maxStatus is the last that shells do not keep for themselves.
const maxStatus = 125

func exit(p *eval.Params) eval.Run {
	var status int
	p.Int(&status, lang.Arg("status").Count(0, maxStatus).Or(lang.Num(0)))
	return func(context.Context) (eval.Value, error) { return nil, Exit(status) }
}
