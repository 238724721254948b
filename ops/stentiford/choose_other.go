//go:build !(amd64 || arm64) || purego

package stentiford

// choose returns the one method that needs no assembly.
func choose(_ string, o Options) method { return gather{Options: o, match: matchGo} }
