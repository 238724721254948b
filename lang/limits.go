package lang

// The limits keep a check quick, and any script within them inside 2 GB of memory.
const (
	// MaxScriptBytes bounds the text of a script, together with the files that it imports.
	MaxScriptBytes = 16 << 20
	// MaxScriptItems bounds their atoms, lists and comments. It leaves 300 to each of 10,000 programs.
	MaxScriptItems = 3_000_000
)
