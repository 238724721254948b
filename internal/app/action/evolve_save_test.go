package action

import (
	"os"
	"path/filepath"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

func TestAProgramThatIsNotEvolvedReplacesNoFile(t *testing.T) {
	untried := &lang.Program{Name: "p", Size: lang.DefaultSize, Sets: lang.PaperSets(), Body: lang.Sym("CM_Int")}
	e := &EvolveResult{Result: &recipe.Result{Program: untried}}
	file := filepath.Join(t.TempDir(), "winner.dorsal")
	if err := e.save(file); err != nil {
		t.Errorf("a new file was refused: %v", err)
	}
	if err := fileio.Write(file, fileio.String("yesterday's winner")); err != nil {
		t.Fatal(err)
	}
	err := e.save(file)
	if content, _ := os.ReadFile(file); err == nil || string(content) != "yesterday's winner" {
		t.Errorf("the file holds %q, and the error is %v", content, err)
	}
}
