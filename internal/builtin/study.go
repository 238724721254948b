package builtin

import "dorsal/eval"

func (s *Session) studies() []eval.Builtin { return nil }
