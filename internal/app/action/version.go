package action

import "runtime/debug"

// Version returns what the Go toolchain stamped on this build: a release's tag, a commit, or "(devel)".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
