//go:build unix && !(darwin || dragonfly || freebsd || netbsd || openbsd)

package editor

import "golang.org/x/sys/unix"

const getTermios, setTermios = unix.TCGETS, unix.TCSETS
