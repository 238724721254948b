package study

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestJobScriptPassesAnyPathAsItIs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("job scripts are for a POSIX shell")
	}
	folder := filepath.Join(t.TempDir(), "it's \"$HOME\" `id` $(id)\n#SBATCH *")
	program := filepath.Join(folder, "dorsal")
	check(t, WriteFile(program, "#!/bin/sh\nprintf '%s|' \"$@\"\n"))
	check(t, os.Chmod(program, 0o755))
	tasks := []Task{{"a", 2}, {"a", 7}, {"b", 1}, {"b", 2}}
	scripts := must(Slurm{Program: program, Memory: 1 << 30}.Plan(&Study{Folder: folder}, tasks))
	cmd := exec.Command("sh", "-c", scripts.Runs)
	cmd.Env = []string{"SLURM_ARRAY_TASK_ID=7", "SLURM_CPUS_ON_NODE=4"}
	want := "worker|" + folder + "|7|--workers|4|--memory|1024MB|"
	if got := string(must(cmd.Output())); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !strings.Contains(scripts.Runs, "#SBATCH --array=1-2,7\n") {
		t.Errorf("the array is not of the missing runs:\n%s", scripts.Runs)
	}
}

func TestSbatchOptions(t *testing.T) {
	for option, passes := range map[string]bool{
		"--time=5 -p short": true, "--account=x-array": true, "-A lab": true,
		"short": false, "--time=5\necho": false, "--array=1-3": false, "-c 2 -a1": false, "--chdir=/": false,
		"--array=%4": true, "--array=1-9%4": false, "--array=%0": false, "--array=%4x": false, "-a%4 -D /": false,
	} {
		if err := (Slurm{Options: []string{option}}).Check(); (err == nil) != passes {
			t.Errorf("%q: got %v", option, err)
		}
	}
}

func TestALimitJoinsTheArrayOfRuns(t *testing.T) {
	for _, options := range [][]string{
		{"--time=5 -c 2", "--array=%4"},
		{"--time=5 --array %4 -c 2"},
		{"-a%4 --time=5 -c 2"},
	} {
		scripts := must(Slurm{Options: options}.Plan(&Study{Folder: "study"}, []Task{{"a", 1}, {"a", 2}}))
		if !strings.Contains(scripts.Runs, "#SBATCH --array=1-2%4\n#SBATCH --time=5 -c 2\nexec") {
			t.Errorf("%q gave the runs\n%s", options, scripts.Runs)
		}
		if !strings.Contains(scripts.Report, "#SBATCH --requeue\n#SBATCH --time=5 -c 2\nexec") {
			t.Errorf("%q gave the report\n%s", options, scripts.Report)
		}
	}
}

func TestNoJobNamesATemporaryBinary(t *testing.T) {
	cached := "/3f/3f" + strings.Repeat("0a", 31) + "-d/dorsal"
	for program, isTemporary := range map[string]bool{
		"/tmp/go-build2741/b001/exe/dorsal": true,
		"/home/a/.cache/go-build" + cached:  true,
		"/scratch/cache" + cached:           true,
		"/home/a/go/bin/dorsal":             false,
		"/home/a/go-builds/exe/dorsal":      false,
	} {
		_, err := Slurm{Program: program}.Plan(&Study{Folder: "study"}, nil)
		if refused := strings.Contains(fmt.Sprint(err), "go build"); refused != isTemporary {
			t.Errorf("%s: got %v", program, err)
		}
	}
}
