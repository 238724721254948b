package console

import (
	"fmt"

	"dorsal/internal/app/action"
)

// NoteFit sets a program's scores before and after fitting side by side, on Err.
func (c *Console) NoteFit(f *action.FitResult) {
	if f.Train != nil {
		fmt.Fprintf(c.Err, "On the training photos:\n%s\n", Table(f.Train))
	}
	if f.Test != nil {
		fmt.Fprintf(c.Err, "\nOn the test photos:\n%s\n", Table(f.Test))
	}
}
