package builtin

import "dorsal/eval"

func (s *Session) applications() []eval.Builtin { return nil }
