//go:build !windows

package fileio

// isBusy is never true: these systems rename and remove a file that is open.
func isBusy(error) bool { return false }
