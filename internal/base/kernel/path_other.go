//go:build !(amd64 || arm64) || purego

package kernel

func (path) name() string { return "plain Go" }

var widest = plain
