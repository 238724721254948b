package fileio

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// isBusy reports whether an error means that the file is open elsewhere. Renaming over such a file is "denied".
// Other denials are of permission, and [begin] has met those before any rename.
func isBusy(err error) bool {
	_, ofRename := errors.AsType[*os.LinkError](err)
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || ofRename && errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
