package editor

import "os"

// quietModes has nothing to change: a console echoes only while it is being read.
func quietModes(*os.File) (set func()) { return func() {} }

// suspend has nothing to do: there is no job control.
func (*tty) suspend() {}
